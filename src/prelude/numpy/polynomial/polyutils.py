"""`numpy.polynomial.polyutils`."""

from typing import Any

from ...containers.lists import list_of
from ...intrinsics import category
from ..axes import atleast_1d
from ..creation import array
from ..dtypes import float64, kind, result_class, strong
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
