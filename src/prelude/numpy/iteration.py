"""Iterators over all the elements or indices of an array. A `for` makes nested loops of them."""

from typing import Any

from .. import conversion
from ..collections.abc import Iterable
from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    load,
    nested,
    record,
    shape_of,
    static_error,
    store,
    tabulate,
)
from .axes import expand_dims, moveaxis
from .creation import asarray, empty, overwrite
from .indexing import getitem
from .ranges import arange
from .reshaping import ravel
from .shapes import (
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    integers,
    is_scalar,
    product,
    rank_of,
    size_of,
    subscript,
    unraveled,
    wrapped,
)
from .taking import store_in_turn
from .views import copied, linear, subarray

__all__ = ["apply_along_axis", "apply_over_axes", "iterable", "ndenumerate", "ndindex"]


def ndindex(*shape: Any) -> Any:
    return nested(checked_shape(shape[0] if len(shape) == 1 else shape, bool), lambda index: index)


def ndenumerate(arr: Any) -> Any:
    a = asarray(arr)
    return nested(shape_of(a), lambda index: (index, load(a, index)))


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any) -> Any:
    """The first result decides the shape and the dtype of all."""
    rows = moveaxis(arr, axis, -1)
    outer = shape_of(rows)[:-1]
    if product(outer) == 0:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    first = asarray(func1d(subarray(rows, (0,) * len(outer)), *args))
    results = empty(outer + shape_of(first), dtype_of(first))
    overwrite(subarray(results, (0,) * len(outer)), first)
    for position in range(1, product(outer)):
        index = unraveled(position, outer)
        overwrite(subarray(results, index), asarray(func1d(subarray(rows, index), *args)))
    along = checked_axis(axis, len(outer) + 1)
    return moveaxis(
        results, axes_of(results)[len(outer) :], tuple(along + k for k in axes_of(first))
    )


def apply_over_axes(func: Any, a: Any, axes: Any) -> Any:
    result = asarray(a)
    for axis in integers(axes):
        along = checked_axis(axis, rank_of(result))
        reduced = asarray(func(result, along))
        result = reduced if rank_of(reduced) == rank_of(result) else expand_dims(reduced, along)
    return result


def flat(a: Any) -> Any:
    return record(
        __iter__=lambda: _elements(linear(a)),
        __len__=lambda: size_of(a),
        __getitem__=lambda index: _get_flat(linear(a), _flat_entry(index)),
        __setitem__=lambda index, values: _set_flat(linear(a), _flat_entry(index), values),
        __array__=lambda: ravel(a),
        copy=lambda: linear(copied(a)),
    )


def _elements(a: Any) -> Any:
    return nested(shape_of(a), lambda index: load(a, index))


def _flat_entry(index: Any) -> Any:
    if category(index) == "tuple" and len(index) == 1:
        return _flat_entry(index[0])
    if category(index) == "array" and len(shape_of(index)) == 0:
        return _flat_entry(load(index, ()))
    is_flag = (
        category(index) in ("python", "numpy", "list") and dtype_of(asarray(index)).kind == "b"
    )
    if is_flag or category(index) in ("tuple", "none"):
        static_error(
            f"`flat` cannot be indexed by {describe(index)}",
            "use one integer, slice, or array of integers or booleans",
        )
    return index


def flat_index(a: Any, position: Any) -> Shape:
    """The index of the element at a position in C order, which may count from the end."""
    k, size = subscript(position), size_of(a)
    if k < -size or k >= size:
        raise IndexError(f"index {k} is out of bounds for size {size}")
    return unraveled(wrapped(k, size), shape_of(a))


def _get_flat(a: Any, index: Any) -> Any:
    if is_scalar(index):
        return load(a, flat_index(a, index))
    positions = getitem(arange(size_of(a)), index)
    return tabulate(
        shape_of(positions),
        lambda i: load(a, unraveled(cast(load(positions, i), int), shape_of(a))),
    )


def _set_flat(a: Any, index: Any, values: Any) -> None:
    if is_scalar(index):
        store(a, flat_index(a, index), conversion.element(values, dtype_of(a)))
    else:
        positions = getitem(arange(size_of(a)), index)
        converted = asarray(values, dtype_of(a))
        store_in_turn(a, shape_of(positions), lambda i: cast(load(positions, i), int), converted)


def iterable(y: Any) -> bool:
    return len(shape_of(y)) > 0 if category(y) == "array" else isinstance(y, Iterable)
