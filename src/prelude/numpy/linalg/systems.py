"""What elimination gives: solutions, inverses, determinants and Cholesky's factor."""

from collections.abc import Callable
from typing import Any

from ...arithmetic.floats import NAN
from ...intrinsics import (
    LinAlgError,
    allocate,
    cast,
    dtype_of,
    fold,
    is_constant,
    load,
    shape_of,
    static_error,
    store,
    tabulate,
    type_of,
)
from ..axes import expand_dims, moveaxis
from ..broadcasting import broadcast_shapes, stretch
from ..creation import asarray
from ..diagonals import tril
from ..dtypes import float64, inf, kind, real_class
from ..elementwise import exp, log
from ..products import matmul
from ..reductions.axes import delivered
from ..reductions.walks import for_each
from ..reshaping import ravel, reshape
from ..shapes import Shape, axes_of, integer, integers, product, rank_of
from ..views import section, subarray
from .elimination import eliminate, factorise_definite
from .results import SlogdetResult
from .stacks import (
    adjoint,
    batch_of,
    double_class,
    hermitian_from,
    inexact_class,
    put,
    squares,
    workspace,
)

__all__ = [
    "cholesky",
    "det",
    "inv",
    "matrix_power",
    "slogdet",
    "solve",
    "tensorinv",
    "tensorsolve",
]

# A constant power up to this is written out, which keeps the lengths that are known.
_LOW_POWER = 4


def solve(a: Any, b: Any) -> Any:
    a, b = squares(a), asarray(b)
    if rank_of(b) == 0:
        static_error("the right-hand side of `solve` needs at least one dimension")
    if rank_of(b) == 1:
        return solve(a, expand_dims(b, 1))[..., 0]
    n, k = shape_of(b)[-2:]
    if shape_of(a)[-1] != n:
        raise ValueError(f"solve: the right-hand side has {n} rows, not {shape_of(a)[-1]}")
    batch = broadcast_shapes(batch_of(a), batch_of(b))
    # Either length may be the one that is known at build time.
    n = n if is_constant(n) else shape_of(a)[-1]
    return _solutions(stretch(a, (*batch, n, n)), stretch(b, (*batch, n, k)), True)


def inv(a: Any) -> Any:
    return inverses(squares(a), True)


def inverses(a: Any, raises: bool) -> Any:
    """Unless it `raises`, that of a singular matrix is NaN."""
    return _solutions(a, _identities(a), raises)


def _identities(a: Any) -> Any:
    return tabulate(shape_of(a), lambda index: cast(index[-2] == index[-1], type_of(a)))


def _solutions(a: Any, b: Any, raises: bool) -> Any:
    n, k = shape_of(b)[-2:]
    result = allocate(shape_of(b), dtype_of(inexact_class(a, b)), False)
    system = workspace(n, n + k, double_class(a, b))
    left, right = section(system, 1, 0, n), section(system, 1, n, k)

    def visit(index: Shape) -> None:
        put(left, (), subarray(a, index))
        put(right, (), subarray(b, index))
        eliminate(system)
        if _is_singular(system):
            if raises:
                raise LinAlgError("Singular matrix")
            right[...] = NAN
        put(result, index, right)

    for_each(batch_of(b), visit)
    return result


def _is_singular(pivots: Any) -> bool:
    return fold((len(pivots),), False, lambda found, k: found | bool(load(pivots, k + k) == 0))


def _for_each_eliminated(a: Any, read: Callable[[Shape, Any], None]) -> None:
    pivots = workspace(shape_of(a)[-1], shape_of(a)[-1], double_class(a))

    def visit(index: Shape) -> None:
        put(pivots, (), subarray(a, index))
        eliminate(pivots)
        read(index, pivots)

    for_each(batch_of(a), visit)


def det(a: Any) -> Any:
    a = squares(a)
    result = allocate(batch_of(a), dtype_of(inexact_class(a)), False)
    _for_each_eliminated(
        a, lambda at, pivots: store(result, at, cast(_det(pivots), type_of(result)))
    )
    return delivered(result, None)


def _det(pivots: Any) -> Any:
    total, is_in_range = cast(1, type_of(pivots)), True
    for k in range(len(pivots)):
        total *= load(pivots, (k, k))
        is_in_range &= bool(1e-300 < abs(total) < 1e300)
    if is_in_range:
        return total
    sign, logarithm = _slogdet(pivots)
    return sign * exp(logarithm)


def slogdet(a: Any) -> Any:
    a = squares(a)
    cls = inexact_class(a)
    signs = allocate(batch_of(a), dtype_of(cls), False)
    logarithms = allocate(batch_of(a), dtype_of(real_class(cls)), False)

    def read(index: Shape, pivots: Any) -> None:
        signs[index], logarithms[index] = _slogdet(pivots)

    _for_each_eliminated(a, read)
    return SlogdetResult(delivered(signs, None), delivered(logarithms, None))


def _slogdet(pivots: Any) -> tuple[Any, Any]:
    sign, logarithm = cast(1, type_of(pivots)), cast(0, float64)
    for k in range(len(pivots)):
        x = load(pivots, (k, k))
        if x == 0:
            return cast(0, type_of(pivots)), cast(-inf, float64)
        sign = sign * (x / abs(x)) if kind(x) == "c" else -sign if x < 0 else sign
        logarithm += log(abs(x))
    return sign, logarithm


def cholesky(a: Any, /, *, upper: bool = False) -> Any:
    a = squares(a)
    result = allocate(shape_of(a), dtype_of(inexact_class(a)), False)
    factor = workspace(shape_of(a)[-1], shape_of(a)[-1], double_class(a))

    def visit(index: Shape) -> None:
        put(factor, (), hermitian_from(subarray(a, index), upper))
        if not factorise_definite(factor):
            raise LinAlgError("Matrix is not positive definite")
        put(result, index, adjoint(tril(factor)) if upper else tril(factor))

    for_each(batch_of(a), visit)
    return result


def matrix_power(a: Any, n: int) -> Any:
    a, n = squares(a), integer(n)
    if n == 0:
        return _identities(a)
    if n < 0 and kind(a) not in "fc" and not is_constant(n):
        raise ValueError("a matrix of integers has negative powers only if they are constants")
    return _power(inv(a) if (kind(a) in "fc" or is_constant(n)) and n < 0 else a, abs(n))


def _power(a: Any, n: int) -> Any:
    if is_constant(n) and n <= _LOW_POWER:
        return (
            a if n == 1 else matmul(_power(a, n - 1), a) if n % 2 else _power(matmul(a, a), n // 2)
        )
    result, is_started = a, False
    while True:
        if n & 1:
            result, is_started = matmul(result, a) if is_started else a, True
        n >>= 1
        if n == 0:
            return result
        a = matmul(a, a)


def tensorsolve(a: Any, b: Any, axes: Any = None) -> Any:
    a, b = asarray(a), asarray(b)
    if axes is not None:
        a = moveaxis(a, axes, axes_of(a)[rank_of(a) - len(integers(axes)) :])
    shape = shape_of(a)[rank_of(b) :]
    return reshape(solve(_unfolded(a, rank_of(b)), ravel(b)), shape)


def tensorinv(a: Any, ind: int = 2) -> Any:
    a = asarray(a)
    if not is_constant(ind) or ind <= 0:
        static_error("`ind` must be a positive constant")
    return reshape(inv(_unfolded(a, ind)), shape_of(a)[ind:] + shape_of(a)[:ind])


def _unfolded(a: Any, row_axes: int) -> Any:
    return reshape(a, (product(shape_of(a)[:row_axes]), product(shape_of(a)[row_axes:])))
