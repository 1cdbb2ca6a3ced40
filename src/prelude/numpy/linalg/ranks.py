"""What singular values give: ranks, condition numbers, pseudo-inverses and least squares."""

from typing import Any

from ...arithmetic.floats import EPSILON
from ...intrinsics import LinAlgError, cast, category, describe, shape_of, static_error
from ..axes import expand_dims
from ..creation import asarray
from ..dtypes import finfo, inf, int32, real_class
from ..elementwise import isfinite, isnan, where
from ..joining import concatenate
from ..products import matmul
from ..reductions.axes import converted, delivered
from ..shapes import rank_of
from ..views import section
from .decompositions import qr, svd, svdvals
from .norms import matrix_norm
from .stacks import adjoint, double_class, inexact_class, matrices, squares
from .systems import inverses

__all__ = ["cond", "lstsq", "matrix_rank", "pinv"]


def _rounding(a: Any, cls: Any) -> Any:
    """The share of the largest singular value below which the others may be rounded zeros."""
    return max(shape_of(a)[-2:]) * finfo(cls).eps


def _are_kept(s: Any, share: Any) -> Any:
    return s > expand_dims(share, -1) * s.max(axis=-1, keepdims=True, initial=0)


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    if tol is not None and rtol is not None:
        static_error("give `tol` or `rtol`, not both")
    a = asarray(A)
    if rank_of(a) < 2:
        return int(a.any())
    s = svd(a, compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return (s > expand_dims(tol, -1)).sum(axis=-1)
    return _are_kept(s, _rounding(a, s) if rtol is None else rtol).sum(axis=-1)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = ...) -> Any:
    if rcond is not None and category(rtol) != "ellipsis":
        static_error("give `rcond` or `rtol`, not both")
    if rcond is None:
        rcond = 1e-15 if category(rtol) == "ellipsis" else rtol
    a = matrices(a)
    u, s, vh = svd(a, False, True, hermitian)
    kept = _are_kept(s, _rounding(a, s) if rcond is None else rcond)
    return matmul(adjoint(vh), expand_dims(where(kept, 1 / s, 0), -1) * adjoint(u))


def lstsq(a: Any, b: Any, rcond: Any = None) -> tuple[Any, Any, Any, Any]:
    a, b = asarray(a), asarray(b)
    if rank_of(a) != 2 or rank_of(b) not in (1, 2):
        static_error(
            f"`lstsq` takes a matrix, and a vector or a matrix, not {describe(a)} and {describe(b)}"
        )
    if rank_of(b) == 1:
        x, residuals, rank, s = lstsq(a, expand_dims(b, 1), rcond)
        return x[:, 0], residuals, rank, s
    (m, n), cls, double = shape_of(a), inexact_class(a, b), double_class(a, b)
    if len(b) != m:
        raise LinAlgError("Incompatible dimensions")
    if not isfinite(a).all():
        raise LinAlgError("SVD did not converge in Linear Least Squares")
    share = _rounding(a, double) if rcond is None else rcond if 0 < rcond < 1 else EPSILON / 2
    system = concatenate((a, b), 1, dtype=double)
    if m > 2 * shape_of(system)[1] and isfinite(b).all():
        # The triangle poses the same problem in fewer rows.
        system = qr(system, "r")
    a, b = system[:, :n], system[:, n:]
    u, s, vh = svd(a, False)
    kept = _are_kept(s, share)
    parts, rank = matmul(adjoint(u), b), kept.sum()
    x = matmul(adjoint(vh), expand_dims(where(kept, 1 / s, 0), 1) * parts)
    misses = abs(b - matmul(u, parts))
    residuals = converted((misses * misses).sum(axis=0), real_class(cls))
    return (
        converted(x, cls),
        section(residuals, 0, 0, len(residuals) if rank == n < m else 0),
        cast(rank, int32),
        converted(s, real_class(cls)),
    )


def cond(x: Any, p: Any = None) -> Any:
    a = matrices(x)
    if 0 in shape_of(a)[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    if p is None or p in (2, -2):
        s = svdvals(a)
        ratios = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    else:
        inverse = inverses(converted(squares(a), double_class(a)), False)
        ratios = matrix_norm(a, ord=p) * matrix_norm(inverse, ord=p)
    ratios = converted(asarray(ratios), real_class(inexact_class(a)))
    return delivered(where(isnan(ratios) & ~isnan(a).any(axis=(-2, -1)), inf, ratios), None)
