"""Running sums and products, and the differences that undo a running sum."""

from typing import Any

from ...intrinsics import (
    dtype_of,
    is_constant,
    primitive,
    shape_of,
    static_error,
)
from ..broadcasting import stretch
from ..creation import asarray
from ..dtypes import kind
from ..elementwise import table
from ..joining import concatenate
from ..reshaping import reshape
from ..shapes import checked_axis, integer, pick, rank_of, replaced
from ..views import linear, section, with_rank
from .axes import delivered
from .ufuncs import accumulate, accumulate_runs, working_class


def cumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return _running(table.add, a, axis, dtype, out)


def cumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return _running(table.multiply, a, axis, dtype, out)


def cumulative_sum(
    x: Any,
    /,
    *,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    return delivered(_cumulative(table.add, x, axis, dtype, include_initial), out)


def cumulative_prod(
    x: Any,
    /,
    *,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    return delivered(_cumulative(table.multiply, x, axis, dtype, include_initial), out)


def _cumulative(ufunc: Any, x: Any, axis: Any, dtype: Any, include_initial: bool) -> Any:
    if axis is None and rank_of(asarray(x)) > 1:
        static_error("an array with several dimensions needs an `axis`")
    totals = _running(ufunc, x, axis, dtype, None)
    along = checked_axis(0 if axis is None else axis, rank_of(totals))
    if not include_initial:
        return totals
    return concatenate(
        (*_edge(asarray(ufunc.identity, totals.dtype), totals, along), totals), along
    )


def _running(ufunc: Any, a: Any, axis: Any, dtype: Any, out: Any) -> Any:
    a = with_rank(asarray(a), 1)
    if axis is not None:
        return accumulate(ufunc, a, integer(axis), dtype, out)
    totals = accumulate_runs(ufunc, a, (True,) * rank_of(a), working_class(ufunc, a, dtype, out))
    return delivered(linear(totals), out)


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    a, n = asarray(a), integer(n)
    if is_constant(n) and n == 0:
        return a
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if rank_of(a) == 0:
        static_error("`diff` requires input that is at least one dimensional")
    axis = checked_axis(axis, rank_of(a))
    if prepend is None and append is None:
        return _differences(a, n, axis)
    parts = (*_edge(prepend, a, axis), a, *_edge(append, a, axis))
    extended = concatenate(parts, axis)
    if dtype_of(extended) is not dtype_of(a) and not is_constant(n):
        static_error("`n` must be a constant when `prepend` or `append` changes the dtype")
    return a if n == 0 else _differences(extended, n, axis)


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
    flat = reshape(ary, -1)
    parts = tuple(part for part in (to_begin, flat[1:] - flat[:-1], to_end) if part is not None)
    return concatenate(parts, None, dtype=dtype_of(flat))


def _edge(values: Any, a: Any, axis: int) -> tuple[Any, ...]:
    if values is None:
        return ()
    values = asarray(values)
    return (stretch(values, replaced(shape_of(a), axis, 1)) if rank_of(values) == 0 else values,)


def _differences(a: Any, n: int, axis: int) -> Any:
    # Low orders are one expression, which fuses.
    if is_constant(n) and n <= 4:
        return a if n <= 0 else _differences(_difference(a, axis), n - 1, axis)
    for _ in range(primitive("min", n, pick(shape_of(a), axis))):
        a = _difference(a, axis)
    return a


def _difference(a: Any, axis: int) -> Any:
    length = primitive("max", pick(shape_of(a), axis) - 1, 0)
    later, earlier = section(a, axis, 1, length), section(a, axis, 0, length)
    return table.not_equal(later, earlier) if kind(a) == "b" else table.subtract(later, earlier)
