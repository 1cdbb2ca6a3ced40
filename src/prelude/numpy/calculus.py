"""Derivatives and integrals of sampled functions, rounded as in NumPy."""

from typing import Any

from ..intrinsics import (
    allocate,
    dtype_of,
    primitive,
    shape_of,
    static_error,
    static_range,
)
from .creation import asarray, overwrite
from .dtypes import float64, kind
from .reductions import diff, sum
from .reshaping import reshape
from .searching import vector
from .shapes import (
    axes_of,
    checked_axes,
    checked_axis,
    is_scalar,
    pick,
    rank_of,
    replaced,
)
from .views import section

__all__ = ["gradient", "trapezoid"]


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    a = _inexact(asarray(f))
    axes = axes_of(a) if axis is None else checked_axes(axis, rank_of(a))
    spacings = (1.0,) if len(varargs) == 0 else varargs
    if len(spacings) == 1 and is_scalar(spacings[0]):
        spacings = spacings * len(axes)
    if len(spacings) != len(axes):
        static_error("`gradient` takes one spacing, or one for each axis")
    if edge_order not in (1, 2):
        raise ValueError("'edge_order' must be 1 or 2")
    slopes = tuple(_slope(a, axes[k], spacings[k], edge_order) for k in static_range(len(axes)))
    return slopes[0] if len(slopes) == 1 else slopes


def _inexact(a: Any) -> Any:
    return asarray(a, float64) if kind(a) in "ui" else a


def _slope(a: Any, axis: int, spacing: Any, edge_order: int) -> Any:
    length = pick(shape_of(a), axis)
    if length <= edge_order:
        raise ValueError("Shape of array too small to calculate a numerical gradient")
    slope = allocate(shape_of(a), dtype_of(a), False)

    def combine(place: int, first: int, count: int, weights: tuple[Any, Any, Any]) -> None:
        x, y, z = (weights[k] * section(a, axis, first + k, count) for k in (0, 1, 2))
        overwrite(section(slope, axis, place, count), x + y + z)

    def divide(place: int, first: int, second: int, count: int, distance: Any) -> None:
        rise = section(a, axis, second, count) - section(a, axis, first, count)
        overwrite(section(slope, axis, place, count), rise / distance)

    if is_scalar(spacing):
        steps, first_step, last_step = None, spacing, spacing
    else:
        steps = diff(_inexact(vector(spacing, "varargs")))
        if len(steps) != length - 1:
            raise ValueError("when 1d, distances must match the length of the dimension")
        first_step, last_step = steps[0], steps[-1]
    if edge_order == 1:
        divide(0, 0, 1, 1, first_step)
        divide(length - 1, length - 2, length - 1, 1, last_step)
    if steps is None or (steps == first_step).all():
        h = first_step
        divide(1, 0, 2, length - 2, 2.0 * h)
        if edge_order == 2:
            combine(0, 0, 1, (-1.5 / h, 2.0 / h, -0.5 / h))
            combine(length - 1, length - 3, 1, (0.5 / h, -2.0 / h, 1.5 / h))
        return slope
    p, q = (_along(part, axis, rank_of(a)) for part in (steps[:-1], steps[1:]))
    combine(1, 0, length - 2, (-q / (p * (p + q)), (q - p) / (p * q), p / (q * (p + q))))
    if edge_order == 2:
        p, q = steps[0], steps[1]
        combine(0, 0, 1, (-(2.0 * p + q) / (p * (p + q)), (p + q) / (p * q), -p / (q * (p + q))))
        p, q = steps[-2], steps[-1]
        weights = q / (p * (p + q)), -(p + q) / (p * q), (2.0 * q + p) / (q * (p + q))
        combine(length - 1, length - 3, 1, weights)
    return slope


def _along(values: Any, axis: int, rank: int) -> Any:
    return reshape(values, replaced((1,) * rank, axis, len(values)))


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    heights = asarray(y)
    along = checked_axis(axis, rank_of(heights))
    if x is None:
        widths = dx
    elif rank_of(asarray(x)) == 1:
        widths = _along(diff(x), along, rank_of(heights))
    else:
        widths = diff(x, axis=axis)
    count = primitive("max", pick(shape_of(heights), along) - 1, 0)
    doubled = section(heights, along, 1, count) + section(heights, along, 0, count)
    return sum(widths * doubled / 2.0, axis)
