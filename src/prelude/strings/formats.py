"""`format`, and the language of its specifications.

A constant specification is read at build time, by the same code that reads any other at run time.
"""

from typing import Any, NoReturn

from ..conversion import NUMBERS, construct, index
from ..intrinsics import (
    cast,
    category,
    describe,
    formatted,
    is_constant,
    outlined,
    python_type,
    record,
    static_error,
    type_of,
)
from ..numpy.dtypes import kind, uint64
from ..protocols import method
from .characters import decimal
from .codes import positions, readable
from .display import returned

# A record of the arguments of `specification`.
Specification = Any

_FLOAT_LETTERS = "eEfFgG%"


def specification(
    fill: int,
    align: int,
    width: int,
    precision: int = -1,
    letter: int = 0,
    sign: int = 0,
    separator: int = 0,
    is_alternate: bool = False,
    drops_negative_zero: bool = False,
) -> Specification:
    """Characters are given as their codes. What is absent is 0, or -1 for the precision."""
    return record(
        fill=fill,
        align=align,
        sign=sign,
        drops_negative_zero=drops_negative_zero,
        is_alternate=is_alternate,
        width=width,
        separator=separator,
        precision=precision,
        letter=letter,
    )


def reject(cause: Any, exception: Any, message: str) -> NoReturn:
    """A mistake in a specification or a template: a build error if its cause is a constant."""
    if is_constant(cause) and is_constant(message):
        static_error(message)
    raise exception(message)


def peek(text: str, position: int) -> int:
    return ord(text[position]) if position < len(text) else 0


def is_among(code: int, choices: str) -> bool:
    found = False
    for k in positions(choices, 0):
        found |= code == ord(choices[k])
    return found


def count_at(text: str, start: int) -> tuple[int, int]:
    """The number that stands at a position, which is 0 if none does, and the position after it."""
    count = 0
    for k in positions(text, start):
        if (digit := decimal(ord(text[k]))) < 0:
            return count, k
        if count > ((1 << 63) - 1 - digit) // 10:
            reject(text, ValueError, "Too many decimal digits in format string")
        count = 10 * count + digit
    return count, max(len(text), start)


def _option(text: str, position: int, choices: str) -> tuple[int, int]:
    code = peek(text, position)
    return (code, position + 1) if is_among(code, choices) else (0, position)


def _parse(text: str, name: str) -> Specification:
    """`name` is the class of the value."""
    has_fill = is_among(peek(text, 1), "<>=^")
    align, position = _option(text, int(has_fill), "<>=^")
    sign, position = _option(text, position, "+- ")
    drops, position = _option(text, position, "z")
    alternate, position = _option(text, position, "#")
    zero, position = (0, position) if has_fill else _option(text, position, "0")
    width, position = count_at(text, position)
    separator, position = _option(text, position, ",_")
    precision = -1
    if peek(text, position) == ord("."):
        precision, after = count_at(text, position + 1)
        if after == position + 1:
            reject(text, ValueError, "Format specifier missing precision")
        position = after
    if len(text) > position + 1:
        reject(text, ValueError, f"Invalid format specifier '{text}' for object of type '{name}'")
    letter = peek(text, position)
    if separator != 0 and (letter != 0 or name == "str"):
        is_grouped = separator == ord("_") and is_among(letter, "boxX")
        if not (is_grouped or is_among(letter, f"d{_FLOAT_LETTERS}")):
            shown = chr(letter or ord("s"))
            reject(text, ValueError, f"Cannot specify '{chr(separator)}' with '{shown}'.")
    fill = ord(text[0]) if has_fill else zero or ord(" ")
    align = align or (ord("<") if name == "str" else ord("=") if zero else ord(">"))
    return specification(
        fill, align, width, precision, letter, sign, separator, alternate != 0, drops != 0
    )


_parse_later = outlined(_parse)


def format(value: Any, format_spec: Any = "", /) -> str:
    if category(format_spec) != "str":
        static_error(f"the format specification must be a string, not {describe(format_spec)}")
    text, what = readable(format_spec), category(value)
    if method(value, "__format__") is not None:
        return returned(value.__format__(text), "__format__")
    if len(text) == 0:
        # NumPy formats its floats as Python's, although `str` gives them fewer digits.
        is_inexact = what == "numpy" and kind(value) in "fc"
        return str(cast(value, python_type(value)) if is_inexact else value)
    if what not in NUMBERS and what != "str":
        reject(text, TypeError, f"unsupported format string passed to {describe(value)}.__format__")
    return _under(value, text) if is_constant(text) else _under_later(readable(value), text)


def _under(value: Any, text: str) -> str:
    what = category(value)
    name = "str" if what == "str" else describe(cast(0, python_type(value)))
    spec = _parse(text, name) if is_constant(text) else _parse_later(text, name)
    if spec.letter != 0 and not is_among(spec.letter, _letters(name)):
        shown = chr(spec.letter)
        reject(text, ValueError, f"Unknown format code '{shown}' for object of type '{name}'")
    if what == "str":
        _forbid_for_strings(spec, text)
        return padded(value if spec.precision < 0 else value[: spec.precision], spec)
    if spec.precision >= 1 << 31:
        reject(text, ValueError, "precision too big")
    if kind(value) == "c":
        return _complex(cast(value, complex), spec, text)
    if kind(value) != "f" and not is_among(spec.letter, _FLOAT_LETTERS):
        _forbid_for_integers(spec, text)
        if spec.letter == ord("c"):
            return padded(character(value), spec)
    return number(value, spec)


_under_later = outlined(_under)


def _letters(name: str) -> str:
    if name in ("str", "complex"):
        return "s" if name == "str" else "eEfFgGn"
    return f"{_FLOAT_LETTERS}n" if name == "float" else f"{_FLOAT_LETTERS}nbcdoxX"


def _forbid(is_there: Any, what: str, where: str, text: str) -> None:
    if is_there:
        reject(text, ValueError, f"{what} not allowed {where}")


def _forbid_for_strings(spec: Specification, text: str) -> None:
    where = "in string format specifier"
    _forbid(spec.sign == ord(" "), "Space", where, text)
    _forbid(spec.sign, "Sign", where, text)
    _forbid(spec.drops_negative_zero, "Negative zero coercion (z)", where, text)
    _forbid(spec.is_alternate, "Alternate form (#)", where, text)
    _forbid(spec.align == ord("="), "'=' alignment", where, text)


def _forbid_for_integers(spec: Specification, text: str) -> None:
    where = "in integer format specifier"
    _forbid(spec.precision >= 0, "Precision", where, text)
    _forbid(spec.drops_negative_zero, "Negative zero coercion (z)", where, text)
    if spec.letter == ord("c"):
        _forbid(spec.sign, "Sign", "with integer format specifier 'c'", text)
        _forbid(spec.is_alternate, "Alternate form (#)", "with integer format specifier 'c'", text)


def character(value: Any) -> str:
    if not 0 <= value <= 0x10FFFF:
        raise OverflowError("%c arg not in range(0x110000)")
    return chr(value)


def padded(text: str, spec: Specification) -> str:
    if is_constant(spec.width) and spec.width == 0:
        return text
    room = max(spec.width - len(text), 0)
    before = 0 if spec.align == ord("<") else room // 2 if spec.align == ord("^") else room
    return f"{chr(spec.fill) * before}{text}{chr(spec.fill) * (room - before)}"


def number(value: Any, spec: Specification) -> str:
    """A real number under a specification that suits it."""
    to = float if kind(value) == "f" else int
    if category(value) == "wide":
        to = float if is_among(spec.letter, _FLOAT_LETTERS) else uint64
    return formatted(
        value if type_of(value) is uint64 else construct(to, value),
        spec.fill,
        spec.align,
        spec.sign,
        int(spec.drops_negative_zero),
        int(spec.is_alternate),
        spec.width,
        spec.separator,
        spec.precision,
        spec.letter,
    )


def _complex(z: complex, spec: Specification, text: str) -> str:
    if spec.fill == ord("0") or spec.align == ord("="):
        what = "Zero padding" if spec.fill == ord("0") else "'=' alignment flag"
        reject(text, ValueError, f"{what} is not allowed in complex format specifier")
    letter = spec.letter or (ord("g") if spec.precision >= 0 else 0)

    def part(x: float, sign: int) -> str:
        flags = sign, spec.separator, spec.is_alternate, spec.drops_negative_zero
        digits = number(x, specification(ord(" "), ord(">"), 0, spec.precision, letter, *flags))
        if letter == 0 and digits.endswith(".0"):
            return digits[: -1 if spec.is_alternate else -2]
        return digits

    if spec.letter == 0 and str(z.real) == "0.0":
        return padded(f"{part(z.imag, spec.sign)}j", spec)
    both = f"{part(z.real, spec.sign)}{part(z.imag, ord('+'))}j"
    return padded(both if spec.letter != 0 else f"({both})", spec)


def _in_base(x: Any, text: str) -> str:
    return format(x if category(x) in NUMBERS and kind(x) == "u" else index(x), text)


def bin(number: Any, /) -> str:
    return _in_base(number, "#b")


def oct(number: Any, /) -> str:
    return _in_base(number, "#o")


def hex(number: Any, /) -> str:
    return _in_base(number, "#x")
