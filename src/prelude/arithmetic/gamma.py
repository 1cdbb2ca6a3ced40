"""The gamma function by Lanczos's approximation, with the parameters that CPython uses."""

from ..intrinsics import cast, libm, outlined, primitive
from .floats import INF, NAN, PI, copysign, divide, fabs, fmod, is_finite, is_nan, is_whole

_G = 6.02468004077673
_LOG_PI = 1.1447298858494002
# The coefficients of x ** k in a rational function's numerator and denominator.
_TERMS = (
    (23531376880.410759688572007674451636754734846804940, 0.0),
    (42919803642.649098768957899047001988850926355848959, 39916800.0),
    (35711959237.355668049440185451547166705960488635843, 120543840.0),
    (17921034426.037209699919755754458931112671403265390, 150917976.0),
    (6039542586.3520280050642916443072979210699388420708, 105258076.0),
    (1439720407.3117216736632230727949123939715485786772, 45995730.0),
    (248874557.86205415651146038641322942321632125127801, 13339535.0),
    (31426415.585400194380614231628318205362874684987640, 2637558.0),
    (2876370.6289353724412254090516208496135991145378768, 357423.0),
    (186056.26539522349504029498971604569928220784236328, 32670.0),
    (8071.6720023658162106380029022722506138218516325024, 1925.0),
    (210.82427775157934587250973392071336271166969580291, 66.0),
    (2.5066282746310002701649081771338373386264310793408, 1.0),
)


def _lanczos_sum(x: float) -> float:
    above = below = 0.0
    if x < 5.0:
        for p, q in _TERMS[::-1]:
            above, below = above * x + p, below * x + q
    else:
        for p, q in _TERMS:
            above, below = divide(above, x) + p, divide(below, x) + q
    return divide(above, below)


def _sin_pi(x: float) -> float:
    """`sin(pi * x)` for a positive `x`, reduced exactly."""
    y = fmod(x, 2.0)
    quarter = cast(primitive("floor", 2.0 * y + 0.5), int) if y >= 0.25 else 0
    if quarter & 1:
        return (2 - quarter) * libm("cos", PI * (y - 0.5 * quarter))
    return libm("sin", PI * (1.0 - y if quarter == 2 else y - 0.5 * quarter))


@outlined
def gamma(x: float) -> float:
    """NaN at the poles and at minus infinity."""
    if not is_finite(x):
        return x if x > 0 else NAN
    if is_whole(x) and x <= 23.0:
        product = 1.0
        for k in range(2, cast(primitive("max", x, 0.0), int)):
            product *= k
        return product if x > 0 else NAN
    size = fabs(x)
    if size < 1e-20:
        return divide(1.0, x)
    if size > 200.0:
        return INF if x > 0 else copysign(0, -_sin_pi(size))
    shift = _G - 0.5
    y = size + shift
    error = divide(((y - size) - shift if size > shift else (y - shift) - size) * _G, y)
    # A large power is applied in two halves, since it overflows before the result does.
    halves = size >= 140.0
    power = libm("pow", y, size / 2.0 - 0.25 if halves else size - 0.5)
    again = power if halves else 1.0
    if x > 0:
        result = divide(_lanczos_sum(size), libm("exp", y))
        return (result + error * result) * power * again
    result = divide(divide(divide(-PI, _sin_pi(size)), size) * libm("exp", y), _lanczos_sum(size))
    return divide(divide(result - error * result, power), again)


@outlined
def log_gamma(x: float) -> float:
    """NaN at the poles."""
    if not is_finite(x):
        return x if is_nan(x) else INF
    if is_whole(x) and x <= 2.0:
        return 0.0 if x > 0 else NAN
    size = fabs(x)
    if size < 1e-20:
        return -libm("log", size)
    result = libm("log", _lanczos_sum(size)) - _G
    result += (size - 0.5) * (libm("log", size + _G - 0.5) - 1.0)
    if x > 0:
        return result
    return _LOG_PI - libm("log", fabs(_sin_pi(size))) - libm("log", size) - result
