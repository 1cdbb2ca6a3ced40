"""The error function's inverses, and the normal distribution."""

from typing import Any

from ..arithmetic.floats import INF, NAN, copysign, exact_product, like, sqrt
from ..intrinsics import outlined
from ..transcendental import erf, erfc
from .elementary import exp, log, log1p

_ROOT_HALF, _ROOT_PI = 0.7071067811865476, 1.772453850905516


def ndtr(x: Any) -> Any:
    return 0.5 * erfc(x * -_ROOT_HALF)


@outlined
def erfcx(x: Any) -> Any:
    if x < -27:
        return like(x, INF)
    if x < 25:
        square, error = exact_product(x, x)
        return exp(square) * (1 + error) * erfc(x)
    series = like(x, 1)
    for k in (13, 11, 9, 7, 5, 3, 1):
        series = 1 - k * series / (2 * x * x)
    return series / _ROOT_PI / x


def log_ndtr(x: Any) -> Any:
    return log(erfcx(x * -_ROOT_HALF) / 2) - x * x / 2 if x < -1 else log1p(-ndtr(-x))


@outlined
def _root(y: Any, rest: Any) -> Any:
    """Where `erf` is `y` and `erfc` is `rest`, both from 0 to 1. The smaller one is exact."""
    if not (y >= 0 and rest > 0):
        return like(y, INF if rest == 0 else NAN)
    # A guess to three digits, by a series or by Hastings's formula, which Halley's method mends.
    if y < 0.5:
        z = y * (_ROOT_PI / 2)
        x = z + z * z * z * (1 / 3 + 7 / 30 * z * z)
    else:
        t = sqrt(2 * (0.6931471805599453 - log(rest)))
        top = 2.515517 + t * (0.802853 + t * 0.010328)
        x = (t - top / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)))) * _ROOT_HALF
    for _ in range(2 if rest > 1e-9 else 3):
        step = (y - erf(x) if y < 0.5 else erfc(x) - rest) / exp(-x * x) * (_ROOT_PI / 2)
        x += step / (1 - x * step)
    return x


def erfinv(y: Any) -> Any:
    return copysign(_root(abs(y), 1 - abs(y)), y)


def erfcinv(y: Any) -> Any:
    return -copysign(_root(abs(1 - y), y if y < 1 else 2 - y), y - 1)


def ndtri(p: Any) -> Any:
    return -erfcinv(2 * p) / _ROOT_HALF
