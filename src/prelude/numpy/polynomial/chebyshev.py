"""`numpy.polynomial.chebyshev`."""

from typing import Any

from .polyutils import series_at

__all__ = ["chebval"]


def chebval(x: Any, c: Any, tensor: bool = True) -> Any:
    """By Clenshaw's recurrence."""
    series, points = series_at(c, x, tensor)
    total = following = 0 * series[0] * points
    for coefficient in series[:0:-1]:
        total, following = coefficient + 2 * points * total - following, total
    return series[0] + points * total - following
