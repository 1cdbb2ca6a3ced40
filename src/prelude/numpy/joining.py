"""Arrays put end to end or side by side."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    allocate,
    assign,
    category,
    describe,
    dtype_of,
    promote,
    shape_of,
    static_error,
)
from .axes import atleast_1d, atleast_2d, atleast_3d, expand_dims
from .creation import array, asarray, dtype_in
from .dtypes import can_cast
from .reductions.axes import delivered
from .reshaping import reshape
from .shapes import (
    axes_of,
    checked_axis,
    checked_shape,
    is_open_list,
    is_sequence,
    pick,
    rank_of,
    replaced,
)
from .views import transposed, window, with_rank

__all__ = [
    "append",
    "block",
    "column_stack",
    "concat",
    "concatenate",
    "dstack",
    "hstack",
    "row_stack",
    "stack",
    "vstack",
]


def concatenate(
    arrays: Any,
    /,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Any:
    if out is not None:
        if dtype is not None:
            static_error("`concatenate` takes `out` or `dtype`, not both")
        return delivered(concatenate(arrays, axis, dtype=dtype_of(out), casting=casting), out)
    if axis is None:
        return _joined(_pieces(arrays), lambda a: reshape(a, -1), 0, dtype, casting)
    return _joined(_pieces(arrays), asarray, axis, dtype, casting)


concat = concatenate


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate((arr, values), axis)


def stack(
    arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: str = "same_kind"
) -> Any:
    if out is not None:
        if dtype is not None:
            static_error("`stack` takes `out` or `dtype`, not both")
        return delivered(stack(arrays, axis, dtype=dtype_of(out), casting=casting), out)
    pieces = _pieces(arrays)
    if is_sequence(pieces):
        for piece in pieces[1:]:
            _check_ranks(pieces[0], piece)
            if shape_of(piece) != shape_of(pieces[0]):
                raise ValueError(
                    "all input arrays must have the same shape, not "
                    f"{shape_of(pieces[0])} and {shape_of(piece)}"
                )
    return _joined(pieces, lambda a: expand_dims(a, axis), axis, dtype, casting)


def hstack(tup: Any, *, dtype: Any = None, casting: str = "same_kind") -> Any:
    pieces = _pieces(tup)
    axis = 0 if rank_of(atleast_1d(pieces[0])) == 1 else 1
    return _joined(pieces, atleast_1d, axis, dtype, casting)


def vstack(tup: Any, *, dtype: Any = None, casting: str = "same_kind") -> Any:
    return _joined(_pieces(tup), atleast_2d, 0, dtype, casting)


row_stack = vstack


def dstack(tup: Any) -> Any:
    return _joined(_pieces(tup), atleast_3d, 2, None, "same_kind")


def column_stack(tup: Any) -> Any:
    return _joined(_pieces(tup), _as_column, 1, None, "same_kind")


def block(arrays: Any) -> Any:
    depth, rank = _extent(arrays)
    return _assembled(arrays, depth, rank if rank > depth else depth) if depth else array(arrays)


def _extent(nested: Any) -> tuple[int, int]:
    """How deep lists are nested, and the greatest rank in them."""
    if category(nested) == "tuple" or (category(nested) == "list" and len(nested) == 0):
        static_error("`block` arranges arrays in lists, none of them empty")
    if is_open_list(nested):
        static_error("`block` needs lists whose lengths are known at build time", "use `np.hstack`")
    if category(nested) != "list":
        return 0, rank_of(asarray(nested))
    extents = tuple(_extent(item) for item in tuple(nested))
    if any(depth != extents[0][0] for depth, _ in extents):
        static_error("the lists given to `block` must be nested equally deep")
    return extents[0][0] + 1, max(rank for _, rank in extents)


def _assembled(nested: Any, depth: int, rank: int) -> Any:
    if depth == 0:
        return with_rank(asarray(nested), rank)
    return concatenate(tuple(_assembled(item, depth - 1, rank) for item in tuple(nested)), -depth)


def _as_column(a: Any) -> Any:
    return a if rank_of(asarray(a)) >= 2 else transposed(atleast_2d(a))


def _pieces(arrays: Any) -> Any:
    """A tuple of arrays, a list, or one array whose rows are the pieces. It is not empty."""
    if is_open_list(arrays) or (category(arrays) == "array" and rank_of(arrays) > 0):
        if len(arrays) == 0:
            raise ValueError("need at least one array to concatenate")
        return arrays
    if not is_sequence(arrays):
        static_error(f"expected a tuple or a list of arrays, not {describe(arrays)}")
    if len(arrays) == 0:
        static_error("need at least one array to concatenate")
    return tuple(asarray(a) for a in tuple(arrays))


def _check_ranks(first: Any, other: Any) -> None:
    if rank_of(first) != rank_of(other):
        static_error(
            "all the input arrays must have the same number of dimensions, "
            f"not {rank_of(first)} and {rank_of(other)}"
        )


def _result_dtype(pieces: Any, dtype: Any, casting: str) -> Any:
    sources = pieces if is_sequence(pieces) else (dtype_in(pieces),)
    dtype = dtype_of(promote(*sources) if dtype is None else dtype)
    for source in sources:
        if not can_cast(dtype_of(source), dtype, casting):
            static_error(
                f"cannot cast from {dtype_of(source).name} to {dtype.name} by the rule '{casting}'"
            )
    return dtype


def _joined(pieces: Any, shaped: Callable[[Any], Any], axis: int, dtype: Any, casting: str) -> Any:
    """The concatenation of `shaped(piece)` for each piece."""
    first = shaped(pieces[0])
    if rank_of(first) == 0:
        static_error(
            "zero-dimensional arrays cannot be concatenated",
            "pass the arrays as one tuple, `(a, b)`; for numbers, use `np.hstack`",
        )
    along = checked_axis(axis, rank_of(first))
    dtype = _result_dtype(pieces, dtype, casting)
    total = 0
    for piece in pieces:
        part = shaped(piece)
        _check_lengths(first, part, along)
        total = total + pick(shape_of(part), along)
    result = allocate(checked_shape(replaced(shape_of(first), along, total), dtype), dtype, False)
    start = 0
    for piece in pieces:
        part = asarray(shaped(piece), dtype)
        assign(window(result, replaced((0,) * rank_of(part), along, start), shape_of(part)), part)
        start = start + pick(shape_of(part), along)
    return result


def _check_lengths(first: Any, other: Any, along: int) -> None:
    _check_ranks(first, other)
    for k in axes_of(first):
        if k != along and shape_of(first)[k] != shape_of(other)[k]:
            raise ValueError(
                "all the input array dimensions except for the concatenation axis must match "
                f"exactly, but the shapes {shape_of(first)} and {shape_of(other)} differ along "
                f"dimension {k}"
            )
