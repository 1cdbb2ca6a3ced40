"""Medians, percentiles and quantiles, read off a copy whose rows are only partly sorted."""

from collections.abc import Callable
from typing import Any

from ..arithmetic.floats import NAN
from ..intrinsics import (
    allocate,
    cast,
    category,
    dtype_of,
    load,
    primitive,
    reinterpret,
    shape_of,
    static_error,
    store,
    type_of,
)
from .creation import asarray
from .dtypes import float64, kind, result_class, strong
from .reductions.axes import check_keepdims, delivered
from .reductions.walks import for_each
from .shapes import Shape, axes_of, checked_axes, is_among, other_axes, product, rank_of, size_of
from .sorts import numbers_first, select, sort_values
from .views import copied, permuted, section, subarray

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# For more quantiles than this, sorting a row is faster than selecting each.
_FEW = 6

# Takes the length of a row, a function that gives the values of rank k and k + 1, and an index.
Reading = Callable[[int, Callable[[int], tuple[Any, Any]], Shape], Any]


def median(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _median(asarray(a), axis, keepdims, False)


def nanmedian(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _median(asarray(a), axis, keepdims, True)


def _median(a: Any, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    cls = strong(a) if kind(a) == "f" else float64

    def middle(length: int, ranked: Callable[[int], tuple[Any, Any]], _: Shape) -> Any:
        low, high = ranked((length - 1) // 2)
        total = cast(low, cls) + 0.0
        return total if length % 2 else (total + cast(high, cls)) / 2

    return _read_rows(a, axis, keepdims, skips_nan, (), cls, middle)


def percentile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantiles(asarray(a), _fractions(q, 100), axis, method, keepdims, False)


def nanpercentile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantiles(asarray(a), _fractions(q, 100), axis, method, keepdims, True)


def quantile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantiles(asarray(a), _fractions(q, 1), axis, method, keepdims, False)


def nanquantile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantiles(asarray(a), _fractions(q, 1), axis, method, keepdims, True)


def _fractions(q: Any, whole: int) -> Any:
    """An array, or a Python float, which stays weak."""
    given = asarray(q)
    if whole == 1 and kind(given) != "f":
        static_error("quantiles must be floats", "write 0.0 and 1.0, or use `min` and `max`")
    if not ((given >= 0) & (given <= whole)).all():
        raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in [0, {whole}]")
    return q / whole if category(q) == "python" else asarray(given / whole)


def _quantiles(a: Any, q: Any, axis: Any, method: str, keepdims: bool, skips_nan: bool) -> Any:
    if category(method) != "str" or method != "linear":
        static_error('the only supported `method` is "linear"')
    if kind(a) == "b":
        static_error("quantiles of booleans are not defined", "convert with .astype(float)")
    if size_of(a) == 0 and not skips_nan and _length(a, axis) == 0:
        raise IndexError("an empty axis has no quantiles")

    def between(length: int, ranked: Callable[[int], tuple[Any, Any]], index: Shape) -> Any:
        position = (length - 1) * (load(q, index) if category(q) == "array" else q)
        rank = primitive("min", cast(position, int), length - 1)
        low, high = ranked(rank)
        # NumPy counts the last rank from the end, which keeps the sign of a zero.
        share = position - cast(rank if rank < length - 1 else -1, type_of(position))
        return high - (high - low) * (1 - share) if share >= 0.5 else low + (high - low) * share

    return _read_rows(
        a, axis, keepdims, skips_nan, shape_of(asarray(q)), result_class(a, q), between
    )


def _axes(a: Any, axis: Any) -> Shape:
    return axes_of(a) if axis is None else checked_axes(axis, rank_of(a))


def _length(a: Any, axis: Any) -> int:
    return product(tuple(shape_of(a)[k] for k in _axes(a, axis)))


def _read_rows(
    a: Any, axis: Any, keepdims: bool, skips_nan: bool, wanted: Shape, cls: Any, reading: Reading
) -> Any:
    """A reading for each index of `wanted` and each row. A row with none to go by gives NaN."""
    check_keepdims(keepdims)
    if kind(a) == "c":
        static_error("complex numbers have no median or quantiles here")
    axes, length = _axes(a, axis), _length(a, axis)
    block = copied(permuted(a, other_axes(axes, rank_of(a)) + axes))
    outer = shape_of(block)[: rank_of(a) - len(axes)]
    rows = reinterpret(block, dtype_of(a), (*outer, length), None, 0)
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
    if keepdims:
        kept = tuple(1 if is_among(k, axes) else shape_of(a)[k] for k in axes_of(a))
        return reinterpret(result, dtype_of(cls), wanted + kept, None, 0)
    return delivered(result, None)


def _ranked(numbers: Any, k: int, is_sorted: bool) -> tuple[Any, Any]:
    """The value of rank k, and the next if there is one."""
    following = primitive("min", k + 1, len(numbers) - 1)
    if is_sorted:
        return numbers[k], numbers[following]
    select(numbers, k)
    return numbers[k], numbers[following:].min()
