"""Basic indexing: the view that integers, slices, `None` and `...` select."""

from typing import Any

from ..intrinsics import (
    category,
    checked_index,
    dtype_of,
    is_constant,
    primitive,
    shape_of,
    static_error,
    static_range,
    view,
)
from .shapes import LONGEST_AXIS, Shape, integer, is_known, rank_of, subscript


def is_mask(entry: Any) -> bool:
    return category(entry) == "array" and dtype_of(entry).kind == "b"


def _axes_taken(entry: Any) -> int:
    """How many axes of the array an entry of an index applies to. An ellipsis counts as none."""
    if category(entry) in ("none", "ellipsis"):
        return 0
    return rank_of(entry) if is_mask(entry) else 1


def spans(a: Any, entries: tuple[Any, ...]) -> tuple[Shape, ...]:
    """The axes of `a` that each entry applies to. Exactly one entry is an ellipsis."""
    taken = sum(_axes_taken(entry) for entry in entries)
    if taken > rank_of(a):
        static_error(
            f"too many indices for array: array is {rank_of(a)}-dimensional, "
            f"but {taken} were indexed"
        )
    remaining = static_range(rank_of(a))
    result: tuple[Shape, ...] = ()
    for entry in entries:
        count = rank_of(a) - taken if category(entry) == "ellipsis" else _axes_taken(entry)
        result = (*result, remaining[:count])
        remaining = remaining[count:]
    return result


def sliced(a: Any, entries: tuple[Any, ...]) -> Any:
    """The view for an index with one ellipsis. Arrays in it leave their axes whole.

    A mask of rank 0 adds an axis, as `None` does.
    """
    lengths = shape_of(a)
    shape: Shape = ()
    axes: tuple[Any, ...] = ()
    for entry, span in zip(entries, spans(a, entries), strict=True):
        if category(entry) == "none" or (is_mask(entry) and len(span) == 0):
            shape = (*shape, 1)
        elif category(entry) in ("ellipsis", "array"):
            for axis in span:
                axes = (*axes, (0, len(shape), 1))
                shape = (*shape, lengths[axis])
        elif category(entry) == "slice":
            start, count, step = resolved(entry, lengths[span[0]])
            axes = (*axes, (start, len(shape), step))
            shape = (*shape, count)
        else:
            axes = (*axes, checked_index(subscript(entry), lengths[span[0]], span[0]))
    return view(a, shape, axes)


def resolved(part: slice, length: int) -> tuple[int, int, int]:
    """The first position, the number of positions and the step of a slice of an axis.

    Bounds are clamped as little as will do, so `1:` and `:-1` both have `max(length - 1, 0)`
    positions, and the optimiser can see that. The first position of an empty slice is arbitrary.
    """
    step = 1 if part.step is None else integer(part.step)
    if step == 0:
        raise ValueError("slice step cannot be zero")
    if step > 0:
        start = _lower(part.start, 0, length)
        distance = _distance(part, start, _upper(part.stop, length, length), length)
        distance = _at_most_width(part, distance)
        count = distance if is_known(step, 1) else (distance - 1) // step + 1
    else:
        start = _upper(part.start, length - 1, length)
        distance = _distance(part, _lower(part.stop, -1, length), start, length)
        count = distance if is_known(step, -1) else (1 - distance) // step + 1
    if not _is_modest(step) and count <= 1:
        step = 1  # Or the stride could overflow.
    return start, count, step


def _is_modest(value: int) -> bool:
    return is_constant(value) and -LONGEST_AXIS <= value <= LONGEST_AXIS


def _distance(part: slice, lower: int, upper: int, length: int) -> int:
    if part.start is None and part.stop is None:
        return length
    return primitive("max", upper - lower, 0)


def _at_most_width(part: slice, distance: int) -> int:
    """The same distance, in a form which shows that `k : k + 1` has at most one position."""
    if part.start is None or part.stop is None or is_constant(part.start):
        return distance
    width = primitive("sub", integer(part.stop), integer(part.start))
    if is_constant(width) and 0 < width <= LONGEST_AXIS:
        return primitive("min", distance, width)
    return distance


def _lower(bound: Any, least: int, length: int) -> int:
    """The position of the bound that is nearer the front of the axis."""
    if bound is None:
        return least
    position = integer(bound)
    if _is_modest(position) and position >= 0:
        return position
    return _clamped(position, least, length, length)


def _upper(bound: Any, most: int, length: int) -> int:
    """The position of the bound that is nearer the end of the axis."""
    if bound is None:
        return most
    position = integer(bound)
    if _is_modest(position) and position < 0:
        return position + length
    return _clamped(position, -1, most, length)


def _clamped(position: int, least: int, most: int, length: int) -> int:
    """Without a branch, so that equal slices come out as the same values."""
    from_end = primitive("max", primitive("min", position, 0) + length, least)
    from_start = primitive("min", primitive("max", position, 0), most)
    return from_end if position < 0 else from_start
