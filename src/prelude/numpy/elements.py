"""Counting an array's elements, reading one, and setting them all."""

from typing import Any

from .. import conversion
from ..containers.lists import list_of
from ..intrinsics import (
    assign,
    category,
    describe,
    dtype_of,
    load,
    promote,
    python_type,
    shape_of,
    static_error,
    tabulate,
)
from .creation import asarray, assignable, cast_unsafely, overwrite
from .dtypes import can_cast
from .indexing import getitem
from .iteration import flat_index
from .shapes import Shape, checked_axes, integers, pick, product, rank_of, size_of
from .views import subarray

__all__ = ["copyto", "ndim", "shape", "size"]


def shape(a: Any) -> Shape:
    return shape_of(asarray(a))


def ndim(a: Any) -> int:
    return len(shape(a))


def size(a: Any, axis: Any = None) -> int:
    lengths = shape(a)
    if axis is None:
        return product(lengths)
    return product(tuple(pick(lengths, k) for k in checked_axes(axis, len(lengths))))


def item(a: Any, args: tuple[Any, ...]) -> Any:
    index = integers(args[0] if len(args) == 1 else args)
    if len(index) == 0:
        if size_of(a) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        value = load(a, (0,) * rank_of(a))
    elif len(index) == 1:
        value = load(a, flat_index(a, index[0]))
    elif len(index) == rank_of(a):
        value = getitem(a, index)
    else:
        static_error(f"`item` takes 0, 1 or {rank_of(a)} indices here, not {len(index)}")
    return python_type(a)(value)


def tolist(a: Any) -> Any:
    if rank_of(a) == 0:
        return item(a, ())
    return list_of(len(a), lambda k: tolist(subarray(a, (k,))))


def fill(a: Any, value: Any) -> None:
    overwrite(a, conversion.element(value, dtype_of(a)))


def copyto(dst: Any, src: Any, casting: str = "same_kind", where: Any = True) -> None:
    if category(dst) != "array":
        static_error(f"`copyto` writes to an array, not to {describe(dst)}")
    dtype = dtype_of(dst)
    source = _source_dtype(src, dtype)
    if not can_cast(source, dtype, casting):
        static_error(f"cannot cast from {source.name} to {dtype.name} by the rule '{casting}'")
    mask = asarray(where)
    if dtype_of(mask).kind != "b":
        static_error(f"`where` must be boolean, not {describe(where)}")
    values = assignable(cast_unsafely(src, dtype), shape_of(dst))
    if category(where) == "python":
        if where:
            assign(dst, values)
    else:
        mask = assignable(mask, shape_of(dst))
        chosen = tabulate(
            shape_of(dst), lambda i: load(values, i) if load(mask, i) else load(dst, i)
        )
        assign(dst, chosen)


def _source_dtype(src: Any, dtype: Any) -> Any:
    """A Python scalar is weak: it takes the target's dtype if that is of its kind."""
    if category(src) in ("python", "wide"):
        return dtype_of(promote(0 if category(src) == "wide" else src, dtype))
    return dtype_of(asarray(src))
