"""Copies of an array whose elements are repeated or shifted round."""

from typing import Any

from .. import conversion
from ..intrinsics import (
    allocate,
    cast,
    describe,
    dtype_of,
    load,
    primitive,
    reinterpret,
    shape_of,
    static_error,
    static_range,
    store,
    tabulate,
    view,
)
from .broadcasting import stretch
from .creation import asarray
from .indexing import index_array
from .ranges import arange
from .reshaping import reshape
from .shapes import (
    LARGEST_INT,
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    integer,
    integers,
    is_known,
    is_scalar,
    is_sequence,
    pick,
    rank_of,
    raveled,
    replaced,
    wrapped,
)
from .views import copied, with_rank

__all__ = ["repeat", "resize", "roll", "tile"]


def tile(A: Any, reps: Any) -> Any:
    counts = integers(reps)
    a = with_rank(asarray(A), len(counts))
    return _multiplied(a, (1,) * (rank_of(a) - len(counts)) + counts, False)


def resize(a: Any, new_shape: Any) -> Any:
    flat = reshape(a, -1)
    shape, count = checked_shape(new_shape, dtype_of(flat)), len(flat)

    def element(index: Shape) -> Any:
        position = primitive("mod", raveled(index, shape), count)
        return load(flat, (position,)) if count > 0 else cast(0, dtype_of(flat))

    return tabulate(shape, element)


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
    a = reshape(a, -1) if axis is None else with_rank(asarray(a), 1)
    along = checked_axis(0 if axis is None else axis, rank_of(a))
    counts = repeats if is_scalar(repeats) else index_array(repeats)
    if is_scalar(counts) or rank_of(counts) == 0:
        return _multiplied(a, replaced((1,) * rank_of(a), along, integer(counts)), True)
    if rank_of(counts) > 1:
        static_error(f"`repeats` must have 0 or 1 dimensions, but it is {describe(counts)}")
    if rank_of(a) == 1:
        return _runs(a, counts)
    sources = _runs(arange(pick(shape_of(a), along)), counts)

    def element(index: Shape) -> Any:
        return load(a, replaced(index, along, cast(load(sources, (pick(index, along),)), int)))

    shape = replaced(shape_of(a), along, shape_of(sources)[0])
    return tabulate(checked_shape(shape, dtype_of(a)), element)


def _multiplied(a: Any, counts: Shape, each_element: bool) -> Any:
    """Copies along each axis, of each element or else of the whole.

    An axis and its copies are two axes of a broadcast view, so no index needs a division.
    """
    split: Shape = ()
    axes: tuple[Any, ...] = ()
    for length, count in zip(shape_of(a), counts, strict=True):
        if is_known(count, 1):
            axes, split = (*axes, (0, len(split), 1)), (*split, length)
        elif is_known(length, 1):
            axes, split = (*axes, 0), (*split, count)
        elif each_element:
            axes, split = (*axes, (0, len(split), 1)), (*split, length, count)
        else:
            axes, split = (*axes, (0, len(split) + 1, 1)), (*split, count, length)
    result = copied(view(a, checked_shape(split, dtype_of(a)), axes))
    if len(split) == rank_of(a):
        return result
    shape = tuple(primitive("mul", shape_of(a)[k], counts[k]) for k in axes_of(a))
    return reinterpret(result, dtype_of(a), checked_shape(shape, dtype_of(a)), None, 0)


def _runs(values: Any, counts: Any) -> Any:
    """Each of the values as many times as its count says."""
    shape = shape_of(values)
    if shape_of(counts)[0] != shape[0] and shape_of(counts)[0] != 1:
        raise ValueError(
            f"operands could not be broadcast together with shape {shape} {shape_of(counts)}"
        )
    counts = stretch(counts, shape)
    total = 0
    for k in range(shape[0]):
        count = cast(load(counts, (k,)), int)
        if count < 0:
            raise ValueError("repeats may not contain negative values.")
        total = primitive("add", total, primitive("min", count, LARGEST_INT - total))
    result = allocate(checked_shape(total, dtype_of(values)), dtype_of(values), False)
    start = 0
    for k in range(shape[0]):
        value = load(values, (k,))
        stop = primitive("add", start, cast(load(counts, (k,)), int))
        for place in range(start, stop):
            store(result, (place,), value)
        start = stop
    return result


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    a = asarray(a)
    if axis is None and rank_of(a) == 1:
        return roll(a, shift, 0)
    if axis is None:
        return reshape(roll(reshape(a, -1), shift, 0), shape_of(a))
    shifts = tuple(conversion.index(n) for n in (tuple(shift) if is_sequence(shift) else (shift,)))
    axes = tuple(checked_axis(k, rank_of(a)) for k in integers(axis))
    if len(shifts) == 1:
        shifts = shifts * len(axes)
    elif len(axes) == 1:
        axes = axes * len(shifts)
    elif len(shifts) != len(axes):
        static_error("`shift` and `axis` must have the same length")
    shape = shape_of(a)
    totals = tuple(_total_shift(k, shape[k], shifts, axes) for k in axes_of(a))

    def source(k: int, position: int) -> int:
        if is_known(totals[k], 0):
            return position
        return wrapped(primitive("sub", position, totals[k]), shape[k])

    return tabulate(shape, lambda index: load(a, tuple(source(k, index[k]) for k in axes_of(a))))


def _total_shift(axis: int, length: int, shifts: Shape, axes: Shape) -> int:
    """How far one axis moves, between 0 and its length."""
    total = 0
    for k in static_range(len(axes)):
        if axes[k] == axis:
            total = primitive("mod", total + primitive("mod", shifts[k], length), length)
    return total
