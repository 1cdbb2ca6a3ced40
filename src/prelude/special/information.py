"""Logarithms of odds and of likelihoods. They take float32 too, and vectorise."""

from typing import Any

from ..arithmetic.floats import INF, NAN, SMALLEST_NORMAL, is_nan, like
from ..transcendental import exp, expm1, log, log1p


def logit(p: Any) -> Any:
    """Near a half, the odds are better known by their distance from 1."""
    return log1p((2 * p - 1) / (1 - p)) if p > 0.3 else log(p / (1 - p))


def log_expit(x: Any) -> Any:
    rest = log1p(exp(-abs(x)))
    return x - rest if x < 0 else -rest


def exprel(x: Any) -> Any:
    return like(x, 1) if x == 0 else x if x == INF else expm1(x) / x


def xlogy(x: Any, y: Any) -> Any:
    return like(x, 0) if x == 0 and not is_nan(y) else x * log(y)


def xlog1py(x: Any, y: Any) -> Any:
    return like(x, 0) if x == 0 and not is_nan(y) else x * log1p(y)


def entr(x: Any) -> Any:
    return like(x, -INF) if x < 0 else xlogy(-x, x)


def rel_entr(x: Any, y: Any) -> Any:
    if not (x > 0 and y > 0):
        return like(x, NAN if is_nan(x) or is_nan(y) else 0.0 if x == 0 <= y else INF)
    ratio = x / y
    if 0.5 < ratio < 2:
        return x * log1p((x - y) / y)
    return x * (log(ratio) if SMALLEST_NORMAL < ratio < INF else log(x) - log(y))
