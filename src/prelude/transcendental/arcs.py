"""The inverse trigonometric functions, as a number of quarter turns plus a short arc."""

from typing import Any

from ..arithmetic.floats import copysign, fabs, like, sqrt
from .bits import choose, times_sign
from .coefficients import ARCSIN, ARCTAN, QUARTER_TURN
from .operations import mul_add, odd_tail


def _angle(quarter_turns: Any, x: Any, square: Any, coefficients: tuple[float, ...]) -> Any:
    """`quarter_turns * pi/2 + x + x * square * P(square)`, for up to two quarter turns."""
    # The head is below pi/2, so adding x is exact wherever the result is below 1.
    head, tail = choose(x, QUARTER_TURN)
    return mul_add(quarter_turns, head, x) + odd_tail(x, square, coefficients, quarter_turns * tail)


def _half_angle(size: Any) -> tuple[Any, Any]:
    """`2 s` and `s**2`, such that `arccos(size) = 2 arcsin(s)`."""
    return sqrt(mul_add(size, -2.0, 2.0)), mul_add(size, -0.5, 0.5)


def arcsin(x: Any) -> Any:
    size = fabs(x)
    chord, square = _half_angle(size)
    near = size <= 0.5
    turns = like(x, 0.0) if near else like(x, 1.0)
    angle = _angle(turns, size if near else -chord, x * x if near else square, choose(x, ARCSIN))
    return copysign(angle, x)


def arccos(x: Any) -> Any:
    size = fabs(x)
    chord, square = _half_angle(size)
    near = size <= 0.5
    turns = like(x, 1.0) if near else 1.0 - copysign(like(x, 1.0), x)
    arc = -x if near else copysign(chord, x)
    return _angle(turns, arc, x * x if near else square, choose(x, ARCSIN))


def arctan(x: Any) -> Any:
    size = fabs(x)
    steep = size > 1.0
    slope = -1.0 / size if steep else size
    turns = like(x, 1.0) if steep else like(x, 0.0)
    return copysign(_angle(turns, slope, slope * slope, choose(x, ARCTAN)), x)


def arctan2(y: Any, x: Any) -> Any:
    rise, run = fabs(y), fabs(x)
    steep = rise > run
    ratio = (-run if steep else rise) / (rise if steep else run)
    # Two zeros lie on the axis, and two infinities on the diagonal.
    level = like(x, 0.0) if run == 0.0 else like(x, 1.0)
    slope = times_sign(level if rise == run else ratio, x)
    turns = like(x, 1.0) if steep else 1.0 - copysign(like(x, 1.0), x)
    return copysign(_angle(turns, slope, slope * slope, choose(x, ARCTAN)), y)
