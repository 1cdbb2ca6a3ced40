"""The arithmetic of counts that samplers share, rounded as in NumPy."""

from typing import Any

from ..intrinsics import cast, outlined, primitive
from ..numpy.dtypes import float64, int64
from ..special.elementary import floor, log
from ..special.gammas import HALF_LOG_TAU, stirling_series


def whole(x: Any) -> Any:
    """The floor as an int64. Where there is none, the least int64, as on x86-64."""
    return cast(floor(x) if abs(x) < 2.0**63 else -(2.0**63), int64)


@outlined
def log_factorial(n: Any) -> Any:
    if n <= 1:
        return cast(0, float64)
    steps = primitive("max", 6 - cast(n, int), 0)
    x = cast(n, float64) + 1.0 + steps
    result = stirling_series(x) + HALF_LOG_TAU + (x - 0.5) * log(x) - x
    for _ in range(steps):
        x -= 1.0
        result -= log(x)
    return result
