"""Medians, percentiles and quantiles, read off a copy whose rows are only partly sorted."""

from collections.abc import Callable
from typing import Any

from ..arithmetic.floats import INF, NAN
from ..intrinsics import (
    allocate,
    cast,
    category,
    dtype_of,
    load,
    primitive,
    record,
    reinterpret,
    shape_of,
    static_error,
    store,
)
from . import quantile_methods
from .broadcasting import stretch
from .creation import asarray
from .dtypes import float64, kind, result_class, strong
from .reductions.axes import check_keepdims, delivered
from .reductions.statistics import aligned
from .reductions.walks import for_each
from .searching import bisect
from .shapes import Shape, axes_of, checked_axes, is_among, other_axes, product, rank_of, size_of
from .sorting import argsort
from .sorts import numbers_first, select, sort_values
from .views import copied, permuted, section, subarray

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# For more quantiles than this, sorting a row is faster than selecting each.
_FEW = 6

# Gives the values of rank k and k + 1.
Ranked = Callable[[int], tuple[Any, Any]]
# Takes the length of a row, its ranks, and the index of what is wanted.
Reading = Callable[[int, Ranked, Shape], Any]


def median(
    a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> Any:
    return delivered(_median(asarray(a), axis, keepdims, False), out)


def nanmedian(
    a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> Any:
    return delivered(_median(asarray(a), axis, keepdims, True), out)


def _median(a: Any, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    cls = strong(a) if kind(a) == "f" else float64

    def middle(length: int, ranked: Ranked, _: Shape) -> Any:
        low, high = ranked((length - 1) // 2)
        total = cast(low, cls) + 0.0
        return total if length % 2 else (total + cast(high, cls)) / 2

    return _read_rows(a, axis, keepdims, skips_nan, (), cls, middle)


def _quantile_function(whole: int, skips_nan: bool) -> Any:
    def function(
        a: Any,
        q: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        shares = asarray(q)
        if not ((shares >= 0) & (shares <= whole)).all():
            raise ValueError(
                f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in [0, {whole}]"
            )
        values, shares = asarray(a), shares if whole == 1 else asarray(shares / whole)
        if size_of(values) == 0 and not skips_nan and _length(values, axis) == 0:
            raise IndexError("an empty axis has no quantiles")
        if weights is None:
            cls, reading = _reading(values, shares, category(q) == "python", method)
            result = _read_rows(values, axis, keepdims, skips_nan, shape_of(shares), cls, reading)
        elif method == "inverted_cdf":
            result = _weighted(values, shares, axis, keepdims, skips_nan, asarray(weights))
        else:
            static_error('the only `method` that takes `weights` is "inverted_cdf"')
        return delivered(result, out)

    return record(__call__=function)


percentile = _quantile_function(100, False)
nanpercentile = _quantile_function(100, True)
quantile = _quantile_function(1, False)
nanquantile = _quantile_function(1, True)


def _reading(a: Any, shares: Any, is_weak: bool, method: str) -> tuple[Any, Reading]:
    """The class of the quantiles, and how to read one. A share that was a Python number is weak."""
    quantile_methods.check(method)
    if method in quantile_methods.DISCRETE or (method == "linear" and kind(shares) != "f"):
        return strong(a), lambda length, ranked, index: ranked(
            quantile_methods.rank(method, length, load(shares, index))
        )[0]
    if kind(a) == "b":
        static_error("quantiles of booleans are not defined", "convert with .astype(float)")

    def between(length: int, ranked: Ranked, index: Shape) -> Any:
        rank, share = quantile_methods.place(method, length, load(shares, index) + 0.0)
        low, high = ranked(primitive("max", rank, 0))
        high, share = low if rank < 0 else high, float(share) if is_weak else share
        return high - (high - low) * (1 - share) if share >= 0.5 else low + (high - low) * share

    return result_class(a, 0.0 if is_weak else result_class(shares, 0.0)), between


def _weighted(a: Any, shares: Any, axis: Any, keepdims: bool, skips_nan: bool, weights: Any) -> Any:
    """For each share, the least value up to which the weights add up to it."""
    if (weights < 0).any():
        raise ValueError("Weights must be non-negative.")
    rows, amounts = _rows(a, axis), _rows(stretch(aligned(weights, a, axis), shape_of(a)), axis)
    result = allocate(shape_of(shares) + shape_of(rows)[:-1], dtype_of(a), False)

    def visit(place: Shape) -> None:
        row = subarray(rows, place)
        count = int((row == row).sum())
        order = argsort(row)[: count if skips_nan else len(row)]
        totals = subarray(amounts, place)[order].cumsum(dtype=float64)
        if len(order) > 0 and not 0 < totals[-1] < INF:
            raise ValueError("Weights included NaN, inf or were all zero.")
        reached = asarray(totals / totals[-1:], result_class(shares, 0.0))
        weightless = int((reached == 0).sum())

        def read(index: Shape) -> None:
            rank = max(bisect(reached, load(shares, index) + 0.0, False), weightless)
            value = row[order[min(rank, count - 1)]] if 0 < count == len(order) else cast(NAN, a)
            store(result, index + place, value)

        for_each(shape_of(shares), read)

    for_each(shape_of(rows)[:-1], visit)
    return _with_axes(result, shape_of(shares), a, axis, keepdims)


def _axes(a: Any, axis: Any) -> Shape:
    return axes_of(a) if axis is None else checked_axes(axis, rank_of(a))


def _length(a: Any, axis: Any) -> int:
    return product(tuple(shape_of(a)[k] for k in _axes(a, axis)))


def _rows(a: Any, axis: Any) -> Any:
    """A copy in which the axes have become one, the last."""
    if kind(a) == "c":
        static_error("complex numbers have no median or quantiles here")
    axes = _axes(a, axis)
    block = copied(permuted(a, other_axes(axes, rank_of(a)) + axes))
    outer = shape_of(block)[: rank_of(a) - len(axes)]
    return reinterpret(block, dtype_of(a), (*outer, _length(a, axis)), None, 0)


def _with_axes(result: Any, wanted: Shape, a: Any, axis: Any, keepdims: bool) -> Any:
    check_keepdims(keepdims)
    if not keepdims:
        return result
    kept = tuple(1 if is_among(k, _axes(a, axis)) else shape_of(a)[k] for k in axes_of(a))
    return reinterpret(result, dtype_of(result), wanted + kept, None, 0)


def _read_rows(
    a: Any, axis: Any, keepdims: bool, skips_nan: bool, wanted: Shape, cls: Any, reading: Reading
) -> Any:
    """A reading for each index of `wanted` and each row. A row with none to go by gives NaN."""
    rows = _rows(a, axis)
    outer, length = shape_of(rows)[:-1], shape_of(rows)[-1]
    result, is_sorted = allocate(wanted + outer, dtype_of(cls), False), product(wanted) > _FEW

    def visit(place: Shape) -> None:
        row = subarray(rows, place)
        count = numbers_first(row)
        numbers = section(row, 0, 0, count if skips_nan or count == length else 0)
        if is_sorted:
            sort_values(numbers)

        def read(index: Shape) -> None:
            value = cast(NAN, cls)
            if len(numbers) > 0:
                value = cast(
                    reading(len(numbers), lambda k: _ranked(numbers, k, is_sorted), index), cls
                )
            store(result, index + place, value)

        for_each(wanted, read)

    for_each(outer, visit)
    return _with_axes(result, wanted, a, axis, keepdims)


def _ranked(numbers: Any, k: int, is_sorted: bool) -> tuple[Any, Any]:
    """The value of rank k, and the next if there is one."""
    following = primitive("min", k + 1, len(numbers) - 1)
    if is_sorted:
        return numbers[k], numbers[following]
    select(numbers, k)
    return numbers[k], numbers[following:].min()
