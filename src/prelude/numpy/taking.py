"""Reading and writing by arrays of positions, along one axis or in C order."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    cast,
    describe,
    dtype_of,
    fold,
    load,
    primitive,
    shape_of,
    static_error,
    static_range,
    store,
    tabulate,
)
from .broadcasting import stretch
from .creation import asarray, assignable
from .gathering import block_shape, check_indices
from .indexing import index_array
from .reductions.axes import delivered
from .reshaping import reshape
from .shapes import (
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    pick,
    product,
    rank_of,
    replaced,
    size_of,
    unraveled,
    wrapped,
)
from .views import copied, linear, with_rank

__all__ = ["put", "put_along_axis", "take", "take_along_axis"]


def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    a, indices = asarray(a), index_array(indices)
    if axis is None:
        result = _take_flat(linear(a), indices, mode)
    else:
        a = with_rank(a, 1)
        result = _take_along(a, indices, checked_axis(axis, rank_of(a)), mode)
    if out is not None and dtype_of(out) is not dtype_of(a):
        static_error(f"`out` must be an array of {dtype_of(a).name}, like the one it takes from")
    return delivered(result, out)


def _take_flat(a: Any, indices: Any, mode: str) -> Any:
    position = _positions(indices, size_of(a), 0, mode, True)
    if size_of(a) == 0 and size_of(indices) != 0:
        raise IndexError("cannot do a non-empty take from an empty axes.")
    return tabulate(shape_of(indices), lambda i: load(a, unraveled(position(i), shape_of(a))))


def _take_along(a: Any, indices: Any, axis: int, mode: str) -> Any:
    length = pick(shape_of(a), axis)
    # NumPy checks each index as it copies, so not at all if an earlier axis is empty.
    outer = product(tuple(shape_of(a)[k] if k < axis else 1 for k in axes_of(a)))
    position = _positions(indices, length, axis, mode, outer != 0)
    shape = checked_shape(_spliced(shape_of(a), axis, shape_of(indices)), dtype_of(a))
    if length == 0 and product(shape) != 0:
        raise IndexError("cannot do a non-empty take from an empty axes.")
    width = rank_of(indices)

    def element(index: Shape) -> Any:
        padded = (*index, 0)
        inside = tuple(pick(padded, axis + k) for k in static_range(width))
        outside = tuple(pick(padded, k if k < axis else k + width - 1) for k in axes_of(a))
        return load(a, replaced(outside, axis, position(inside)))

    return tabulate(shape, element)


def _spliced(shape: Shape, axis: int, inner: Shape) -> Shape:
    """`shape[:axis] + inner + shape[axis + 1:]`."""
    both = shape + inner
    end = axis + len(inner)
    return tuple(
        pick(both, k if k < axis else len(shape) + k - axis if k < end else k - len(inner) + 1)
        for k in static_range(len(both) - 1)
    )


def _positions(
    indices: Any, length: int, axis: int, mode: str, is_used: bool
) -> Callable[[Shape], int]:
    """A function from an index of `indices` to a position on an axis of this length."""
    check_mode(mode)
    if mode == "raise" and is_used:
        check_indices(indices, length, axis)

    return lambda index: brought_in(cast(load(indices, index), int), length, mode)


def check_mode(mode: str) -> None:
    if mode not in ("raise", "wrap", "clip"):
        static_error('`mode` must be "raise", "wrap" or "clip"')


def brought_in(index: int, length: int, mode: str) -> int:
    """The position that an index stands for. Under "raise" it has been checked."""
    if mode == "clip":
        return primitive("min", primitive("max", index, 0), length - 1)
    return primitive("mod", index, length) if mode == "wrap" else wrapped(index, length)


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Any:
    if axis is None:
        return take_along_axis(reshape(arr, -1), indices, 0)
    source, shape, locate = _along_axis(arr, indices, axis)
    return tabulate(shape, lambda index: load(source, locate(index)))


def put_along_axis(arr: Any, indices: Any, values: Any, axis: int) -> None:
    target, shape, locate = _along_axis(arr, copied(indices), axis)
    source = assignable(copied(asarray(values, dtype_of(arr))), shape)
    fold(shape, None, lambda _, index: store(target, locate(index), load(source, index)))


def _along_axis(arr: Any, indices: Any, axis: int) -> tuple[Any, Shape, Callable[[Shape], Shape]]:
    """A view of `arr`, the shape of the selection, and where in the view each of its elements is."""
    if dtype_of(indices).kind not in ("i", "u") or rank_of(indices) != rank_of(arr):
        static_error(
            f"`indices` must be integers with the dimensions of `arr`, not {describe(indices)}"
        )
    along = checked_axis(axis, rank_of(arr))
    length = pick(shape_of(arr), along)
    shape = block_shape((replaced(shape_of(arr), along, 1), shape_of(indices)))
    if product(checked_shape(shape, dtype_of(arr))) != 0:
        check_indices(indices, length, along)
    source, positions = stretch(arr, replaced(shape, along, length)), stretch(indices, shape)

    def locate(index: Shape) -> Shape:
        return replaced(index, along, wrapped(cast(load(positions, index), int), length))

    return source, shape, locate


def put(a: Any, ind: Any, v: Any, mode: str = "raise") -> None:
    indices = copied(index_array(ind))
    if size_of(a) == 0 and size_of(indices) != 0:
        raise IndexError("cannot replace elements of an empty array")
    values = asarray(v, dtype_of(a))
    position = _positions(indices, size_of(a), 0, mode, size_of(values) != 0)
    store_in_turn(a, shape_of(indices), position, values)


def store_in_turn(a: Any, shape: Shape, position: Callable[[Shape], int], values: Any) -> None:
    """Stores at `position(index)` in C order for each index, going round the values as needed."""
    target, source = linear(a), copied(reshape(values, -1))
    count = size_of(source)

    def step(k: int, index: Shape) -> int:
        store(target, unraveled(position(index), shape_of(target)), load(source, (k,)))
        following = primitive("add", k, 1)
        return 0 if following == count else following

    if count != 0:
        fold(shape, 0, step)
