"""Arrays taken as sets of values."""

from typing import Any

from ..intrinsics import (
    allocate,
    cast,
    is_constant,
    load,
    primitive,
    shape_of,
    static_error,
    tabulate,
)
from .creation import asarray
from .dtypes import bool_, int64, result_class
from .elementwise.kernels import isnan
from .joining import concatenate
from .masks import flatnonzero, get_masked
from .reductions import cumsum, diff
from .reshaping import reshape
from .searching import bisect
from .shapes import Shape
from .sorting import argsort, sort

__all__ = ["intersect1d", "isin", "setdiff1d", "union1d", "unique"]


def unique(
    ar: Any, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    if not all(is_constant(flag) for flag in (return_index, return_inverse, return_counts)):
        static_error("what `unique` returns must be known at build time")
    flat = reshape(ar, -1)
    order = argsort(flat) if return_index or return_inverse else None
    values = sort(flat) if order is None else flat[order]
    starts = _starts(values)
    results: tuple[Any, ...] = (get_masked(values, starts),)
    if return_index:
        results += (get_masked(order, starts),)
    if return_inverse:
        inverse = allocate(shape_of(flat), int64, False)
        inverse[order] = cumsum(starts) - 1
        results += (reshape(inverse, shape_of(asarray(ar))),)
    if return_counts:
        results += (diff(flatnonzero(starts), append=len(flat)),)
    return results[0] if len(results) == 1 else results


def _starts(values: Any) -> Any:
    """Which of the sorted values differ from the one before. All NaNs count as one value."""

    def is_new(index: Shape) -> Any:
        x, before = load(values, index), load(values, (primitive("max", index[0] - 1, 0),))
        return (index[0] == 0) | ((x != before) & (not isnan(before)))

    return tabulate(shape_of(values), is_new)


def isin(element: Any, test_elements: Any, *, invert: bool = False) -> Any:
    values, table = asarray(element), sort(test_elements, None)
    cls = result_class(values, table)

    def is_found(index: Shape) -> Any:
        x = load(values, index)
        place = bisect(table, cast(x, cls), False)
        return cast((place < len(table) and load(table, (place,)) == x) != bool(invert), bool_)

    return tabulate(shape_of(values), is_found)


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(concatenate((ar1, ar2), None))


def intersect1d(ar1: Any, ar2: Any) -> Any:
    both = sort(concatenate((unique(ar1), unique(ar2))))
    return both[:-1][both[:-1] == both[1:]]


def setdiff1d(ar1: Any, ar2: Any) -> Any:
    values = unique(ar1)
    return values[isin(values, ar2, invert=True)]
