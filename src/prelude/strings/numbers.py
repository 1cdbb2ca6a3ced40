"""Numbers from strings: `int`, `float` and `complex`."""

from typing import Any

from ..arithmetic.floats import INF, NAN
from ..conversion import index
from ..intrinsics import (
    allocate,
    bitcast,
    category,
    codes_of,
    is_constant,
    make_complex,
    outlined,
    primitive,
    routine,
    static_error,
    stretch,
    string_of,
)
from ..numpy.dtypes import kind, uint8
from .characters import decimal, is_ascii_space, is_plain, is_space, within
from .codes import STRINGS, Codes, at, put, size

# What is no digit in any base has this value.
_NO_DIGIT = 36

# The bits of what `pycc_read_float` cannot read.
_NOT_A_FLOAT = -1

_NAMED = (
    ("inf", INF),
    ("Inf", INF),
    ("infinity", INF),
    ("Infinity", INF),
    ("nan", NAN),
    ("NaN", NAN),
)


def read(cls: Any, string: Any) -> Any:
    """The Python number from which a scalar class makes its own."""
    if kind(cls) in "ui":
        return read_int(string, 10)
    if is_constant(string):
        for name, value in _NAMED:
            if string in (name, f"+{name}", f"-{name}"):
                return -value if string == f"-{name}" else value
    return _read_complex(codes_of(string)) if kind(cls) == "c" else _read_float(codes_of(string))


def _as_ascii(x: Codes, position: int) -> int:
    """Every script's digits and spaces count as the usual ones."""
    code = at(x, position)
    return code if is_plain(x, code) else _foreign(x, code)


@outlined
def _foreign(x: Codes, code: int) -> int:
    value = decimal(code)
    return ord("0") + value if value >= 0 else ord(" ") if is_space(x, code) else ord("?")


def _trimmed(x: Codes) -> Codes:
    start, stop = 0, size(x)
    while start < stop and is_ascii_space(_as_ascii(x, start)):
        start += 1
    while start < stop and is_ascii_space(_as_ascii(x, stop - 1)):
        stop -= 1
    return stretch(x, start, stop - start)


def _peek(x: Codes, position: int) -> int:
    return _as_ascii(x, position) if 0 <= position < size(x) else 0


def digit(code: int) -> int:
    if within(code, "0", "9"):
        return code - ord("0")
    return (code | 32) - ord("a") + 10 if within(code | 32, "a", "z") else _NO_DIGIT


def read_int(string: Any, base: Any) -> int:
    if category(string) not in STRINGS:
        static_error("int() can't convert non-string with explicit base")
    radix = index(base)
    if radix != 0 and not 2 <= radix <= 36:
        raise ValueError("int() base must be >= 2 and <= 36, or 0")
    return _read_int(codes_of(string), radix)


@outlined
def _read_int(written: Codes, base: int) -> int:
    x = _trimmed(written)
    is_negative = _peek(x, 0) == ord("-")
    start = int(is_negative or _peek(x, 0) == ord("+"))
    radix, follows_digit = base or 10, False
    if _peek(x, start) == ord("0"):
        letter = _peek(x, start + 1) | 32
        marked = 16 * (letter == ord("x")) + 8 * (letter == ord("o")) + 2 * (letter == ord("b"))
        if marked != 0 and base in (0, marked):
            radix, start = marked, start + 2 + (_peek(x, start + 2) == ord("_"))
        elif base == 0:
            radix = 1  # Only zero may start with a zero.
    # It grows downwards, since the least int has no opposite.
    number, fits, least = 0, True, -(1 << 63) // radix + (-(1 << 63) % radix != 0)
    for k in range(start, size(x)):
        code = _as_ascii(x, k)
        if digit(code) < radix:
            shifted = primitive("mul", number, radix)
            fits &= (number >= least) & (shifted >= -(1 << 63) + digit(code))
            number, follows_digit = primitive("sub", shifted, digit(code)), True
        elif code == ord("_") and follows_digit:
            follows_digit = False
        else:
            follows_digit = False
            break
    if not follows_digit:
        shown = repr(string_of(written))[:200]
        raise ValueError(f"invalid literal for int() with base {base}: {shown}")
    if not fits:
        raise OverflowError("this int does not fit in 64 bits")
    return number if is_negative else -number


@outlined
def _float_bits(x: Codes) -> int:
    plain, used = allocate((size(x),), uint8, False), 0
    for k in range(size(x)):
        code = _as_ascii(x, k)
        if code == ord("_") and digit(_peek(x, k - 1)) < 10 and digit(_peek(x, k + 1)) < 10:
            continue
        if code == ord("_") or not within(code, "!", "~"):
            return _NOT_A_FLOAT
        used = put(plain, used, code)
    return routine("pycc_read_float", int, stretch(plain, 0, used))


@outlined
def _read_float(x: Codes) -> float:
    bits = _float_bits(_trimmed(x))
    if bits == _NOT_A_FLOAT:
        raise ValueError(f"could not convert string to float: {string_of(x)!r}")
    return bitcast(bits, float)


@outlined
def _read_complex(written: Codes) -> complex:
    x = _trimmed(written)
    if _peek(x, 0) == ord("(") and _peek(x, size(x) - 1) == ord(")"):
        x = _trimmed(stretch(x, 1, size(x) - 2))
    end, real, imaginary = size(x) - 1, 0, 0
    if _peek(x, end) | 32 != ord("j"):
        real = _float_bits(x)
    else:
        sign = end
        while sign > 0 and (at(x, sign) not in b"+-" or at(x, sign - 1) in b"eE"):
            sign -= 1
        real = _float_bits(stretch(x, 0, sign)) if sign > 0 else 0
        if end - sign == (at(x, sign) in b"+-"):
            imaginary = bitcast(-1.0 if at(x, sign) == ord("-") else 1.0, int)
        else:
            imaginary = _float_bits(stretch(x, sign, end - sign))
    if _NOT_A_FLOAT in (real, imaginary):
        raise ValueError("complex() arg is a malformed string")
    return make_complex(bitcast(real, float), bitcast(imaginary, float))
