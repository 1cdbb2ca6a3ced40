"""QR, singular values and eigenvalues. runtime/numerics says where each routine puts its results."""

from typing import Any

from ...arithmetic.floats import NAN
from ...intrinsics import (
    LinAlgError,
    allocate,
    cast,
    category,
    dtype_of,
    is_constant,
    load,
    primitive,
    shape_of,
    static_error,
    store,
    tabulate,
    type_of,
)
from ..diagonals import eye, triu
from ..dtypes import complex64, complex128, inf, kind, real_class, result_class
from ..elementwise import isfinite, isnan, where
from ..reductions.axes import converted
from ..reductions.walks import for_each
from ..shapes import Shape
from ..views import section, subarray, transposed
from .results import EighResult, EigResult, QRResult, SVDResult
from .stacks import (
    adjoint,
    batch_of,
    block,
    double_class,
    hermitian_from,
    inexact_class,
    matrices,
    put,
    run,
    squares,
    workspace,
)

__all__ = ["eig", "eigh", "eigvals", "eigvalsh", "qr", "svd", "svdvals"]

# An element of a unit vector that is smaller may be a zero that was rounded.
_NEGLIGIBLE = 1e-6


def _stack(a: Any, shape: Shape, cls: Any) -> Any:
    """Room for a result of this shape for each matrix."""
    return allocate(batch_of(a) + shape, dtype_of(cls), False)


def _last_row(found: Any, length: int) -> Any:
    return section(subarray(found, (len(found) - 1,)), 0, 0, length)


def qr(a: Any, mode: str = "reduced") -> Any:
    if category(mode) != "str" or mode not in ("reduced", "complete", "r", "raw"):
        static_error('`mode` must be "reduced", "complete", "r" or "raw"')
    a = matrices(a)
    (m, n), cls = shape_of(a)[-2:], inexact_class(a)
    k = m if mode == "complete" else primitive("min", m, n)
    r = _stack(a, (n, m) if mode == "raw" else (k, n), cls)
    other = None if mode == "r" else _stack(a, (k,) if mode == "raw" else (m, k), cls)
    factors = workspace(m + 1, n, double_class(a))

    def visit(index: Shape) -> None:
        put(block(factors, 0, m, n), (), subarray(a, index))
        run("qr", factors)
        if mode == "raw":
            put(r, index, transposed(block(factors, 0, m, n)))
            put(other, index, _last_row(factors, k))
            return
        put(r, index, triu(block(factors, 0, k, n)))
        if mode != "r":
            q = eye(m, k, 0, double_class(a), "F")
            run("reflect", q, factors)
            put(other, index, q)

    for_each(batch_of(a), visit)
    return r if mode == "r" else (r, other) if mode == "raw" else QRResult(other, r)


def _turn(vectors: Any, j: int) -> Any:
    """The factor of modulus 1 that makes the first element of a column positive, passing over zeros.

    No rule gives LAPACK's signs. This one at least makes them the same on every machine.
    """
    for i in range(len(vectors)):
        x = load(vectors, (i, j))
        if abs(x) > _NEGLIGIBLE:
            return x.conjugate() / abs(x)
    return cast(1, type_of(vectors))


def _scale(vectors: Any, j: int, factor: Any) -> None:
    for i in range(len(vectors)):
        # Adding zero takes the sign from a zero.
        store(vectors, (i, j), load(vectors, (i, j)) * factor + 0.0)


def _decompose(routine: str, found: Any, matrix: Any, count: int, failure: str) -> Any:
    """The values that a routine finds. It is not given a matrix that is not finite."""
    values = _last_row(found, count)
    if isfinite(matrix).all():
        run(routine, found, matrix)
        if isnan(values).any():
            raise LinAlgError(failure)
    elif isnan(matrix).any() and (routine == "svd" or count > 2):
        raise LinAlgError(failure)
    else:
        found[...] = NAN
    return values


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    if not is_constant(compute_uv):
        static_error("`compute_uv` must be a constant, since it decides what `svd` returns")
    a = hermitian_from(squares(a), False) if hermitian else matrices(a)
    (m, n), cls = shape_of(a)[-2:], inexact_class(a)
    k, most = primitive("min", m, n), primitive("max", m, n)
    left, right = (m, n) if full_matrices else (k, k)
    s = _stack(a, (k,), real_class(cls))
    u, vh = (_stack(a, (m, left), cls), _stack(a, (right, n), cls)) if compute_uv else (None, None)
    shape = (m + n + 1, most if full_matrices else k) if compute_uv else (1, k)
    found = workspace(*shape, double_class(a))

    def visit(index: Shape) -> None:
        tall = _upright(converted(subarray(a, index), type_of(found)), (most, k))
        put(s, index, _decompose("svd", found, tall, k, "SVD did not converge"))
        if compute_uv:
            starts = (0, m) if m >= n else (n, 0)
            first, second = block(found, starts[0], m, left), block(found, starts[1], n, right)
            for j in range(shape[1]):
                factor = _turn(first if j < left else second, j)
                if j < left:
                    _scale(first, j, factor)
                if j < right:
                    _scale(second, j, factor)
            put(u, index, first)
            put(vh, index, adjoint(second))

    for_each(batch_of(a), visit)
    return SVDResult(u, s, vh) if compute_uv else s


def _upright(a: Any, shape: Shape) -> Any:
    """A matrix, or its adjoint if that is what has this shape."""
    is_own = len(a) == shape[0]
    return tabulate(shape, lambda at: load(a, at) if is_own else load(a, at[::-1]).conjugate())


def svdvals(x: Any, /) -> Any:
    return svd(x, compute_uv=False)


def eigh(a: Any, UPLO: str = "L") -> Any:
    return EighResult(*_eigen(_hermitian(a, UPLO), "eigh", True))


def eigvalsh(a: Any, UPLO: str = "L") -> Any:
    return _eigen(_hermitian(a, UPLO), "eigh", False)[0]


def _hermitian(a: Any, triangle: str) -> Any:
    if category(triangle) != "str" or triangle not in ("L", "U", "l", "u"):
        static_error('`UPLO` must be "L" or "U"')
    return hermitian_from(squares(a), triangle in ("U", "u"))


def eig(a: Any) -> Any:
    a = _finite(squares(a))
    values, vectors = _eigen(a, "eig", True)
    if _is_real(a, values):
        values, vectors = converted(values, inexact_class(a)), converted(vectors, inexact_class(a))
    return EigResult(values, vectors)


def eigvals(a: Any) -> Any:
    a = _finite(squares(a))
    values, _ = _eigen(a, "eig", False)
    return converted(values, inexact_class(a)) if _is_real(a, values) else values


def _finite(a: Any) -> Any:
    if not isfinite(a).all():
        raise LinAlgError("Array must not contain infs or NaNs")
    return a


def _is_real(a: Any, values: Any) -> bool:
    return kind(a) != "c" and bool((values.imag == 0).all())


def _replace_lost(vectors: Any, values: Any, j: int) -> None:
    """Far down a defective block a vector overflows, where it would repeat one further up."""
    if isnan(load(vectors, (0, j))):
        nearest = where(isnan(vectors[0]), inf, abs(values - values[j])).argmin()
        for i in range(len(vectors)):
            vectors[i, j] = vectors[i, nearest]


def _eigen(a: Any, routine: str, with_vectors: bool) -> tuple[Any, Any]:
    n, is_general = shape_of(a)[-1], routine == "eig"
    cls = result_class(inexact_class(a), complex64) if is_general else inexact_class(a)
    values = _stack(a, (n,), cls if is_general else real_class(cls))
    vectors = _stack(a, (n, n), cls) if with_vectors else None
    found = workspace(
        n + 1 if with_vectors else 1, n, complex128 if is_general else double_class(a)
    )

    def visit(index: Shape) -> None:
        matrix = converted(subarray(a, index), double_class(a))
        put(values, index, _decompose(routine, found, matrix, n, "Eigenvalues did not converge"))
        if with_vectors:
            columns = block(found, 0, n, n)
            for j in range(n):
                if is_general:
                    _replace_lost(columns, _last_row(found, n), j)
                else:
                    _scale(columns, j, _turn(columns, j))
            put(vectors, index, columns)

    for_each(batch_of(a), visit)
    return values, vectors
