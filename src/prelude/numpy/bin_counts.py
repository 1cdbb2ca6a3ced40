"""The rules of thumb for how many bins a histogram should have. Each gives a width."""

from typing import Any

from .. import math
from ..intrinsics import static_error
from .dtypes import float64, kind, uint64
from .quantiles import percentile

_RULES = ("auto", "doane", "fd", "rice", "scott", "sqrt", "sturges")


def estimated_count(rule: str, values: Any, first: Any, last: Any) -> int:
    if rule not in _RULES:
        static_error(f"the estimator '{rule}' is not supported", f"the estimators are {_RULES}")
    x = values[(values >= first) & (values <= last)]
    width = _width(rule, x) if len(x) > 0 else 0.0
    if width == 0:
        return 1
    return math.ceil((last - first) / (max(width, 1.0) if kind(x) != "f" else width))


def _width(rule: str, x: Any) -> Any:
    n = len(x)
    span = x.max() - x.min() if kind(x) == "f" else uint64(x.max()) - uint64(x.min())
    if rule == "sqrt":
        return span / float64(math.sqrt(n))
    if rule == "sturges":
        return span / float64(math.log2(n) + 1.0)
    if rule == "rice":
        return span / (2.0 * n ** (1.0 / 3))
    if rule == "scott":
        return (24.0 * math.sqrt(math.pi) / n) ** (1.0 / 3) * x.std()
    if rule == "fd":
        upper, lower = percentile(x, (75, 25))
        return 2.0 * (upper - lower) * n ** (-1.0 / 3)
    if rule == "auto":
        return min(max(_width("fd", x), _width("sqrt", x) / 2), _width("sturges", x))
    if n <= 2 or not x.std() > 0:
        return float64(0)
    skewness = (((x - x.mean()) / x.std()) ** 3).mean()
    error = float64(math.sqrt(6.0 * (n - 2) / ((n + 1.0) * (n + 3))))
    return span / float64(1.0 + math.log2(n) + math.log2(1.0 + abs(skewness) / error))
