"""exp(x) = 2**n exp(r), where x = n ln(2) + r and |r| <= ln(2) / 2."""

from typing import Any

from ..arithmetic.floats import fabs, like
from .bits import bias, choose, power_of_two, shift_right
from .coefficients import EXP, EXP2, EXPM1, LN_2
from .operations import (
    at_least,
    at_most,
    clamp,
    mul_add,
    nearest_integer,
    polynomial,
    quotient,
    sum_and_error,
)

# Well past where exp is zero or infinite: on Intel CPUs, a product that barely underflows is slow.
SATURATION = (140.0, 760.0)
# Just past where expm1 overflows.
EXPM1_OVERFLOW = (89.0, 710.0)
# Below this, x + x**2 rounds to x.
TINY = 1e-18


def reduce(x: Any, offset: int) -> tuple[Any, Any, Any]:
    """The code of `n + offset`, and r as an exact head and a tail."""
    n, code = nearest_integer(x, 1.4426950408889634, offset)
    ln2_head, ln2_tail = choose(x, LN_2)
    return code, mul_add(n, -ln2_head, x), n * -ln2_tail


def expm1_tail(head: Any, tail: Any) -> Any:
    """`expm1(head + tail) - head`, for a reduced argument."""
    r = head + tail
    return mul_add(r * r, polynomial(r, choose(r, EXPM1)), tail)


def scale_factors(code: Any) -> tuple[Any, Any]:
    """Two factors of 2**n, which are normal even if it is not. The offset is twice the bias."""
    half = shift_right(code, 1)
    return power_of_two(half), power_of_two(code - half)


def exp_parts(x: Any, offset: int) -> tuple[Any, Any]:
    """The code of `n + offset`, and expm1(r)."""
    code, head, tail = reduce(x, offset)
    r = head + tail
    return code, head + mul_add(r * r, polynomial(r, choose(x, EXP)), tail)


def exp2_parts(x: Any, offset: int) -> tuple[Any, Any]:
    """The code of `n + offset`, and `2**(x - n) - 1`."""
    n, code = nearest_integer(x, 1.0, offset)
    r = x - n
    return code, r * polynomial(r, choose(x, EXP2))


def exp(x: Any) -> Any:
    code, excess = exp_parts(clamp(x, choose(x, SATURATION)), 2 * bias(x))
    first, second = scale_factors(code)
    return mul_add(first, excess, first) * second


def exp2(x: Any) -> Any:
    code, excess = exp2_parts(clamp(x, choose(x, (200.0, 1100.0))), 2 * bias(x))
    first, second = scale_factors(code)
    return mul_add(first, excess, first) * second


def expm1(x: Any) -> Any:
    # This computes half the result, since 2**n can overflow when the result does not.
    bounded = at_most(at_least(x, -40.0), choose(x, EXPM1_OVERFLOW))
    code, head, tail = reduce(bounded, bias(x) - 1)
    scale = power_of_two(code)
    half = mul_add(scale, expm1_tail(head, tail), mul_add(scale, head, scale - 0.5))
    return x if fabs(x) < TINY else half + half


def expit(x: Any) -> Any:
    """`1 / (1 + exp(-x))`."""
    decay = exp(-fabs(x))
    total, error = sum_and_error(1.0, decay)
    return quotient(decay if x < 0.0 else like(x, 1.0), -0.0, total, error)
