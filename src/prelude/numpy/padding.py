"""`np.pad`: the array is copied into the middle of a larger one, and the margins are filled."""

from collections.abc import Callable
from typing import Any

from .. import conversion
from ..intrinsics import (
    allocate,
    assign,
    category,
    dtype_of,
    is_constant,
    load,
    primitive,
    shape_of,
    static_error,
    store,
)
from .creation import asarray
from .reductions.walks import for_each
from .shapes import (
    LONGEST_AXIS,
    Shape,
    axes_of,
    checked_shape,
    integer,
    is_known,
    is_scalar,
    rank_of,
    replaced,
)
from .views import window

__all__ = ["pad"]

_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = None) -> Any:
    a = asarray(array)
    if category(mode) != "str" or mode not in _MODES:
        static_error("this `mode` of `np.pad` is not supported", f"the modes are {_MODES}")
    if constant_values is not None and mode != "constant":
        static_error(f"`constant_values` does not go with the mode '{mode}'")
    widths = tuple((_width(m), _width(n)) for m, n in _pairs(pad_width, rank_of(a)))
    constants = _pairs(0 if constant_values is None else constant_values, rank_of(a))
    starts, lengths = tuple(before for before, _ in widths), shape_of(a)
    shape = tuple(lengths[k] + widths[k][0] + widths[k][1] for k in axes_of(a))
    padded = allocate(checked_shape(shape, dtype_of(a)), dtype_of(a), False)
    assign(window(padded, starts, lengths), a)
    for k in axes_of(a):
        # The margins of the earlier axes are padded too, which makes the corners.
        done = window(padded, (0,) * (k + 1) + starts[k + 1 :], shape[: k + 1] + lengths[k + 1 :])
        if mode == "constant":
            _fill_margins(done, k, widths[k], _constant(constants[k], k, starts[k], dtype_of(a)))
        elif lengths[k] > 0:
            _fill_margins(done, k, widths[k], _continuation(done, k, starts[k], lengths[k], mode))
        elif shape[k] > 0:
            raise ValueError(f"can't extend empty axis {k} using modes other than 'constant'")
    return padded


def _pairs(values: Any, rank: int) -> tuple[tuple[Any, Any], ...]:
    """What goes before and after each axis."""
    rows = _spread(values, 1 if is_scalar(values) else 0)
    if all(is_scalar(row) for row in rows):
        return (_spread(rows, 2),) * rank
    return tuple(_spread(row, 2) for row in _spread(rows, rank))


def _spread(values: Any, count: int) -> tuple[Any, ...]:
    """The items, with a single one repeated `count` times. A count of 0 takes any number."""
    if category(values) == "array" and not all(is_constant(n) for n in shape_of(values)):
        static_error("`np.pad` takes numbers, pairs, or a tuple with a pair for each axis")
    items = (values,) if is_scalar(values) else tuple(values)
    if count not in (0, len(items)) and len(items) != 1:
        static_error(f"expected 1 or {count} items here, not {len(items)}")
    return items * count if len(items) < count else items


def _width(value: Any) -> int:
    width = integer(value)
    if width < 0:
        raise ValueError("index can't contain negative values")
    return primitive("min", width, 2 * LONGEST_AXIS)


def _fill_margins(
    padded: Any, axis: int, widths: tuple[int, int], value: Callable[[Shape], Any]
) -> None:
    before, after = widths
    gap = shape_of(padded)[axis] - before - after

    def fill(index: Shape) -> None:
        place = index[axis] if index[axis] < before else primitive("add", index[axis], gap)
        store(padded, replaced(index, axis, place), value(replaced(index, axis, place)))

    if not is_known(before + after, 0):
        for_each(replaced(shape_of(padded), axis, before + after), fill)


def _constant(values: tuple[Any, Any], axis: int, start: int, dtype: Any) -> Callable[[Shape], Any]:
    first, last = (conversion.element(load(asarray(value), ()), dtype) for value in values)
    return lambda index: first if index[axis] < start else last


def _continuation(
    padded: Any, axis: int, start: int, length: int, mode: str
) -> Callable[[Shape], Any]:
    def value(index: Shape) -> Any:
        inside = _source(primitive("sub", index[axis], start), length, mode)
        return load(padded, replaced(index, axis, primitive("add", start, inside)))

    return value


def _source(position: int, length: int, mode: str) -> int:
    """The position on an axis that stands for one beyond its ends."""
    if mode == "edge":
        return 0 if position < 0 else length - 1
    if mode == "wrap":
        return primitive("mod", position, length)
    # There and back again, with or without a second visit to the ends.
    period = 2 * length if mode == "symmetric" else 2 * length - 2
    phase = primitive("mod", position, period)
    return phase if phase < length else period - phase - (mode == "symmetric")
