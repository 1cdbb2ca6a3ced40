"""The modified Bessel functions of the first kind, of orders 0 and 1."""

from typing import Any

from ..arithmetic.floats import EPSILON, PI, copysign, like, sqrt
from ..intrinsics import outlined
from .elementary import exp

# From here on the asymptotic series has terms as small as rounding.
_FAR = 20.0


@outlined
def _series(order: int, size: Any) -> Any:
    """The function, which from `_FAR` on is divided by `exp(size)`."""
    term = total = like(size, 1)
    k = 1
    while abs(term) > total * (EPSILON / 4):
        if size < _FAR:
            term *= size * size / (4 * k * (k + order))
        else:
            term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * size)
        total, k = total + term, k + 1
    return total * (size / 2 if order else 1.0) if size < _FAR else total / sqrt(2 * PI * size)


def _grown(order: int, size: Any) -> Any:
    return _series(order, size) * (1.0 if size < _FAR else exp(size))


def _scaled(order: int, size: Any) -> Any:
    return _series(order, size) * (exp(-size) if size < _FAR else 1.0)


def i0(x: Any) -> Any:
    return _grown(0, abs(x))


def i0e(x: Any) -> Any:
    return _scaled(0, abs(x))


def i1(x: Any) -> Any:
    return copysign(_grown(1, abs(x)), x)


def i1e(x: Any) -> Any:
    return copysign(_scaled(1, abs(x)), x)
