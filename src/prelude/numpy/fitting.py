"""The functions of polynomials that rest on linear algebra. The highest power comes first."""

from typing import Any

from ..intrinsics import cast, class_of, immutable, is_constant, shape_of, static_error
from .axes import atleast_1d, expand_dims
from .creation import asarray, zeros
from .diagonals import eye
from .dtypes import finfo, kind
from .elementwise import sqrt
from .joining import concatenate
from .linalg import eigvals, inv, lstsq
from .linalg.stacks import inexact_class
from .masks import flatnonzero
from .polynomials import polyadd, polyder, polyint, polymul, polysub, polyval, trimmed, vander
from .products import dot, outer
from .reductions.axes import converted
from .searching import vector
from .shapes import is_scalar, rank_of
from .sorting import sort

__all__ = ["poly", "poly1d", "polyfit", "roots"]


def polyfit(
    x: Any, y: Any, deg: int, rcond: Any = None, full: bool = False, w: Any = None, cov: Any = False
) -> Any:
    if not (is_constant(full) and is_constant(cov)):
        static_error("`full` and `cov` must be constants, since they decide what `polyfit` returns")
    x, y, terms = vector(x, "x") + 0.0, asarray(y) + 0.0, int(deg) + 1
    if deg < 0:
        raise ValueError("expected deg >= 0")
    if len(x) == 0 or len(x) != len(y):
        raise TypeError("expected x and y to have the same length, which is not 0")
    powers = vander(x, terms)
    if w is not None:
        weights = vector(w, "w")
        if len(weights) != len(y):
            raise TypeError("expected w and y to have the same length")
        powers *= expand_dims(weights, 1)
        y = converted((y.T * weights).T, y.dtype.type)
    if rcond is None:
        rcond = len(x) * finfo(x.dtype).eps
    # Columns of one length make the problem better conditioned.
    lengths = sqrt((powers * powers).sum(axis=0))
    powers /= lengths
    scaled, residuals, rank, s = lstsq(powers, y, rcond)
    coefficients = (scaled.T / lengths).T
    if full:
        return coefficients, residuals, rank, s, rcond
    if not cov:
        return coefficients
    spread = inv(dot(powers.T, powers)) / outer(lengths, lengths)
    spread = spread if rank_of(y) == 1 else expand_dims(spread, 2)
    if cov == "unscaled":
        return coefficients, spread
    if len(x) <= terms:
        raise ValueError(
            "the number of data points must exceed order to scale the covariance matrix"
        )
    return coefficients, spread * (residuals / (len(x) - terms))


def roots(p: Any) -> Any:
    """The eigenvalues of the companion matrix, and then any roots at zero."""
    p = vector(atleast_1d(p), "p")
    present = flatnonzero(p)
    first, last = (int(present[0]), int(present[-1])) if len(present) else (len(p) - 1,) * 2
    companion = eye(last - first, None, -1, inexact_class(p))
    if last > first:
        p = converted(p, inexact_class(p))
        companion[0] = -p[first + 1 : last + 1] / p[first]
    found = eigvals(companion)
    return concatenate((found, zeros(len(p) - 1 - last, found.dtype)))


def poly(seq_of_zeros: Any) -> Any:
    given = atleast_1d(seq_of_zeros)
    if rank_of(given) > 2:
        static_error("`poly` takes roots, or one square matrix")
    if len(given) == 0 or len(given) != shape_of(given)[-1]:
        raise ValueError("input must be a non-empty vector or square matrix")
    return _expanded(eigvals(given) if rank_of(given) == 2 else given)


def _expanded(roots: Any) -> Any:
    coefficients = zeros(len(roots) + 1, inexact_class(roots))
    coefficients[0] = 1
    for k in range(len(roots)):
        for i in range(k + 1, 0, -1):
            coefficients[i] -= cast(roots[k], inexact_class(roots)) * coefficients[i - 1]
    if kind(roots) == "c" and (sort(roots) == sort(roots.conj())).all():
        return coefficients.real.copy()
    return coefficients


class poly1d:
    """It has no `__array__`, since NumPy's functions would then give an array in its place."""

    coeffs: Any

    def __new__(cls, c_or_r: Any, r: bool = False) -> Any:
        given = c_or_r.coeffs if class_of(c_or_r) is poly1d else c_or_r
        coeffs = trimmed(vector(atleast_1d(poly(given) if r else given), "c_or_r"))
        return immutable(cls, ("coeffs", "coef", "c", "coefficients"), (coeffs,) * 4)

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    @property
    def order(self) -> int:
        return len(self.coeffs) - 1

    @property
    def roots(self) -> Any:
        return roots(self.coeffs)

    @property
    def r(self) -> Any:
        return self.roots

    def deriv(self, m: int = 1) -> Any:
        return poly1d(polyder(self.coeffs, m))

    def integ(self, m: int = 1, k: Any = 0) -> Any:
        return poly1d(polyint(self.coeffs, m, k))

    def __neg__(self) -> Any:
        return poly1d(-self.coeffs)

    def __add__(self, other: Any) -> Any:
        return poly1d(polyadd(self.coeffs, poly1d(other).coeffs))

    def __sub__(self, other: Any) -> Any:
        return poly1d(polysub(self.coeffs, poly1d(other).coeffs))

    def __mul__(self, other: Any) -> Any:
        if is_scalar(other):
            return poly1d(self.coeffs * other)
        return poly1d(polymul(self.coeffs, poly1d(other).coeffs))

    def __eq__(self, other: Any) -> Any:
        if class_of(other) is not poly1d:
            return NotImplemented
        return len(self.coeffs) == len(other.coeffs) and (self.coeffs == other.coeffs).all()
