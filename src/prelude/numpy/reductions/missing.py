"""The reductions that pass over NaN, by putting a value in its place that changes nothing."""

from typing import Any

from ...intrinsics import cast, type_of
from ..creation import asarray
from ..dtypes import inf, kind, nan, real_class, strong
from ..elementwise import table, where
from ..elementwise.driver import map_elements
from .positions import argmax, argmin
from .running import cumsum
from .statistics import mean, squared_size, var
from .totals import all, any, count_nonzero, prod, sum


def _replaced(a: Any, value: Any) -> Any:
    a = asarray(a)
    return where(table.isnan(a), cast(value, strong(a)), a) if kind(a) in "fc" else a


def nansum(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    return sum(_replaced(a, 0), axis, dtype, None, keepdims)


def nanprod(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    return prod(_replaced(a, 1), axis, dtype, None, keepdims)


def nancumsum(a: Any, axis: Any = None, dtype: Any = None) -> Any:
    return cumsum(_replaced(a, 0), axis, dtype)


def nanmin(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return table.fmin.reduce(a, axis, None, None, keepdims)


def nanmax(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return table.fmax.reduce(a, axis, None, None, keepdims)


def nanargmin(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    _check_numbers(asarray(a), axis)
    return argmin(_replaced(a, inf), axis, keepdims=keepdims)


def nanargmax(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    _check_numbers(asarray(a), axis)
    return argmax(_replaced(a, -inf), axis, keepdims=keepdims)


def _check_numbers(a: Any, axis: Any) -> None:
    if kind(a) in "fc" and any(all(table.isnan(a), axis)):
        raise ValueError("All-NaN slice encountered")


def _counts(a: Any, axis: Any, keepdims: bool) -> Any:
    return count_nonzero(~table.isnan(a), axis, keepdims=keepdims)


def nanmean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    a = asarray(a)
    if kind(a) not in "fc":
        return mean(a, axis, None, None, keepdims)
    sums, counts = nansum(a, axis, keepdims=keepdims), _counts(a, axis, keepdims)
    return map_elements(lambda total, count: cast(total / count, type_of(total)), sums, counts)


def nanvar(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    a = asarray(a)
    if kind(a) not in "fc":
        return var(a, axis, None, None, ddof, keepdims)

    def square(x: Any, centre: Any) -> Any:
        return cast(0, real_class(x)) if table.isnan(x) else squared_size(x - centre)

    def variance(total: Any, count: Any) -> Any:
        return cast(total / (count - ddof) if count > ddof else nan, type_of(total))

    squares = map_elements(square, a, nanmean(a, axis, keepdims=True))
    return map_elements(variance, sum(squares, axis, keepdims=keepdims), _counts(a, axis, keepdims))


def nanstd(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    return table.sqrt(nanvar(a, axis, ddof=ddof, keepdims=keepdims))
