"""power, cbrt and hypot. Results such as 10**22, cbrt(27) and hypot(3, 4) come out exact."""

from typing import Any

from ..arithmetic.floats import INF, NAN, copysign, fabs, like, sqrt
from .bits import bias, choose, integral_from, power_of_two, times_sign, upper_half
from .coefficients import CBRT
from .exponential import SATURATION, expm1_tail, reduce, scale_factors
from .logarithm import decompose, precise_log
from .operations import (
    at_least,
    at_most,
    clamp,
    mul_add,
    nearest_integer,
    polynomial,
    product_and_error,
    residue,
    sum_and_error,
)


def _parity(y: Any) -> Any:
    """The distance to the nearest even integer."""
    large = 2.0 * integral_from(y)
    size = at_most(fabs(y), large)
    return fabs(((size + large) - large) - size)


def _positive_power(size: Any, y: Any) -> Any:
    """`exp(y * log(size))`. The product is up to 745, so it needs ten bits more than the result."""
    log_head, log_tail = precise_log(size)
    nonzero_log = log_head if size < INF else size
    exponent, error = product_and_error(y, like(y, -INF) if size == 0.0 else nonzero_log)
    limit = choose(y, SATURATION)
    error = mul_add(y, log_tail, error) if fabs(exponent) < limit else like(y, 0.0)

    code, head, tail = reduce(clamp(exponent, limit), 2 * bias(y))
    total, loss = sum_and_error(1.0, head)
    first, second = scale_factors(code)
    return (total + (loss + expm1_tail(head, tail + error))) * first * second


def power(x: Any, y: Any) -> Any:
    # Any larger exponent is even and gives the same results, and this one times log(1) is 0.
    y = clamp(y, 1e30)
    size = fabs(x)
    value = _positive_power(size, y)
    parity = _parity(y)
    unsigned = like(x, NAN) if (x < 0.0) & (size < INF) & (parity != 0.0) else value
    real = times_sign(value, x) if parity == 1.0 else unsigned
    return like(x, 1.0) if (y == 0.0) | (x == 1.0) else real


def cbrt(x: Any) -> Any:
    # |x| = 8**n * 2**j * m, where j is -1, 0 or 1.
    size = fabs(x)
    k, m = decompose(size)
    n, code = nearest_integer(k, 1.0 / 3.0, bias(x))
    j = mul_add(n, -3.0, k)
    # The parabolas pass through 2**j and its cube root.
    cube = m * polynomial(j, (1.0, 0.75, 0.25))
    root_of_octave = polynomial(j, (1.0, 0.23311026, 0.02681079))
    guess = upper_half(polynomial(m, choose(x, CBRT)) * root_of_octave)
    # One step of Halley's method triples the number of correct bits.
    defect = residue(guess * guess, guess, cube)
    root = mul_add(guess, defect / mul_add(cube, 3.0, -2.0 * defect), guess)
    return copysign(root * power_of_two(code), x) if (size > 0.0) & (size < INF) else x


def hypot(x: Any, y: Any) -> Any:
    a, b = fabs(x), fabs(y)
    large, small = at_least(a, b), at_most(b, a)
    # Scaling by 2**90 or 2**600 keeps the larger square from overflowing or losing bits.
    bound = choose(x, (1e15, 1e150))
    up = like(x, choose(x, (1.2379400392853803e27, 4.149515568880993e180)))
    down, one = 1.0 / up, like(x, 1.0)
    scale = down if large > bound else up if large < 1.0 / bound else one
    unscale = up if large > bound else down if large < 1.0 / bound else one
    large, small = large * scale, small * scale
    length = sqrt(mul_add(large, large, small * small)) * unscale
    return like(x, INF) if (a == INF) | (b == INF) else length
