"""The real functions that samplers use, on NumPy's floats. None raises."""

from typing import Any

from ..arithmetic.floats import c_name
from ..intrinsics import cast, libm, outlined, primitive
from ..numpy.dtypes import float64, int64

HALF_LOG_TAU = 0.9189385332046727
# Of Stirling's series, in powers of 1 / x ** 2.
_STIRLING = (
    8.333333333333333e-02, -2.777777777777778e-03, 7.936507936507937e-04, -5.952380952380952e-04,
    8.417508417508418e-04, -1.917526917526918e-03, 6.410256410256410e-03, -2.955065359477124e-02,
    1.796443723688307e-01, -1.39243221690590e00,
)  # fmt: skip


def exp(x: Any) -> Any:
    return libm(c_name("exp", x), x)


def expm1(x: Any) -> Any:
    return libm(c_name("expm1", x), x)


def log(x: Any) -> Any:
    return libm(c_name("log", x), x)


def log1p(x: Any) -> Any:
    return libm(c_name("log1p", x), x)


def power(x: Any, y: Any) -> Any:
    return libm(c_name("pow", x), x, y)


def floor(x: Any) -> Any:
    return primitive("floor", x)


def whole(x: Any) -> Any:
    """The floor as an int64. Where there is none, the least int64, as on x86-64."""
    return cast(floor(x) if abs(x) < 2.0**63 else -(2.0**63), int64)


@outlined
def log_factorial(n: Any) -> Any:
    if n <= 1:
        return cast(0, float64)
    steps = primitive("max", 6 - cast(n, int), 0)
    x = cast(n, float64) + 1.0 + steps
    series, square = _STIRLING[-1], (1.0 / x) * (1.0 / x)
    for coefficient in _STIRLING[-2::-1]:
        series = series * square + coefficient
    result = series / x + HALF_LOG_TAU + (x - 0.5) * log(x) - x
    for _ in range(steps):
        x -= 1.0
        result -= log(x)
    return result
