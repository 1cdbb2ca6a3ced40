"""The types that Numba shows at its top level too."""

from typing import Any

from ..intrinsics import immutable
from .types import Deferred, NoneType, Optional, number

__all__ = [
    "b1", "bool", "bool_", "boolean", "byte", "c8", "c16", "char", "complex64", "complex128",
    "deferred_type", "double", "f4", "f8", "float32", "float64", "i1", "i2", "i4", "i8", "int8",
    "int16", "int32", "int64", "int_", "intc", "intp", "long_", "longlong", "none", "optional",
    "short", "size_t", "ssize_t", "u1", "u2", "u4", "u8", "uchar", "uint", "uint8", "uint16",
    "uint32", "uint64", "uintc", "uintp", "ulong", "ulonglong", "ushort", "void",
]  # fmt: skip


def deferred_type() -> Any:
    return immutable(Deferred, (), ())


optional = Optional
void = none = immutable(NoneType, (), ())
boolean = b1 = bool = bool_ = number("bool")
int8 = i1 = char = number("int8")
int16 = i2 = short = number("int16")
int32 = i4 = intc = number("int32")
int64 = i8 = int_ = intp = long_ = longlong = ssize_t = number("int64")
uint8 = u1 = byte = uchar = number("uint8")
uint16 = u2 = ushort = number("uint16")
uint32 = u4 = uintc = number("uint32")
uint64 = u8 = size_t = uint = uintp = ulong = ulonglong = number("uint64")
float32 = f4 = number("float32")
float64 = f8 = double = number("float64")
complex64 = c8 = number("complex64")
complex128 = c16 = number("complex128")
