"""Reading and making the arrays behind strings. Nothing here checks a position."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    allocate,
    cast,
    category,
    codes_of,
    counted,
    describe,
    is_constant,
    load,
    outlined,
    primitive,
    shape_of,
    static_error,
    store,
    stretch,
    string_of,
    tabulate,
    type_of,
)
from ..numpy.dtypes import uint8

STRINGS = ("str", "bytes")

# A string of unknown length starts with room for this many codes.
ROOM = 32

Codes = Any


def is_bytes(x: Codes) -> bool:
    return type_of(x) is uint8


def size(x: Codes) -> int:
    return shape_of(x)[0]


def at(x: Codes, position: int) -> int:
    return cast(load(x, (position,)), int)


def put(x: Codes, position: int, code: int) -> int:
    """Gives the next position."""
    store(x, (position,), cast(code, type_of(x)))
    return primitive("add", position, 1)


def between(x: Codes, start: int, count: int) -> Any:
    """The string at some positions, which shares their memory."""
    return string_of(stretch(x, start, count))


def made(like: Any, count: int, code_at: Callable[[int], int]) -> Any:
    """A new string, with the width of an array or a class."""
    return string_of(tabulate((count,), lambda index: cast(code_at(index[0]), type_of(like))))


def paste(target: Codes, position: int, x: Codes) -> int:
    """Copies `x` to a position, and gives the one after it."""
    if size(x) == 1:
        return put(target, position, at(x, 0))
    _copy(stretch(target, position, size(x)), x)
    return primitive("add", position, size(x))


@outlined
def _copy(target: Codes, x: Codes) -> None:
    for k in range(size(x)):
        store(target, (k,), load(x, (k,)))


def _moved(x: Codes, used: int, room: int) -> Codes:
    result = allocate((room,), type_of(x), False)
    _copy(result, stretch(x, 0, used))
    return result


def copied(x: Codes, used: int) -> Codes:
    """The first codes, in memory that has no room for the others."""
    return _moved(x, used, used)


def with_room(x: Codes, used: int, more: int) -> Codes:
    return x if more <= size(x) - used else _moved(x, used, 2 * used + more)


def hex_digit(number: int, place: int) -> int:
    return at(codes_of("0123456789abcdef"), primitive("shr", number, 4 * place) & 15)


def readable(x: Any) -> Any:
    """The same value. An f-string is written out now, and not again for each character."""
    return string_of(codes_of(x)) if category(x) == "str" and not is_constant(x) else x


def positions(string: str, start: int) -> Any:
    """`range(start, len(string))`. Over a constant, a loop on it runs at build time."""
    is_known = is_constant(string) and is_constant(start)
    return counted(max(len(string) - start, 0), lambda k: start + k, is_known)


def codes_like(string: Any, other: Any) -> Codes:
    """The codes of an argument that must have the class of `string`."""
    if category(other) != category(string):
        static_error(f"expected {category(string)}, not {describe(other)}")
    return codes_of(other)
