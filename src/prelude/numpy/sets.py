"""Arrays taken as sets of values."""

from typing import Any

from ..intrinsics import (
    allocate,
    cast,
    category,
    is_constant,
    load,
    primitive,
    shape_of,
    static_error,
    store,
    tabulate,
)
from .axes import moveaxis
from .creation import asarray, ones, zeros
from .dtypes import bool_, can_cast, int64, result_class, uint64
from .elementwise.kernels import isnan
from .joining import concatenate
from .masks import flatnonzero, get_masked
from .ranges import arange
from .reductions import cumsum, diff
from .reshaping import reshape
from .searching import bisect
from .shapes import Shape, checked_axis, product, rank_of, size_of
from .sorting import argsort, lexsort, sort
from .taking import take

__all__ = ["intersect1d", "isin", "setdiff1d", "setxor1d", "union1d", "unique", "unique_values"]

# Integers are looked up in a table if that has at most this many flags for each of them.
_FLAGS_EACH = 6


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    if not all(is_constant(flag) for flag in (return_index, return_inverse, return_counts)):
        static_error("what `unique` returns must be known at build time")
    a = asarray(ar)
    along = None if axis is None else checked_axis(axis, rank_of(a))
    if along is None or rank_of(a) == 1:
        flat, shape = reshape(a, -1), shape_of(a)
        order = argsort(flat, stable=True) if return_index or return_inverse else None
        values = sort(flat) if order is None else flat[order]
        starts = _starts(values, equal_nan)
        results: tuple[Any, ...] = (get_masked(values, starts),)
    else:
        order, starts = _ordered_slices(moveaxis(a, along, 0))
        results, shape = (take(a, get_masked(order, starts), along),), shape_of(starts)
    if return_index:
        results += (get_masked(order, starts),)
    if return_inverse:
        inverse = allocate(shape_of(starts), int64, False)
        inverse[order] = cumsum(starts) - 1
        results += (reshape(inverse, shape),)
    if return_counts:
        results += (diff(flatnonzero(starts), append=len(starts)),)
    return results[0] if len(results) == 1 else results


def unique_values(x: Any, /) -> Any:
    return unique(x, equal_nan=False)


def _ordered_slices(slices: Any) -> tuple[Any, Any]:
    """Their order as words in a dictionary, and which of them then differ from the one before."""
    rows = reshape(slices, (len(slices), product(shape_of(slices)[1:])))
    order = lexsort(rows.T[::-1]) if size_of(rows) else arange(len(rows))
    starts, ordered = ones(len(rows), bool), rows[order]
    starts[1:] = (ordered[1:] != ordered[:-1]).any(1)
    return order, starts


def _starts(values: Any, equal_nan: bool) -> Any:
    """Which of the sorted values differ from the one before."""

    def is_new(index: Shape) -> Any:
        x, before = load(values, index), load(values, (primitive("max", index[0] - 1, 0),))
        return (index[0] == 0) | ((x != before) & (not (equal_nan and isnan(before))))

    return tabulate(shape_of(values), is_new)


def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Any:
    if category(kind) not in ("none", "str") or kind not in (None, "sort", "table"):
        static_error('`kind` must be None, "sort" or "table"')
    values, members = asarray(element), reshape(test_elements, -1)
    cls = result_class(values, members)
    if kind == "table" and not (can_cast(cls, int64) or cls is uint64):
        static_error('`kind="table"` is only for booleans and integers')
    if can_cast(cls, int64) and len(members) > 0:
        least = cast(members.min(), uint64)
        span = cast(members.max(), uint64) - least
        if span < _FLAGS_EACH * (size_of(values) + len(members)):
            return _in_table(values, members, least, span, bool(invert))
    table = sort(members)

    def is_found(index: Shape) -> Any:
        x = load(values, index)
        place = bisect(table, cast(x, cls), False)
        return cast((place < len(table) and load(table, (place,)) == x) != bool(invert), bool_)

    return tabulate(shape_of(values), is_found)


def _in_table(values: Any, members: Any, least: Any, span: Any, invert: bool) -> Any:
    def slot(x: Any) -> Shape:
        """The last one is for all that is out of range."""
        return (cast(primitive("min", cast(x, uint64) - least, span + 1), int),)

    flags = zeros(cast(span, int) + 2, bool)
    for member in members:
        store(flags, slot(member), cast(True, bool_))
    return tabulate(shape_of(values), lambda at: load(flags, slot(load(values, at))) != invert)


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(concatenate((ar1, ar2), None))


def _distinct(values: Any, assume_unique: bool) -> Any:
    return reshape(values, -1) if assume_unique else unique(values)


def intersect1d(
    ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    if not is_constant(return_indices):
        static_error("`return_indices` must be a constant")
    if not return_indices:
        both = sort(concatenate((_distinct(ar1, assume_unique), _distinct(ar2, assume_unique))))
        return both[:-1][both[:-1] == both[1:]]
    (first, here), (second, there) = (_with_places(ar, assume_unique) for ar in (ar1, ar2))
    both = concatenate((first, second))
    order = argsort(both, stable=True)
    is_pair = both[order[:-1]] == both[order[1:]]
    left, right = order[:-1][is_pair], order[1:][is_pair] - len(first)
    return (
        both[left],
        left if assume_unique else here[left],
        right if assume_unique else there[right],
    )


def _with_places(values: Any, assume_unique: bool) -> tuple[Any, Any]:
    return (reshape(values, -1), arange(0)) if assume_unique else unique(values, True)


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    both = sort(concatenate((_distinct(ar1, assume_unique), _distinct(ar2, assume_unique))))
    is_alone = _starts(both, False)
    is_alone[:-1] &= both[:-1] != both[1:]
    return both[is_alone]


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    values = _distinct(ar1, assume_unique)
    return values[isin(values, ar2, invert=True)]
