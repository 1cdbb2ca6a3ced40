"""The reductions that pass over NaN, by putting a value in its place that changes nothing."""

from typing import Any

from ...intrinsics import cast, static_error, type_of
from .. import elementwise
from ..creation import asarray
from ..dtypes import inf, int64, kind, nan, real_class, strong
from ..elementwise import table
from ..elementwise.driver import map_elements, operand
from . import statistics
from .axes import delivered
from .positions import argmax, argmin
from .running import cumprod, cumsum
from .totals import all, any, prod, sum


def _replaced(a: Any, value: Any) -> Any:
    a = asarray(a)
    return elementwise.where(table.isnan(a), cast(value, strong(a)), a) if kind(a) in "fc" else a


def nansum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return sum(_replaced(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return prod(_replaced(a, 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return cumsum(_replaced(a, 0), axis, dtype, out)


def nancumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return cumprod(_replaced(a, 1), axis, dtype, out)


def nanmin(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return table.fmin.reduce(a, axis, None, out, keepdims, initial, where)


def nanmax(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return table.fmax.reduce(a, axis, None, out, keepdims, initial, where)


def nanargmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    _check_numbers(asarray(a), axis)
    return argmin(_replaced(a, inf), axis, out, keepdims=keepdims)


def nanargmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    _check_numbers(asarray(a), axis)
    return argmax(_replaced(a, -inf), axis, out, keepdims=keepdims)


def _check_numbers(a: Any, axis: Any) -> None:
    if kind(a) in "fc" and any(all(table.isnan(a), axis)):
        raise ValueError("All-NaN slice encountered")


def _counts(a: Any, axis: Any, keepdims: bool, where: Any) -> Any:
    return sum(~table.isnan(a), axis, int64, None, keepdims, None, where)


def _check_inexact(dtype: Any, out: Any) -> None:
    for given in (dtype, out):
        if given is not None and kind(given) not in "fc":
            static_error("for an array that can hold NaN, `dtype` and `out` must be inexact too")


def nanmean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = asarray(a)
    if kind(a) not in "fc":
        return statistics.mean(a, axis, dtype, out, keepdims, where=where)
    _check_inexact(dtype, out)
    counts = _counts(a, axis, keepdims, where)
    sums = nansum(a, axis, dtype, out, keepdims, None, where)
    means = map_elements(lambda total, n: cast(total / n, type_of(total)), operand(sums), counts)
    return delivered(asarray(means), out)


def nanvar(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: Any = None,
) -> Any:
    a, lost = asarray(a), statistics.degrees_lost(ddof, correction)
    if kind(a) not in "fc":
        return statistics.var(a, axis, dtype, out, lost, keepdims, where=where, mean=mean)
    _check_inexact(dtype, out)

    def square(x: Any, centre: Any) -> Any:
        size = statistics.squared_size(cast(x - centre, type_of(x)))
        return cast(0, real_class(x)) if table.isnan(x) else size

    def variance(total: Any, count: Any) -> Any:
        return cast(total / (count - lost) if count > lost else nan, type_of(total))

    centres = nanmean(a, axis, dtype, None, True, where=where) if mean is None else operand(mean)
    counts = _counts(a, axis, keepdims, where)
    sums = sum(map_elements(square, a, centres), axis, dtype, out, keepdims, None, where)
    return delivered(asarray(map_elements(variance, operand(sums), counts)), out)


def nanstd(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: Any = None,
) -> Any:
    lost = statistics.degrees_lost(ddof, correction)
    variance = nanvar(a, axis, dtype, out, lost, keepdims, where=where, mean=mean)
    return statistics.deviation(asarray(variance), out)
