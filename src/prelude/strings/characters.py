"""Single characters: `ord`, `chr`, and the classes of codes.

The tests take the array that a code is from, since bytes beyond ASCII belong to no class. They ask
the runtime's tables only about the other characters.
"""

from typing import Any

from ..conversion import index
from ..intrinsics import (
    array_of,
    cast,
    category,
    codes_of,
    constant_character,
    constant_code,
    describe,
    is_constant,
    libm,
    static_error,
    string_of,
)
from ..numpy.dtypes import uint32
from .codes import STRINGS, Codes, at, between, is_bytes, size

# The bits of `pycc_classes`.
ALPHA, DIGIT, NUMERIC, LOWER, UPPER, TITLE = 1, 2, 4, 8, 16, 32
IGNORED_BY_CASE, PRINTABLE, STARTS_NAME, CONTINUES_NAME = 64, 128, 256, 512

GREATEST = 0x10FFFF

# `chr` of these needs no memory.
_ASCII = (
    "\0\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f"
    "\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"
    " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_"
    "`abcdefghijklmnopqrstuvwxyz{|}~\x7f"
)


def ord(c: Any, /) -> int:
    if category(c) not in STRINGS:
        static_error(f"ord() expected string of length 1, but {describe(c)} found")
    if is_constant(c) and len(c) == 1:
        return constant_code(c)
    x = codes_of(c)
    if size(x) != 1:
        raise TypeError(f"ord() expected a character, but string of length {size(x)} found")
    return at(x, 0)


def chr(i: Any, /) -> str:
    code = index(i)
    if is_constant(code) and (constant := constant_character(code)) is not None:
        return constant
    if within(code, 0, 127):
        return between(codes_of(_ASCII), code, 1)
    if not within(code, -(1 << 31), (1 << 31) - 1):
        raise OverflowError("Python int too large to convert to C int")
    if not within(code, 0, GREATEST):
        raise ValueError("chr() arg not in range(0x110000)")
    return string_of(array_of((cast(code, uint32),), (1,), uint32))


def within(code: int, least: Any, most: Any) -> bool:
    """The bounds are codes, or constant characters."""
    if category(least) == "str":
        return within(code, constant_code(least), constant_code(most))
    return (code >= least) & (code <= most)


def is_plain(x: Codes, code: int) -> bool:
    return is_bytes(x) or code < 128


def has_class(code: int, classes: int) -> bool:
    return libm("pycc_classes", code) & classes != 0


def is_lower(x: Codes, code: int) -> bool:
    return within(code, "a", "z") if is_plain(x, code) else has_class(code, LOWER)


def is_upper(x: Codes, code: int) -> bool:
    return within(code, "A", "Z") if is_plain(x, code) else has_class(code, UPPER)


def is_title(x: Codes, code: int) -> bool:
    """Capitals count too."""
    return within(code, "A", "Z") if is_plain(x, code) else has_class(code, TITLE)


def is_cased(x: Codes, code: int) -> bool:
    return within(code | 32, "a", "z") if is_plain(x, code) else has_class(code, LOWER | TITLE)


def is_alpha(x: Codes, code: int) -> bool:
    return within(code | 32, "a", "z") if is_plain(x, code) else has_class(code, ALPHA)


def is_digit(x: Codes, code: int) -> bool:
    return within(code, "0", "9") if is_plain(x, code) else has_class(code, DIGIT)


def is_numeric(x: Codes, code: int) -> bool:
    return within(code, "0", "9") if is_plain(x, code) else has_class(code, NUMERIC)


def is_alphanumeric(x: Codes, code: int) -> bool:
    if is_plain(x, code):
        return within(code | 32, "a", "z") | within(code, "0", "9")
    return has_class(code, ALPHA | NUMERIC)


def is_printable(x: Codes, code: int) -> bool:
    return within(code, " ", "~") if is_plain(x, code) else has_class(code, PRINTABLE)


def is_ascii_space(code: int) -> bool:
    return (code == 32) | within(code, "\t", "\r")


def is_space(x: Codes, code: int) -> bool:
    if is_bytes(x):
        return is_ascii_space(code)
    if code < 128:
        return within(code, "\x1c", " ") | within(code, "\t", "\r")
    others = 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000
    return within(code, 0x2000, 0x200A) or code in others


def ends_line(x: Codes, code: int) -> bool:
    if is_bytes(x):
        return (code == 10) | (code == 13)
    return within(code, 10, 13) | within(code, 28, 30) | (code == 0x85) | (code | 1 == 0x2029)


def decimal(code: int) -> int:
    """The value of a decimal digit of any script, or -1."""
    if code < 128:
        return code - 48 if within(code, "0", "9") else -1
    return libm("pycc_decimal", code)
