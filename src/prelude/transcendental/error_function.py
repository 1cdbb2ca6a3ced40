"""The error function and its complement."""

from typing import Any

from ..arithmetic.floats import copysign, fabs
from .bits import bias, choose, power_of_two
from .coefficients import ERF, ERF_NEAR_ZERO, ERF_TAIL, ERFC
from .exponential import exp2_parts, expm1_tail, reduce, scale_factors
from .operations import at_most, mul_add, polynomial, product_and_error, residue, sum_and_error


def erf(x: Any) -> Any:
    size = at_most(fabs(x), choose(x, (4.0, 6.0)))  # erf is 1 from here on
    near = mul_add(size, polynomial(size * size, choose(x, ERF)), size)
    code, excess = exp2_parts(polynomial(size - 1.0, choose(x, ERF_TAIL)), bias(x))
    scale = power_of_two(code)
    far = 1.0 - mul_add(scale, excess, scale)
    return copysign(near if size < 1.0 else far, x)


def _erfc_tail(size: Any) -> Any:
    """`exp(-size**2) * 0.625 / (size + 0.5) * (1 + P)`, from 0.5 up."""
    square, square_error = product_and_error(size, size)
    bottom, bottom_error = sum_and_error(size, 0.5)
    ratio = 0.625 / bottom
    remainder = mul_add(-ratio, bottom_error, residue(ratio, bottom, 0.625))
    # A small relative error in a factor is as good as an absolute one in the exponent.
    code, head, tail = reduce(-square, 2 * bias(size))
    tail = expm1_tail(head, mul_add(remainder, 1.0 / 0.625, tail - square_error))
    correction = polynomial((size - 4.0) / (size + 4.0), choose(size, ERFC))
    excess = head + mul_add(correction, 1.0 + (head + tail), tail)
    first, second = scale_factors(code)
    return mul_add(ratio, excess, ratio) * first * second


def erfc(x: Any) -> Any:
    size = at_most(fabs(x), choose(x, (11.75, 27.5)))  # erfc is 0 from here on
    near = mul_add(-x, polynomial(size * size, choose(x, ERF_NEAR_ZERO)), 1.0 - x)
    tail = _erfc_tail(size)
    far = 2.0 - tail if x < 0.0 else tail
    return near if size < 0.5 else far
