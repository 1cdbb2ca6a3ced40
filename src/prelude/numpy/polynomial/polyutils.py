"""`numpy.polynomial.polyutils`."""

from typing import Any

from ...containers.lists import list_of
from ...intrinsics import category, shape_of
from ..axes import atleast_1d
from ..creation import array
from ..dtypes import float64, kind, result_class, strong
from ..elementwise.driver import operand
from ..reshaping import reshape
from ..searching import vector

__all__ = ["as_series", "trimseq"]


def trimseq(seq: Any) -> Any:
    length = len(seq)
    while length > 1 and seq[length - 1] == 0:
        length -= 1
    return seq[:length]


def as_series(alist: Any, trim: bool = True) -> Any:
    given = alist if category(alist) == "array" else tuple(atleast_1d(c) for c in tuple(alist))
    sources = (given,) if category(given) == "array" else given
    cls = result_class(*(strong(c) if kind(c) in "fc" else float64 for c in sources))
    return list_of(len(given), lambda k: _series(given[k], cls, trim))


def _series(coefficients: Any, cls: Any, trim: bool) -> Any:
    series = vector(atleast_1d(coefficients), "alist")
    if len(series) == 0:
        raise ValueError("Coefficient array is empty")
    return array(trimseq(series) if trim else series, cls)


def coefficients_of(c: Any) -> Any:
    given = atleast_1d(c)
    return array(given, None if kind(given) in "fc" else float64)


def series_at(c: Any, x: Any, tensor: bool) -> tuple[Any, Any]:
    """Coefficients and points, shaped so that each of the first broadcasts with the second."""
    series, points = coefficients_of(c), operand(x)
    if tensor and category(points) == "array":
        series = reshape(series, shape_of(series) + (1,) * points.ndim)
    return series, points
