"""Samplers of real numbers."""

from typing import Any

from ..arithmetic.floats import NAN, PI, fmod, is_nan, like, sqrt
from ..intrinsics import cast, libm, outlined, type_of
from ..numpy.dtypes import float64
from ..special.elementary import exp, expm1, log, log1p
from ..special.elementary import power as raised
from . import discrete, mersenne, ziggurats
from .streams import is_legacy, uniform


def standard_exponential(stream: Any, cls: Any = float64) -> Any:
    return -log(1.0 - uniform(stream)) if is_legacy(stream) else ziggurats.exponential(stream, cls)


def standard_normal(stream: Any, cls: Any = float64) -> Any:
    if not is_legacy(stream):
        return ziggurats.normal(stream, cls)
    if mersenne.has_spare(stream.words):
        return mersenne.take_spare(stream.words)
    return _polar(stream)


@outlined
def _polar(stream: Any) -> Any:
    """Marsaglia's method, which makes two deviates."""
    while True:
        x, y = 2.0 * uniform(stream) - 1.0, 2.0 * uniform(stream) - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            factor = sqrt(-2.0 * log(square) / square)
            mersenne.keep_spare(stream.words, factor * x)
            return factor * y


def normal(stream: Any, loc: Any, scale: Any) -> Any:
    return loc + scale * standard_normal(stream)


@outlined
def standard_gamma(stream: Any, shape: Any) -> Any:
    if shape == 0.0:
        return like(shape, 0)
    if shape == 1.0:
        return standard_exponential(stream, type_of(shape))
    return _steep_gamma(stream, shape) if shape < 1.0 else _humped_gamma(stream, shape)


def _steep_gamma(stream: Any, shape: Any) -> Any:
    while True:
        u, allowance = uniform(stream, type_of(shape)), standard_exponential(stream, type_of(shape))
        if u > 1.0 - shape:
            excess = -log((1.0 - u) / shape)
            u, allowance = 1.0 - shape + shape * excess, allowance + excess
        x = raised(u, 1.0 / shape)
        if x <= allowance:
            return x


def _humped_gamma(stream: Any, shape: Any) -> Any:
    """The method of Marsaglia and Tsang: the cube of a shifted normal deviate."""
    centre = shape - 1.0 / 3.0
    spread = 1.0 / sqrt(9.0 * centre)
    while True:
        z = standard_normal(stream, type_of(shape))
        root = 1.0 + spread * z
        if root <= 0.0:
            continue
        cube, u = root * root * root, uniform(stream, type_of(shape))
        is_squeezed = u < 1.0 - 0.0331 * (z * z) * (z * z)
        if is_squeezed or log(u) < 0.5 * z * z + centre * (1.0 - cube + log(cube)):
            return centre * cube


@outlined
def beta(stream: Any, a: Any, b: Any) -> Any:
    if not (a <= 1.0 and b <= 1.0):
        x = standard_gamma(stream, a)
        return x / (x + standard_gamma(stream, b))
    if not is_legacy(stream) and a < 3e-103 and b < 3e-103:
        return cast((a + b) * uniform(stream) < a, float64)
    while True:  # Jöhnk's method
        u, v = uniform(stream), uniform(stream)
        x, y = raised(u, 1.0 / a), raised(v, 1.0 / b)
        if x + y <= 1.0 and u + v > 0.0:
            is_visible = x + y > 0.0 if is_legacy(stream) else x > 0.0 and y > 0.0
            return x / (x + y) if is_visible else _share(stream, log(u) / a, log(v) / b)


def _share(stream: Any, x: Any, y: Any) -> Any:
    """`exp(x) / (exp(x) + exp(y))`, where those underflow."""
    if is_legacy(stream):
        top = x if x > y else y
        return exp(x - top - log(exp(x - top) + exp(y - top)))
    return exp(-log1p(exp(y - x))) if x > y else exp(x - y - log1p(exp(x - y)))


def chisquare(stream: Any, df: Any) -> Any:
    return 2.0 * standard_gamma(stream, df / 2.0)


def noncentral_chisquare(stream: Any, df: Any, nonc: Any) -> Any:
    if is_nan(nonc) and not is_legacy(stream):
        return nonc
    if nonc == 0:
        return chisquare(stream, df)
    if df > 1:
        central, z = chisquare(stream, df - 1), standard_normal(stream) + sqrt(nonc)
        return central + z * z
    x = chisquare(stream, df + 2 * discrete.poisson(stream, nonc / 2.0))
    return nonc if is_nan(nonc) else x


def f(stream: Any, dfnum: Any, dfden: Any) -> Any:
    return chisquare(stream, dfnum) * dfden / (chisquare(stream, dfden) * dfnum)


def noncentral_f(stream: Any, dfnum: Any, dfden: Any, nonc: Any) -> Any:
    return noncentral_chisquare(stream, dfnum, nonc) * dfden / (chisquare(stream, dfden) * dfnum)


def standard_cauchy(stream: Any) -> Any:
    return standard_normal(stream) / standard_normal(stream)


def standard_t(stream: Any, df: Any) -> Any:
    return sqrt(df / 2) * standard_normal(stream) / sqrt(standard_gamma(stream, df / 2))


def pareto(stream: Any, a: Any) -> Any:
    x = standard_exponential(stream) / a
    return exp(x) - 1 if is_legacy(stream) else expm1(x)


def weibull(stream: Any, a: Any) -> Any:
    return like(a, 0) if a == 0.0 else raised(standard_exponential(stream), 1.0 / a)


def power(stream: Any, a: Any) -> Any:
    x = -standard_exponential(stream)
    return raised(1 - exp(x) if is_legacy(stream) else -expm1(x), 1.0 / a)


def _positive(stream: Any) -> Any:
    while True:
        u = uniform(stream)
        if u > 0.0:
            return u


def laplace(stream: Any, loc: Any, scale: Any) -> Any:
    u = _positive(stream)
    return loc - scale * log(2.0 - u - u) if u >= 0.5 else loc + scale * log(u + u)


def gumbel(stream: Any, loc: Any, scale: Any) -> Any:
    return loc - scale * log(-log(1.0 - _positive(stream)))


def logistic(stream: Any, loc: Any, scale: Any) -> Any:
    u = _positive(stream)
    return loc + scale * log(u / (1.0 - u))


def lognormal(stream: Any, mean: Any, sigma: Any) -> Any:
    return exp(normal(stream, mean, sigma))


def rayleigh(stream: Any, scale: Any) -> Any:
    x = -log1p(-uniform(stream)) if is_legacy(stream) else standard_exponential(stream)
    return scale * sqrt(2.0 * x)


def wald(stream: Any, mean: Any, scale: Any) -> Any:
    """One of two roots, as Michael, Schucany and Haas choose it."""
    z = standard_normal(stream)
    y = mean * z * z
    if is_legacy(stream):
        root = mean + mean / (2 * scale) * (y - sqrt(4 * scale * y + y * y))
    else:
        root = mean * (1 - 2 / (1 + sqrt(1 + 4 * scale / y)))
    return root if uniform(stream) <= mean / (mean + root) else mean * mean / root


def triangular(stream: Any, left: Any, mode: Any, right: Any) -> Any:
    u, base = uniform(stream), right - left
    if u <= (mode - left) / base:
        return left + sqrt(u * ((mode - left) * base))
    return right - sqrt((1.0 - u) * ((right - mode) * base))


@outlined
def vonmises(stream: Any, mu: Any, kappa: Any) -> Any:
    if is_nan(kappa):
        return like(kappa, NAN)
    if kappa < 1e-8:
        return PI * (2 * uniform(stream) - 1)
    if kappa > 1e6 and not is_legacy(stream):
        x = normal(stream, mu, sqrt(1.0 / kappa))
        return x + 2 * PI if x < -PI else x - 2 * PI if x > PI else x
    size = libm("acos", _von_mises_cosine(stream, kappa))
    angle = (-size if uniform(stream) < 0.5 else size) + mu
    wrapped = fmod(abs(angle) + PI, like(angle, 2 * PI)) - PI
    return -wrapped if angle < 0 else wrapped


def _von_mises_cosine(stream: Any, kappa: Any) -> Any:
    """The method of Best and Fisher."""
    tau = 1 + sqrt(1 + 4 * kappa * kappa)
    rho = (tau - sqrt(2 * tau)) / (2 * kappa)
    r = 1.0 / kappa + kappa if kappa < 1e-5 else (1 + rho * rho) / (2 * rho)
    while True:
        z = libm("cos", PI * uniform(stream))
        cosine = (1 + r * z) / (r + z)
        c, u = kappa * (r - cosine), uniform(stream)
        if c * (2 - c) - u >= 0 or log(c / u) + 1 - c >= 0:
            return cosine
