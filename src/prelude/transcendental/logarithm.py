"""log(x) = k ln(2) + log(m), where x = 2**k m and m is within a factor of sqrt(2) of 1.

With f = m - 1 and s = 2f / (2 + f), log(m) is log((2 + s) / (2 - s)), an odd series in s.
"""

from typing import Any

from ..arithmetic.floats import INF, NAN, copysign, like
from .bits import (
    bias,
    choose,
    fraction_width,
    from_bits,
    integral_from,
    shift_left,
    shift_right,
    to_bits,
    upper_half,
)
from .coefficients import LN_2, LOG, LOG2_E, LOG10_2, LOG10_E, PRECISE_LOG
from .operations import mul_add, polynomial, product_and_error, residue, sum_and_error

SMALLEST_NORMAL = (1.1754943508222875e-38, 2.2250738585072014e-308)
SQRT_HALF = 0.7071067811865476


def _split(x: Any, offset: Any) -> tuple[Any, Any, Any]:
    """`k + offset`, m, and bits whose exponent is k, for a positive normal `x`."""
    lowest = to_bits(like(x, SQRT_HALF))
    moved = to_bits(x) + (to_bits(like(x, 1.0)) - lowest)
    fraction = moved & (shift_left(like(moved, 1), fraction_width(x)) - 1)
    # Few CPUs convert vectors of 64-bit integers, so the exponent becomes a large float's fraction.
    large = like(x, integral_from(x))
    biased = from_bits(shift_right(moved, fraction_width(x)) | to_bits(large))
    return biased - (large + bias(x) - offset), from_bits(fraction + lowest), moved


def decompose(x: Any) -> tuple[Any, Any]:
    """k and m for a positive finite `x`. They are arbitrary finite numbers for any other."""
    subnormal = x < choose(x, SMALLEST_NORMAL)
    offset = like(x, -fraction_width(x)) if subnormal else like(x, 0.0)
    k, m, _ = _split(x * integral_from(x) if subnormal else x, offset)
    return k, m


def _shortfall(f: Any, addend: Any) -> Any:
    """`f - log1p(f) + addend`. As f - s is f s / 2, the error of s touches only this tail."""
    s = f / mul_add(f, 0.5, 1.0)
    square = s * s
    return mul_add(s, mul_add(-square, polynomial(square, choose(f, LOG)), 0.5 * f), addend)


def _with_limits(x: Any, usual: Any) -> Any:
    """`usual` if `x` is positive and finite, and otherwise what any logarithm of `x` is."""
    not_positive = like(x, -INF) if x == 0.0 else like(x, NAN)
    positive = usual if x < INF else x
    return positive if x > 0.0 else not_positive


def log(x: Any) -> Any:
    k, m = decompose(x)
    f = m - 1.0
    ln2_head, ln2_tail = choose(x, LN_2)
    return _with_limits(x, mul_add(k, ln2_head, f - _shortfall(f, k * -ln2_tail)))


def _scaled_log(m: Any, factor: tuple[float, float]) -> tuple[Any, Any]:
    """`log(m)` times a constant, as an exact head and a tail."""
    f = m - 1.0
    head = upper_half(f)
    rest = -_shortfall(f, head - f)
    return head * factor[0], mul_add(rest, factor[0] + factor[1], head * factor[1])


def log2(x: Any) -> Any:
    k, m = decompose(x)
    head, tail = _scaled_log(m, choose(x, LOG2_E))
    return _with_limits(x, (k + head) + tail)


def log10(x: Any) -> Any:
    k, m = decompose(x)
    head, tail = _scaled_log(m, choose(x, LOG10_E))
    octave_head, octave_tail = choose(x, LOG10_2)
    # Rounding this sum twice would miss the integers at some powers of ten.
    total, error = sum_and_error(k * octave_head, head)
    return _with_limits(x, total + (mul_add(k, octave_tail, error) + tail))


def log_of_sum(x: Any, error: Any, octaves: Any) -> Any:
    """`log(2**octaves * (x + error))`, for a positive normal `x` and an error of a few ULP."""
    k, m, moved = _split(x, octaves)
    # Flipping the bits of the exponent turns 2**k into 2**(1 - k).
    exponent_mask = to_bits(like(x, INF))
    twice_extra = error * from_bits((moved & exponent_mask) ^ exponent_mask)
    f = m - 1.0
    ln2_head, ln2_tail = choose(x, LN_2)
    shortfall = _shortfall(mul_add(twice_extra, 0.5, f), mul_add(twice_extra, -0.5, k * -ln2_tail))
    return mul_add(k, ln2_head, f - shortfall)


def log1p(x: Any) -> Any:
    total, error = sum_and_error(1.0, x)
    return copysign(_with_limits(total, log_of_sum(total, error, 0.0)), x)


def precise_log(x: Any) -> tuple[Any, Any]:
    """`log(x)` as a head and a tail with about ten bits more, for a positive finite `x`.

    log(m) = s + s**3 / 12 + s**5 P(s**2), where the first two terms carry their errors.
    """
    k, m = decompose(x)
    f = m - 1.0
    inverse = 2.0 / (m + 1.0)
    s = f * inverse
    s_error = residue(s, 0.5 * f, f - s) * inverse
    square, square_error = product_and_error(s, s)
    cube, cube_error = product_and_error(s, square)
    second = cube * (1.0 / 12.0)
    second_error = residue(second, like(x, 12.0), cube) + mul_add(s, square_error, cube_error)

    ln2_head, ln2_tail = choose(x, LN_2)
    partial, first_loss = sum_and_error(k * ln2_head, s)
    total, second_loss = sum_and_error(partial, second)
    # The derivative of log(m) with respect to s.
    slope = polynomial(square, (1.0, 0.25, 0.0625))
    tail = mul_add(s_error, slope, mul_add(k, ln2_tail, first_loss + second_loss))
    tail = mul_add(second_error, 1.0 / 12.0, tail)
    series = polynomial(square, choose(x, PRECISE_LOG))
    return sum_and_error(total, mul_add(cube * square, series, tail))
