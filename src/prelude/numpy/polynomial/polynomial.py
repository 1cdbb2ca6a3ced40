"""`numpy.polynomial.polynomial`."""

from typing import Any

from ...intrinsics import shape_of
from .. import polynomials
from ..axes import atleast_1d, moveaxis
from ..creation import asarray, empty
from ..shapes import integer
from ..signals import convolve
from .polyutils import as_series, coefficients_of, series_at, trimseq

__all__ = ["polyadd", "polyder", "polydiv", "polyint", "polymul", "polysub", "polyval"]


def polyadd(c1: Any, c2: Any) -> Any:
    p, q = as_series((c1, c2))
    return trimseq(polynomials.polyadd(p[::-1], q[::-1])[::-1])


def polysub(c1: Any, c2: Any) -> Any:
    p, q = as_series((c1, c2))
    return polyadd(p, -q)


def polymul(c1: Any, c2: Any) -> Any:
    p, q = as_series((c1, c2))
    return trimseq(convolve(p, q))


def polydiv(c1: Any, c2: Any) -> tuple[Any, Any]:
    rest, divisor = as_series((c1, c2))
    leading, degree = divisor[-1], len(divisor) - 1
    if leading == 0:
        raise ZeroDivisionError
    if len(rest) <= degree:
        return rest[:1] * 0, rest
    if degree == 0:
        return rest / leading, rest[:1] * 0
    for top in range(len(rest) - 1, degree - 1, -1):
        rest[top - degree : top] -= divisor[:-1] / leading * rest[top]
    return rest[degree:] / leading, trimseq(rest[:degree])


def _order(m: int) -> int:
    if integer(m) < 0:
        raise ValueError("The order must be non-negative")
    return integer(m)


def polyval(x: Any, c: Any, tensor: bool = True) -> Any:
    series, points = series_at(c, x, tensor)
    total = series[-1] + points * 0
    for coefficient in series[-2::-1]:
        total = coefficient + total * points
    return total


def polyder(c: Any, m: int = 1, scl: Any = 1, axis: int = 0) -> Any:
    series = moveaxis(coefficients_of(c), axis, 0)
    if _order(m) >= max(len(series), 1):
        return moveaxis(series[:1] * 0, 0, axis)
    for _ in range(_order(m)):
        series = series[1:]
        series *= scl
        for power in range(len(series)):
            series[power] *= power + 1
    return moveaxis(series, 0, axis)


def polyint(c: Any, m: int = 1, k: Any = (), lbnd: Any = 0, scl: Any = 1, axis: int = 0) -> Any:
    series, constants = moveaxis(coefficients_of(c), axis, 0), atleast_1d(k)
    if len(constants) > _order(m):
        raise ValueError("Too many integration constants")
    for order in range(_order(m)):
        series *= scl
        if len(series) != 1 or asarray(series[0] != 0).any():
            integral = empty((len(series) + 1, *shape_of(series)[1:]), series.dtype)
            integral[0] = series[0] * 0
            for power in range(len(series)):
                integral[power + 1] = series[power] / (power + 1)
            series = integral
        series[0] += (constants[order] if order < len(constants) else 0) - polyval(lbnd, series)
    return moveaxis(series, 0, axis)
