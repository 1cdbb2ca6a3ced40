"""Arithmetic as the machine does it, on Python's bools, ints and floats."""

import ctypes
import math
import os
import struct
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

# One real number, or the two parts of a complex one.
Element = tuple[Any, ...]

CODES = {"b1": "?", "f4": "f", "f8": "d", "c8": "ff", "c16": "dd"}
CODES |= {"i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I", "u8": "Q"}
FORMATS = {dtype: struct.Struct(f"={code}") for dtype, code in CODES.items()}

# NumPy adds up at most this many real numbers without halving them, in this many lanes.
BLOCK = 128
LANES = 8

copysign = math.copysign


def wrapping(bits: int, signed: bool) -> Callable[[int], int]:
    mask, half = (1 << bits) - 1, signed << (bits - 1)
    return lambda value: ((value + half) & mask) - half


i1, i2, i4, i8 = (wrapping(bits, signed=True) for bits in (8, 16, 32, 64))
u1, u2, u4, u8 = (wrapping(bits, signed=False) for bits in (8, 16, 32, 64))


def b1(value: int) -> bool:
    return bool(value & 1)


def f4(value: float) -> float:
    return ctypes.c_float(value).value


def nearest_f4(value: int) -> float:
    """Going by way of a float64 would round twice."""
    return float(np.array(value, "i8" if value < 0 else "u8").astype("f4"))


def truncate(value: float, dtype: str) -> int:
    """A float that is out of range gives what x86-64 does. No program may rely on that."""
    limit: int = 1 << {"u4": 63, "i8": 63, "u8": 64}.get(dtype, 31)
    return int(value) if abs(value) < limit else -limit


def bitcast(value: float, source: str, target: str) -> Any:
    return FORMATS[target].unpack(FORMATS[source].pack(value))[0]


def divide(a: float, b: float) -> float:
    return a / b if b else a * copysign(math.inf, b)


def minimum(a: float, b: float) -> float:
    """NaN wins, and -0.0 is below 0.0."""
    return a if math.isnan(a) or (a, copysign(1, a)) < (b, copysign(1, b)) else b


def maximum(a: float, b: float) -> float:
    return -minimum(-a, -b)


def pycc_ratio(a: int, b: int) -> float:
    return divide(a, b)


def pycc_thread_count(_: int) -> int:
    """That of the extension's pool, so that a program cuts its work up in the same way."""
    setting = os.environ.get("PYCC_NUM_THREADS", "").strip()
    wanted = int(setting) if setting.isdecimal() else 0
    return min(wanted or len(os.sched_getaffinity(0)), 256)


def clock(number: int) -> int:
    return time.clock_gettime_ns(number)


def entropy() -> int:
    return int.from_bytes(os.urandom(8))


def range_length(start: int, stop: int, step: int) -> int:
    return i8(max(0, -((start - stop) // (step or -1))))


class Complex(ctypes.Structure):
    """A `double complex` is returned as this is, and passed as two doubles are."""

    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


C_TYPES: dict[str, Any] = {
    "i4": ctypes.c_int32,
    "i8": ctypes.c_int64,
    "f4": ctypes.c_float,
    "f8": ctypes.c_double,
}


@cache
def libm(name: str, result: str, params: str) -> Callable[..., Any]:
    """The very function that machine code calls. Those of `math` raise, and some round otherwise."""
    function = ctypes.PyDLL("libm.so.6")[name]
    function.argtypes = [C_TYPES[param] for param in params.split()]
    function.restype = C_TYPES.get(result, Complex)
    if result in C_TYPES:
        return function
    return lambda *parts: ((z := function(*parts)).real, z.imag)


def pairwise_sum(elements: Sequence[Element], dtype: str) -> Element:
    """The sum in NumPy's order, or -0.0 if there are no elements."""
    parts = len(CODES[dtype])
    lanes, fit = LANES // parts, f4 if CODES[dtype][0] == "f" else float

    def add(a: Element, b: Element) -> Element:
        return tuple(fit(x + y) for x, y in zip(a, b, strict=True))

    if len(elements) * parts > BLOCK:
        half = len(elements) // 2 // lanes * lanes
        return add(pairwise_sum(elements[:half], dtype), pairwise_sum(elements[half:], dtype))
    whole = len(elements) // lanes * lanes
    sums = [(-0.0,) * parts] * lanes
    for position, element in enumerate(elements[:whole]):
        sums[position % lanes] = add(sums[position % lanes], element)
    while len(sums) > 1:
        sums = list(map(add, sums[::2], sums[1::2]))
    for element in elements[whole:]:
        sums[0] = add(sums[0], element)
    return sums[0]


def shown(dtype: str, *parts: Any) -> object:
    """The object whose `str` a message has for a number."""
    number = complex(*parts) if len(parts) == 2 else parts[0]
    return np.dtype(dtype).type(number) if dtype in ("f4", "c8") else number
