"""sin, cos and tan of x = n pi/2 + r, where |r| <= pi/4, from sin(r) and cos(r).

Up to a limit, n pi/2 is subtracted in pieces. Larger arguments need up to a thousand bits of pi,
and go to the C library.
"""

from typing import Any

from ..arithmetic.floats import fabs, like
from ..intrinsics import has_fma, libm_where
from .bits import choose, from_bits, shift_left, times_sign
from .coefficients import COS, HALF_PI, HALF_PI_UNFUSED, SIN
from .operations import (
    mul_add,
    nearest_integer,
    odd_tail,
    polynomial,
    product_and_error,
    quotient,
    sum_and_error,
)

LIMIT = (131072.0, 3e10)
# Without FMA, n times each of the first three pieces has to be exact.
LIMIT_UNFUSED = (6400.0, 6.5e6)
TWO_OVER_PI = 0.6366197723675814


def _precise_remainder(size: Any, n: Any) -> tuple[Any, Any]:
    """`size - n pi/2` as a head and a tail."""
    if has_fma():
        first, second, third = choose(size, HALF_PI)
        rest = mul_add(n, -first, size)
        step, error = product_and_error(n, like(n, -second))
        tail = mul_add(n, -third, error)
    else:
        first, second, third, fourth = choose(size, HALF_PI_UNFUSED)
        rest = (size - n * first) - n * second
        step, tail = n * -third, n * -fourth
    head, loss = sum_and_error(rest, step)
    return head, loss + tail


def _remainder(size: Any, n: Any) -> Any:
    if has_fma():
        # The first step is exact, and the last counts only when r is very small.
        for piece in choose(size, HALF_PI):
            size = mul_add(n, -piece, size)
        return size
    head, tail = _precise_remainder(size, n)
    return head + tail


def _unless_huge(x: Any, usual: Any, names: tuple[str, str]) -> Any:
    limit = like(x, choose(x, LIMIT)) if has_fma() else like(x, choose(x, LIMIT_UNFUSED))
    return libm_where(fabs(x) > limit, usual, choose(x, names), x)


def shifted_sine(size: Any, quarter_turns: int) -> Any:
    """`sin(size + quarter_turns * pi/2)`."""
    n, code = nearest_integer(size, TWO_OVER_PI, 0)
    r = _remainder(size, n)
    square = r * r
    sine = odd_tail(r, square, choose(r, SIN), r)
    cosine = mul_add(square, polynomial(square, choose(r, COS)), 1.0)
    quadrant = code + quarter_turns
    value = sine if quadrant & 1 == 0 else cosine
    return times_sign(value, from_bits(shift_left(quadrant, choose(r, (30, 62)))))


def sin(x: Any) -> Any:
    return _unless_huge(x, times_sign(shifted_sine(fabs(x), 0), x), ("sinf", "sin"))


def cos(x: Any) -> Any:
    return _unless_huge(x, shifted_sine(fabs(x), 1), ("cosf", "cos"))


def tan(x: Any) -> Any:
    size = fabs(x)
    n, code = nearest_integer(size, TWO_OVER_PI, 0)
    r, r_error = _precise_remainder(size, n)

    square = r * r
    drop = polynomial(square, choose(x, COS))
    cosine = mul_add(square, drop, 1.0)
    cosine_error = mul_add(-r, r_error, mul_add(square, drop, 1.0 - cosine))
    sine, sine_error = sum_and_error(r, odd_tail(r, square, choose(x, SIN), r_error * cosine))

    even = code & 1 == 0
    ratio = quotient(
        sine if even else cosine,
        sine_error if even else cosine_error,
        cosine if even else sine,
        cosine_error if even else sine_error,
    )
    return _unless_huge(x, times_sign(ratio if even else -ratio, x), ("tanf", "tan"))
