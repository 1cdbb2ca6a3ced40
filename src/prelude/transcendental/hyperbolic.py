"""The hyperbolic functions and their inverses.

sinh and cosh apply the addition formulas to the reduction of exp. The inverses are logarithms of
sums, whose rounding errors are carried along.
"""

from typing import Any

from ..arithmetic.floats import INF, NAN, copysign, fabs, like, sqrt
from .bits import bias, choose, from_bits, power_of_two, to_bits
from .coefficients import EXPM1, TANH
from .exponential import TINY, exp_parts, reduce
from .logarithm import log_of_sum
from .operations import at_most, mul_add, odd_tail, polynomial, sum_and_error

# Just past where sinh and cosh overflow.
OVERFLOW = (89.5, 710.6)
# Above this, x**2 + 1 and x**2 - 1 round to x**2.
HUGE = (8192.0, 268435456.0)


def _addition_terms(size: Any) -> tuple[Any, Any, Any, Any, Any]:
    """`2**n / 4`, `2**-n / 4`, r, `sinh(r) - r` and `cosh(r) - 1`, where size = n ln(2) + r.

    They give half the result, since 2**n / 2 can overflow when the result does not.
    """
    offset = bias(size) - 2
    code, head, tail = reduce(at_most(size, choose(size, OVERFLOW)), offset)
    rising = power_of_two(code)
    falling = power_of_two(2 * offset - code) if size < 40.0 else like(size, 0.0)
    r = head + tail
    square = r * r
    series = choose(size, EXPM1)
    odd = odd_tail(r, square, series[1::2], tail)
    even = square * polynomial(square, series[::2])
    return rising, falling, head, odd, even


def sinh(x: Any) -> Any:
    size = fabs(x)
    rising, falling, r, odd, even = _addition_terms(size)
    sine, cosine = rising - falling, rising + falling
    half = mul_add(cosine, r, sine) + mul_add(cosine, odd, sine * even)
    return x if size < TINY else copysign(half + half, x)


def cosh(x: Any) -> Any:
    rising, falling, r, odd, even = _addition_terms(fabs(x))
    half = rising + mul_add(rising - falling, r + odd, mul_add(rising + falling, even, falling))
    return half + half


def tanh(x: Any) -> Any:
    size = at_most(fabs(x), 20.0)
    near = odd_tail(size, size * size, choose(x, TANH), size)
    code, excess = exp_parts(size + size, bias(x))
    scale = power_of_two(code)
    far = 1.0 - 2.0 / mul_add(scale, excess, scale + 1.0)
    return copysign(near if size < 0.625 else far, x)


def _rough_half_inverse(x: Any) -> Any:
    """`0.5 / x` within an eighth, and closer as `x` nears 1, by negating the exponent's bits."""
    return from_bits(to_bits(like(x, 0.5)) + to_bits(like(x, 1.0)) - to_bits(x))


def _area(size: Any, total: Any, error: Any) -> Any:
    """`log(total + error)`, where the sum tends to twice `size` but may have overflowed."""
    huge = size > choose(size, HUGE)
    zero = like(size, 0.0)
    area = log_of_sum(
        size if huge else total, zero if huge else error, like(size, 1.0) if huge else zero
    )
    return area if size < INF else size


def arcsinh(x: Any) -> Any:
    size = fabs(x)
    root = sqrt(mul_add(size, size, 1.0))
    # What rounding took from the root's square, which a step of Newton's method gives back.
    above = root - 1.0
    defect = mul_add(-above, above, mul_add(size, size, -2.0 * above))
    total, error = sum_and_error(root, size)
    return copysign(_area(size, total, mul_add(defect, _rough_half_inverse(root), error)), x)


def arccosh(x: Any) -> Any:
    above = x - 1.0
    root = sqrt(mul_add(above, above, above + above))
    defect = mul_add(above, above, mul_add(-root, root, above + above))
    total, error = sum_and_error(x, root)
    area = _area(x, total, mul_add(defect, _rough_half_inverse(root), error))
    return like(x, NAN) if x < 1.0 else area


def arctanh(x: Any) -> Any:
    # (1 + x) / (1 - x) = 1 + 2x + 2x**2 / (1 - x), in which only the last term is rounded.
    size = fabs(x)
    twice = size + size
    rest = twice * size / (1.0 - size)
    total = (1.0 + twice) + rest
    error = ((1.0 - total) + twice) + rest
    limit = like(x, INF) if size == 1.0 else like(x, NAN)
    area = 0.5 * log_of_sum(total, error, 0.0)
    return copysign(area if size < 1.0 else limit, x)
