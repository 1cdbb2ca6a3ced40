"""The functions of NumPy, other than ufuncs, to which Numba gives another dtype, or no errors."""

from typing import Any

from ...intrinsics import category
from ...numpy import creation, elements, quantiles, reductions
from ...numpy.dtypes import complex64, complex128, float32, float64, strong
from ...numpy.elementwise import functions
from ...numpy.elementwise.driver import strong_operand
from ...protocols import plain
from .casts import is_number, narrowed

__all__ = [
    "clip", "fill", "full", "full_like", "median", "nanmean", "nanmedian", "nanstd", "nanvar", "std",
    "var", "where",
]  # fmt: skip


def where(condition: Any, /, *choices: Any) -> Any:
    return functions.where(condition, *(strong_operand(plain(x)) for x in choices))


def clip(a: Any, *args: Any, **keywords: Any) -> Any:
    clipped = functions.clip(a, *args, **keywords)
    return functions.astype(clipped, a.dtype, False) if category(a) == "array" else clipped


def _wrapped(x: Any, dtype: Any) -> Any:
    is_known = category(plain(dtype)) in ("type", "dtype", "array")
    return narrowed(x, strong(plain(dtype))) if is_number(x) and is_known else x


def fill(a: Any, value: Any) -> None:
    elements.fill(a, _wrapped(value, a))


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    return creation.full(shape, _wrapped(fill_value, dtype), dtype, order)


def full_like(a: Any, fill_value: Any, dtype: Any = None, **keywords: Any) -> Any:
    value = _wrapped(fill_value, a if dtype is None else dtype)
    return creation.full_like(a, value, dtype, **keywords)


def _in_double_precision(function: Any) -> Any:
    def widened(a: Any, *args: Any, **keywords: Any) -> Any:
        if category(a) == "array" and strong(a) in (float32, complex64):
            a = functions.astype(a, float64 if strong(a) is float32 else complex128)
        return function(a, *args, **keywords)

    return widened


median = _in_double_precision(quantiles.median)
nanmean = _in_double_precision(reductions.nanmean)
nanmedian = _in_double_precision(quantiles.nanmedian)
nanstd = _in_double_precision(reductions.nanstd)
nanvar = _in_double_precision(reductions.nanvar)
std = _in_double_precision(reductions.std)
var = _in_double_precision(reductions.var)
