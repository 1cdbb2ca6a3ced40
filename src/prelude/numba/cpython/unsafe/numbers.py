"""Counting the zeros at the ends of an integer. The count has the integer's type."""

from typing import Any

from ....intrinsics import dtype_of
from ....numpy.dtypes import strong, uint64
from ...rules.casts import narrowed

__all__ = ["leading_zeros", "trailing_zeros"]


def _bits(x: Any) -> tuple[Any, int]:
    width = 8 * dtype_of(strong(x)).itemsize
    return narrowed(x, uint64) << 64 - width >> 64 - width, width


def leading_zeros(src: Any) -> Any:
    bits, width = _bits(src)
    is_high = bits >> 63 != 0
    return narrowed(0 if is_high else width - narrowed(bits, int).bit_length(), strong(src))


def trailing_zeros(src: Any) -> Any:
    bits, width = _bits(src)
    return narrowed(min(width, int((~bits & bits - 1).bit_count())), strong(src))
