"""Arrays as their bytes and bits."""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    codes_of,
    describe,
    dtype_of,
    load,
    read_only,
    shape_of,
    static_error,
    string_of,
    tabulate,
)
from .axes import moveaxis
from .creation import asarray, dtype_or
from .dtypes import kind, uint8
from .reshaping import flatten, ravel, reshape, with_dtype
from .shapes import Shape, checked_shape, integer
from .views import is_contiguous, with_rank

__all__ = ["frombuffer", "packbits", "unpackbits"]


def frombuffer(buffer: Any, dtype: Any = None, count: int = -1, offset: int = 0) -> Any:
    dtype, start = dtype_or(dtype, float), integer(offset)
    data = _bytes_of(buffer)
    if not 0 <= start <= len(data):
        raise ValueError(
            f"offset must be non-negative and no greater than buffer length ({len(data)})"
        )
    if count < 0 and (len(data) - start) % dtype.itemsize:
        raise ValueError("buffer size must be a multiple of element size")
    if count > (len(data) - start) // dtype.itemsize:
        raise ValueError("buffer is smaller than requested size")
    part = data[start:] if count < 0 else data[start : start + integer(count) * dtype.itemsize]
    values = with_dtype(part, dtype)
    return read_only(values) if category(buffer) == "bytes" else values


def _bytes_of(buffer: Any) -> Any:
    if category(buffer) == "bytes":
        return codes_of(buffer)
    if category(buffer) != "array":
        static_error(f"a buffer must be bytes or an array, not {describe(buffer)}")
    if not is_contiguous(buffer):
        raise ValueError("ndarray is not C-contiguous")
    return with_dtype(ravel(buffer), dtype_of(uint8))


def tobytes(a: Any, order: str = "C") -> Any:
    return string_of(with_dtype(flatten(a, order), dtype_of(uint8)))


def _rows(a: Any, axis: Any) -> Any:
    return reshape(a, -1) if axis is None else moveaxis(with_rank(a, 1), axis, -1)


def _shift(bit: Any, bitorder: str) -> Any:
    if category(bitorder) != "str" or bitorder not in ("big", "little"):
        static_error('`bitorder` must be "big" or "little"')
    return cast(7 - bit if bitorder == "big" else bit, uint8)


def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Any:
    rows = _rows(asarray(a), axis)
    if kind(rows) in "fc":
        static_error(f"`packbits` takes booleans or integers, not {describe(a)}")
    *outer, length = shape_of(rows)

    def byte(index: Shape) -> Any:
        total = cast(0, uint8)
        for bit in range(min(8, length - 8 * index[-1])):
            is_set = load(rows, (*index[:-1], 8 * index[-1] + bit)) != 0
            total |= cast(is_set, uint8) << _shift(bit, bitorder)
        return total

    packed = tabulate((*outer, (length + 7) // 8), byte)
    return packed if axis is None else moveaxis(packed, -1, axis)


def unpackbits(
    a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Any:
    rows = _rows(asarray(a), axis)
    if dtype_of(rows).type is not uint8:
        static_error(f"`unpackbits` takes an array of uint8, not {describe(a)}")
    *outer, length = shape_of(rows)
    wanted = 8 * length if count is None else count + 8 * length if count < 0 else count

    def bit(index: Shape) -> Any:
        place = index[-1] // 8
        byte = load(rows, (*index[:-1], place)) if place < length else cast(0, uint8)
        return byte >> _shift(index[-1] % 8, bitorder) & 1

    bits = tabulate(checked_shape((*outer, wanted), uint8), bit)
    return bits if axis is None else moveaxis(bits, -1, axis)
