"""Covariance and correlation matrices. As matrix products, they agree with NumPy to rounding."""

from typing import Any

from ..intrinsics import cast, describe, is_constant, static_error
from .creation import asarray
from .diagonals import diagonal
from .dtypes import float64, kind, result_class
from .elementwise import clip, sqrt
from .joining import concatenate
from .reductions import average, mean
from .reductions.axes import delivered
from .searching import vector
from .shapes import integer, is_known, rank_of
from .views import subarray, transposed, with_rank

__all__ = ["corrcoef", "cov"]


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: Any = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Any:
    if not is_constant(rowvar):
        static_error("`rowvar` must be a constant")
    samples = _variables(m, rowvar)
    if y is not None:
        samples = concatenate((samples, _variables(y, rowvar)))
    samples = asarray(samples, result_class(samples, float64) if dtype is None else dtype)
    lost = (0 if bias else 1) if ddof is None else integer(ddof)
    if fweights is None and aweights is None:
        centred = weighted = samples - mean(samples, 1, keepdims=True)
        freedom = cast(samples.shape[1] - lost, float64)
    else:
        if fweights is not None and (asarray(fweights, float) % 1 != 0).any():
            raise TypeError("fweights must be integer")
        reliability = _weights(aweights, "aweights", samples)
        weights = _weights(fweights, "fweights", samples) * reliability
        centred = asarray(samples - average(samples, 1, weights, keepdims=True), samples.dtype)
        weighted, total = centred * weights, weights.sum()
        freedom = total - lost * ((weights * reliability).sum() / total)
    products = centred @ weighted.conj().T
    matrix = asarray(products * (1 / max(freedom, cast(0, float64))), products.dtype)
    if is_known(len(matrix), 1):
        return subarray(matrix, (0, 0))
    if len(matrix) == 1:
        raise ValueError("the covariance of one variable is not a matrix: pass it as a vector")
    return matrix


def _weights(given: Any, name: str, samples: Any) -> Any:
    if given is None:
        return 1.0
    weights = asarray(vector(given, name), float64)
    if len(weights) != samples.shape[1]:
        raise RuntimeError(f"incompatible numbers of samples and {name}")
    if (weights < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return weights


def _variables(values: Any, rowvar: bool) -> Any:
    """One in each row."""
    a = asarray(values)
    if rank_of(a) > 2:
        static_error(f"expected a vector or a matrix of samples, not {describe(a)}")
    return with_rank(a if rowvar else transposed(a), 2)


def corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Any:
    matrix = cov(x, y, rowvar, dtype=dtype)
    if rank_of(matrix) == 0:
        return delivered(matrix, None) / delivered(matrix, None)
    deviations = sqrt(diagonal(matrix).real)
    scaled = matrix / deviations[:, None] / deviations
    clip(scaled.real, -1, 1, scaled.real)
    if kind(scaled) == "c":
        clip(scaled.imag, -1, 1, scaled.imag)
    return scaled
