"""`numpy.polynomial.legendre`."""

from typing import Any

from ..creation import zeros_like
from ..dtypes import pi
from ..elementwise import cos
from ..ranges import arange
from ..shapes import integer
from .polyutils import series_at

__all__ = ["leggauss", "legval"]

# The first guess has two digits or more, and each step doubles them.
_NEWTON_STEPS = 5


def legval(x: Any, c: Any, tensor: bool = True) -> Any:
    """By Clenshaw's recurrence."""
    series, points = series_at(c, x, tensor)
    total = following = 0 * series[0] * points
    for k in range(len(series) - 1, -1, -1):
        rise, fall = (2 * k + 1) / (k + 1), (k + 1) / (k + 2)
        total, following = series[k] + rise * points * total - fall * following, total
    return total


def _value_and_slope(degree: int, x: Any) -> tuple[Any, Any]:
    value, before = zeros_like(x) + 1, zeros_like(x)
    for k in range(degree):
        value, before = ((2 * k + 1) * x * value - k * before) / (k + 1), value
    return value, degree * (before - x * value) / ((1 - x) * (1 + x))


def leggauss(deg: int) -> tuple[Any, Any]:
    degree = integer(deg)
    if degree <= 0:
        raise ValueError("deg must be a positive integer")
    x = -cos(pi * (arange(degree) + 0.75) / (degree + 0.5))
    for _ in range(_NEWTON_STEPS):
        value, slope = _value_and_slope(degree, x)
        x = x - value / slope
    x = (x - x[::-1]) / 2
    return x, 2 / ((1 - x) * (1 + x) * _value_and_slope(degree, x)[1] ** 2)
