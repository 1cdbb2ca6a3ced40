"""Polynomials as vectors of coefficients, with the highest power first."""

from typing import Any

from ..intrinsics import allocate, assign, cast, dtype_of, fold, load, shape_of
from .axes import atleast_1d
from .creation import array, zeros
from .dtypes import result_class
from .elementwise import multiply
from .elementwise.driver import map_elements, strong_operand
from .joining import append
from .padding import pad
from .ranges import arange
from .reductions import cumprod
from .searching import vector
from .shapes import Shape, checked_shape, integer
from .signals import convolve
from .splitting import trim_zeros

__all__ = ["polyadd", "polyder", "polydiv", "polyint", "polymul", "polysub", "polyval", "vander"]


def _aligned(a1: Any, a2: Any) -> tuple[Any, Any]:
    p, q = vector(atleast_1d(a1), "a1"), vector(atleast_1d(a2), "a2")
    return pad(p, (max(len(q) - len(p), 0), 0)), pad(q, (max(len(p) - len(q), 0), 0))


def polyadd(a1: Any, a2: Any) -> Any:
    p, q = _aligned(a1, a2)
    return p + q


def polysub(a1: Any, a2: Any) -> Any:
    p, q = _aligned(a1, a2)
    return p - q


def trimmed(p: Any) -> Any:
    rest = trim_zeros(atleast_1d(p), "f")
    return rest if len(rest) else zeros(1, dtype_of(rest))


def polymul(a1: Any, a2: Any) -> Any:
    return convolve(trimmed(a1), trimmed(a2))


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    dividend, divisor = vector(atleast_1d(u), "u") + 0.0, vector(atleast_1d(v), "v") + 0.0
    cls, scale = result_class(dividend[0], divisor[0]), 1.0 / divisor[0]
    steps = len(dividend) - len(divisor) + 1
    quotient, rest = zeros(max(steps, 1), cls), array(dividend, cls)
    for k in range(steps):
        quotient[k] = scale * rest[k]
        rest[k : k + len(divisor)] -= quotient[k] * divisor
    while len(rest) > 1 and abs(rest[0]) <= 1e-8:
        rest = rest[1:]
    return quotient, rest


def polyder(p: Any, m: int = 1) -> Any:
    if integer(m) < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    result = vector(p, "p")
    for _ in range(integer(m)):
        result = result[:-1] * arange(len(result) - 1, 0, -1)
    return result


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    if integer(m) < 0:
        raise ValueError("Order of integral must be positive (see polyder)")
    result, constants = vector(p, "p"), atleast_1d(0.0 if k is None else k)
    if len(constants) != 1 and len(constants) < integer(m):
        raise ValueError("k must be a scalar or a rank-1 array of length 1 or >m.")
    for order in range(integer(m)):
        result = append(result / arange(len(result), 0, -1), constants[order % len(constants)])
    return result


def polyval(p: Any, x: Any) -> Any:
    coefficients, points = vector(p, "p"), strong_operand(x)
    cls = result_class(coefficients, points)

    def horner(point: Any) -> Any:
        def step(total: Any, k: Shape) -> Any:
            return multiply(total, point) + load(coefficients, k)

        return fold(shape_of(coefficients), cast(0, cls), step)

    return map_elements(horner, points)


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Any:
    points = vector(x, "x")
    dtype = dtype_of(result_class(points, dtype_of(int)))
    shape = checked_shape((len(points), len(points) if N is None else N), dtype)
    result = allocate(shape, dtype, False)
    powers = result if increasing else result[:, ::-1]
    powers[:, :1] = 1
    powers[:, 1:] = points[:, None]
    assign(powers[:, 1:], cumprod(powers[:, 1:], 1))
    return result
