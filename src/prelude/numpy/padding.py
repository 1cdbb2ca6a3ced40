"""`np.pad`: the array is copied into the middle of a larger one, and the margins are filled."""

from collections.abc import Callable
from typing import Any

from .. import conversion
from ..intrinsics import (
    allocate,
    assign,
    category,
    dtype_of,
    load,
    primitive,
    shape_of,
    static_error,
    store,
)
from .axes import broadcast_to, flip, moveaxis
from .creation import asarray, overwrite
from .dtypes import kind
from .quantiles import median
from .ranges import linspace
from .reductions import mean
from .reductions.walks import for_each
from .shapes import (
    LONGEST_AXIS,
    Shape,
    axes_of,
    checked_shape,
    integer,
    is_known,
    is_open_list,
    is_scalar,
    rank_of,
    replaced,
    size_of,
)
from .views import section, window

__all__ = ["pad"]

_STATISTICS = ("maximum", "mean", "median", "minimum")
_MODES = ("constant", "edge", "empty", "linear_ramp", "reflect", "symmetric", "wrap", *_STATISTICS)


def pad(
    array: Any,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = None,
    end_values: Any = None,
    stat_length: Any = None,
    reflect_type: str | None = None,
) -> Any:
    a = asarray(array)
    _check_mode(mode, constant_values, end_values, stat_length, reflect_type)
    widths = tuple((_width(m), _width(n)) for m, n in _pairs(pad_width, rank_of(a)))
    given = constant_values if mode == "constant" else end_values
    settings = _pairs(stat_length if mode in _STATISTICS else 0 if given is None else given, a.ndim)
    starts, lengths = tuple(before for before, _ in widths), shape_of(a)
    shape = tuple(lengths[k] + widths[k][0] + widths[k][1] for k in axes_of(a))
    padded = allocate(checked_shape(shape, dtype_of(a)), dtype_of(a), mode == "empty")
    assign(window(padded, starts, lengths), a)
    for k in () if mode == "empty" else axes_of(a):
        # The margins of the earlier axes are padded too, which makes the corners.
        done = window(padded, (0,) * (k + 1) + starts[k + 1 :], shape[: k + 1] + lengths[k + 1 :])
        if mode == "constant":
            _fill_margins(done, k, widths[k], _constant(settings[k], k, starts[k], dtype_of(a)))
        elif lengths[k] == 0 < shape[k]:
            raise ValueError(f"can't extend empty axis {k} using modes other than 'constant'")
        elif size_of(a) > 0:
            _extend(done, k, widths[k], mode, settings[k], reflect_type == "odd")
    return padded


def _check_mode(mode: str, constants: Any, ends: Any, lengths: Any, reflect_type: Any) -> None:
    if category(mode) != "str" or mode not in _MODES:
        static_error("this `mode` of `np.pad` is not supported", f"the modes are {_MODES}")
    for name, given, modes in (
        ("constant_values", constants, ("constant",)),
        ("end_values", ends, ("linear_ramp",)),
        ("stat_length", lengths, _STATISTICS),
        ("reflect_type", reflect_type, ("reflect", "symmetric")),
    ):
        if given is not None and mode not in modes:
            static_error(f"`{name}` does not go with the mode '{mode}'")


def _extend(
    padded: Any, axis: int, widths: tuple[int, int], mode: str, settings: Any, is_odd: bool
) -> None:
    """Fills the margins of one axis from what lies between them."""
    before, after = widths
    length = shape_of(padded)[axis] - before - after
    if mode in _STATISTICS or mode == "linear_ramp":
        inside = section(padded, axis, before, length)
        first, last = (
            section(padded, axis, 0, before),
            section(padded, axis, before + length, after),
        )
        if mode == "linear_ramp":
            _fill_ramp(first, inside, axis, settings[0])
            _fill_ramp(flip(last, axis), flip(inside, axis), axis, settings[1])
        else:
            m, n = (length if count is None else min(_width(count), length) for count in settings)
            overwrite(first, _statistic(mode, section(inside, axis, 0, m), axis))
            overwrite(last, _statistic(mode, section(inside, axis, length - n, n), axis))
    elif is_odd and length > 1:
        _reflect_oddly(moveaxis(padded, axis, 0), before, after, int(mode == "reflect"))
    else:
        _fill_margins(padded, axis, widths, _continuation(padded, axis, before, length, mode))


def _fill_ramp(margin: Any, inside: Any, axis: int, end: Any) -> None:
    edge, count = moveaxis(inside, axis, 0)[0], shape_of(margin)[axis]
    overwrite(
        margin, linspace(load(asarray(end), ()), edge, count, False, False, margin.dtype, axis)
    )


def _statistic(mode: str, values: Any, axis: int) -> Any:
    if mode in ("maximum", "minimum"):
        return (values.max if mode == "maximum" else values.min)(axis, keepdims=True)
    centre = (mean if mode == "mean" else median)(values, axis, keepdims=True)
    return centre.round() if kind(values) in "ui" else centre


def _reflect_oddly(rows: Any, before: int, after: int, skipped: int) -> None:
    """Each pass turns whole periods about the ends. `skipped` is 1 if an end is not repeated."""
    period = len(rows) - before - after - skipped
    while before > 0 or after > 0:
        known = (len(rows) - before - after - skipped) // period * period
        for ends, missing in ((rows, before), (rows[::-1], after)):
            count, source = min(known, missing), ends[missing + skipped :]
            ends[missing - count : missing] = 2 * ends[missing] - source[:count][::-1]
        before, after = max(before - known, 0), max(after - known, 0)


def _pairs(values: Any, rank: int) -> tuple[tuple[Any, Any], ...]:
    """What goes before and after each axis."""
    if values is None or is_scalar(values):
        return ((values, values),) * rank
    if category(values) == "array" or is_open_list(values):
        return tuple((row[0], row[1]) for row in tuple(broadcast_to(values, (rank, 2))))
    if all(is_scalar(row) for row in tuple(values)):
        return (_spread(values, 2),) * rank
    return tuple(_spread(row, 2) for row in _spread(values, rank))


def _spread(values: Any, count: int) -> tuple[Any, ...]:
    """The items, with a single one repeated `count` times."""
    items = (values,) if is_scalar(values) else tuple(values)
    if len(items) not in (1, count):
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
