"""The reductions that are one ufunc's `reduce`, or little more."""

from typing import Any

from ...intrinsics import dtype_of, static_error
from ..creation import asarray
from ..diagonals import diagonal
from ..dtypes import bool_, can_cast, int64
from ..elementwise import table
from .axes import converted, delivered
from .ufuncs import reduce


def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduce(table.add, a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduce(table.multiply, a, axis, dtype, out, keepdims, initial, where)


def min(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduce(table.minimum, a, axis, None, out, keepdims, initial, where)


def max(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduce(table.maximum, a, axis, None, out, keepdims, initial, where)


amin = min
amax = max


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    a = asarray(a)
    spread = table.subtract(max(a, axis, out, keepdims), min(a, axis, None, keepdims))
    if out is not None and not can_cast(spread, out, "same_kind"):
        static_error(f"cannot cast the result from {dtype_of(spread).name} to {dtype_of(out).name}")
    return delivered(asarray(spread), out)


def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    return reduce(table.logical_or, a, axis, None, out, keepdims, None, where)


def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    return reduce(table.logical_and, a, axis, None, out, keepdims, None, where)


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return sum(converted(asarray(a), bool_), axis, int64, None, keepdims)


def trace(
    a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
) -> Any:
    return sum(diagonal(a, offset, axis1, axis2), -1, dtype, out)
