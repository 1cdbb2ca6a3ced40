"""Strings as literals."""

from ..intrinsics import allocate, outlined
from ..numpy.dtypes import uint32
from .characters import is_printable
from .codes import Codes, at, between, copied, hex_digit, is_bytes, put, size

# `\U0010ffff`
_LONGEST_ESCAPE = 10


@outlined
def quoted(x: Codes) -> Codes:
    has_single = has_double = False
    for k in range(size(x)):
        if at(x, k) == ord('"'):
            has_double = True
            break
        has_single |= at(x, k) == ord("'")
    quote = ord('"') if has_single and not has_double else ord("'")
    result = allocate((_LONGEST_ESCAPE * size(x) + 3,), uint32, False)
    used = put(result, put(result, 0, ord("b")) if is_bytes(x) else 0, quote)
    for k in range(size(x)):
        code = at(x, k)
        letter = code if code in (quote, ord("\\")) else 0
        for character, name in (("\t", "t"), ("\n", "n"), ("\r", "r")):
            letter = ord(name) if code == ord(character) else letter
        if letter != 0:
            used = put(result, put(result, used, ord("\\")), letter)
        else:
            used = put(result, used, code) if is_printable(x, code) else _escape(result, used, code)
    return copied(result, put(result, used, quote))


def _escape(result: Codes, used: int, code: int) -> int:
    letter, count = ("x", 2) if code < 0x100 else ("u", 4) if code < 0x10000 else ("U", 8)
    used = put(result, put(result, used, ord("\\")), ord(letter))
    while count > 0:
        count -= 1
        used = put(result, used, hex_digit(code, count))
    return used


def escaped(code: int) -> str:
    result = allocate((_LONGEST_ESCAPE,), uint32, False)
    return between(result, 0, _escape(result, 0, code))


@outlined
def in_ascii(x: Codes) -> Codes:
    result, used = allocate((_LONGEST_ESCAPE * size(x),), uint32, False), 0
    for k in range(size(x)):
        used = put(result, used, at(x, k)) if at(x, k) < 128 else _escape(result, used, at(x, k))
    return copied(result, used)
