"""Derivatives, integrals and polynomials of sampled functions, rounded as in NumPy."""

from typing import Any

from ..intrinsics import (
    allocate,
    assign,
    cast,
    dtype_of,
    fold,
    load,
    primitive,
    shape_of,
    static_error,
    static_range,
)
from .creation import asarray, overwrite
from .dtypes import float64, kind, result_class
from .elementwise import multiply
from .elementwise.driver import map_elements, strong_operand
from .reductions import cumprod, diff, sum
from .reshaping import reshape
from .searching import vector
from .shapes import (
    Shape,
    axes_of,
    checked_axes,
    checked_axis,
    checked_shape,
    is_scalar,
    pick,
    rank_of,
    replaced,
)
from .views import section

__all__ = ["gradient", "polyval", "trapezoid", "vander"]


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


def polyval(p: Any, x: Any) -> Any:
    coefficients, points = vector(p, "p"), strong_operand(x)
    cls = result_class(coefficients, points)

    def horner(point: Any) -> Any:
        def step(total: Any, k: Shape) -> Any:
            return multiply(total, point) + load(coefficients, k)

        return fold(shape_of(coefficients), cast(0, cls), step)

    return map_elements(horner, points)


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Any:
    points = vector(x, "x")
    dtype = dtype_of(result_class(points, dtype_of(int)))
    shape = checked_shape((len(points), len(points) if N is None else N), dtype)
    result = allocate(shape, dtype, False)
    powers = result if increasing else result[:, ::-1]
    powers[:, :1] = 1
    powers[:, 1:] = points[:, None]
    assign(powers[:, 1:], cumprod(powers[:, 1:], 1))
    return result
