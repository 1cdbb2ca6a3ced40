"""The gamma function's family."""

from typing import Any

from ..arithmetic.floats import EPSILON, INF, NAN, PI, copysign, is_finite, is_nan, like, sqrt
from ..intrinsics import libm, outlined, primitive
from .elementary import exp, floor, log, log1p, power

HALF_LOG_TAU = 0.9189385332046727
# Of Stirling's series, in powers of 1 / x ** 2.
_STIRLING = (
    8.333333333333333e-02, -2.777777777777778e-03, 7.936507936507937e-04, -5.952380952380952e-04,
    8.417508417508418e-04, -1.917526917526918e-03, 6.410256410256410e-03, -2.955065359477124e-02,
    1.796443723688307e-01, -1.39243221690590e00,
)  # fmt: skip
# From here on that series is exact to rounding.
_LARGE = 10.0
_TINY = 1e-300


def stirling_series(x: Any) -> Any:
    """What `log_gamma(x)` has beyond `(x - 1 / 2) * log(x) - x + HALF_LOG_TAU`."""
    series, square = _STIRLING[-1], (1.0 / x) * (1.0 / x)
    for coefficient in _STIRLING[-2::-1]:
        series = series * square + coefficient
    return series / x


def gamma(x: Any) -> Any:
    return libm("tgamma", x)


def log_gamma(x: Any) -> Any:
    return libm("lgamma", x) if is_finite(x) else x


def _is_pole(x: Any) -> Any:
    return x <= 0 and x == floor(x)


def gamma_sign(x: Any) -> Any:
    if is_nan(x) or (x < 0 and _is_pole(x)):
        return like(x, NAN)
    return copysign(like(x, 1), x if x >= 0 or floor(x) % 2 else -x)


@outlined
def digamma(x: Any) -> Any:
    if _is_pole(x):
        return -1 / x if x == 0 else like(x, NAN)
    total = like(x, 0)
    if x < 0:
        total, x = -PI / libm("tan", PI * (x - primitive("rint", x))), 1 - x
    while x < _LARGE:
        total, x = total - 1 / x, x + 1
    series = like(x, 0)
    for k, coefficient in tuple(enumerate(_STIRLING))[::-1]:
        series = (series + (2 * k + 1) * coefficient) / (x * x)
    return total + (log(x) - 0.5 / x - series)


@outlined
def log_beta(a: Any, b: Any) -> Any:
    small, large = (a, b) if a < b else (b, a)
    if _is_pole(a) or _is_pole(b):
        return log(abs(beta(a, b)))
    if not min(large, a + b) >= _LARGE:
        return log_gamma(a) + log_gamma(b) - log_gamma(a + b)
    # The large terms of the two greater logarithms cancel, and are left out.
    rest = stirling_series(large) - stirling_series(a + b) - (large - 0.5) * log1p(small / large)
    return log_gamma(small) + small * (1 - log(a + b)) + rest if large < INF else -small * large


@outlined
def beta(a: Any, b: Any) -> Any:
    small, large = (a, b) if a < b else (b, a)
    if _is_pole(a) or _is_pole(b):
        # A pole in the denominator may cancel it.
        other = b if _is_pole(a) else a
        if other == floor(other) and a + b < 1:
            return (1 - 2 * (other % 2)) * beta(1 - a - b, other)
        return like(a, INF)
    if _is_pole(a + b):
        return like(a, 0)
    if abs(a) + abs(b) < 171:
        return gamma(large) / gamma(a + b) * gamma(small)
    return gamma_sign(a) * gamma_sign(b) * gamma_sign(a + b) * exp(log_beta(a, b))


@outlined
def combinations(n: Any, k: Any) -> Any:
    if not 0 <= k <= n:
        return like(n, 0)
    fewer = min(k, n - k) if n == floor(n) else k
    if fewer != floor(fewer) or fewer >= 20:
        return 1 / (n + 1) / beta(1 + n - k, 1 + k)
    count = like(n, 1)
    for j in range(1, int(fewer) + 1):
        count = count * (n - fewer + j) / j
    return count


def _gamma_density(a: Any, x: Any) -> Any:
    """`x ** a * exp(-x) / gamma(a)`."""
    if a < _LARGE:
        return power(x, a) * exp(-x) / gamma(a) if x < 700 else exp(a * log(x) - x - log_gamma(a))
    excess = (x - a) / a
    logarithm = log1p(excess) if excess > -0.5 else log(x / a)
    return sqrt(a) * exp(a * (logarithm - excess) - stirling_series(a) - HALF_LOG_TAU)


def _continued_fraction(first: Any, term: Any) -> Any:
    """`1 / (first + p1 / (q1 + p2 / (q2 + ...)))` for `p, q = term(k)`, by Lentz's method."""
    value = above = first if first != 0 else like(first, _TINY)
    below, k = like(first, 0), 1
    while True:
        p, q = term(k)
        above, below = q + p / above or like(p, _TINY), 1 / (q + p * below or like(p, _TINY))
        value, k = value * (above * below), k + 1
        if not abs(above * below - 1) > EPSILON:
            return 1 / value


@outlined
def incomplete_gamma(a: Any, x: Any) -> tuple[Any, Any]:
    """The shares of the integral that lie below and above `x`."""
    if not (a >= 0 and x >= 0) or a == x == 0 or a == x == INF:
        return like(x, NAN), like(x, NAN)
    if a == 0 or x == INF or a == INF or x == 0:
        return like(x, x > a), like(x, x < a)
    if x > a + 1:
        fraction = _continued_fraction(x + 1 - a, lambda k: (k * (a - k), x + 1 - a + 2 * k))
        upper = _gamma_density(a, x) * fraction
        return 1 - upper, upper
    term, total, divisor = 1 / a, 1 / a, a + 1
    while term > total * (EPSILON / 4):
        term, divisor = term * (x / divisor), divisor + 1
        total += term
    lower = _gamma_density(a, x) * total
    return lower, 1 - lower
