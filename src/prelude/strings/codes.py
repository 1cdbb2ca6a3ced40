"""Reading and making the arrays behind strings. Nothing here checks a position."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    cast,
    category,
    codes_of,
    describe,
    load,
    shape_of,
    static_error,
    store,
    string_of,
    tabulate,
    type_of,
    view,
)

STRINGS = ("str", "bytes")

Codes = Any


def size(x: Codes) -> int:
    return shape_of(x)[0]


def at(x: Codes, position: int) -> int:
    return cast(load(x, (position,)), int)


def put(x: Codes, position: int, code: int) -> None:
    store(x, (position,), cast(code, type_of(x)))


def stretch(x: Codes, start: int, count: int) -> Codes:
    return view(x, (count,), ((start, 0, 1),))


def between(x: Codes, start: int, stop: int) -> Any:
    """The string at some positions, which shares their memory."""
    return string_of(stretch(x, start, stop - start))


def made(like: Any, count: int, code_at: Callable[[int], int]) -> Any:
    """A new string, with the width of an array or a class."""
    return string_of(tabulate((count,), lambda index: cast(code_at(index[0]), type_of(like))))


def paste(target: Codes, position: int, x: Codes) -> int:
    """Copies `x` to a position, and gives the one after it."""
    place = stretch(target, position, size(x))
    for k in range(size(x)):
        store(place, (k,), load(x, (k,)))
    return position + size(x)


def codes_like(string: Any, other: Any) -> Codes:
    """The codes of an argument that must have the class of `string`."""
    if category(other) != category(string):
        static_error(f"expected {category(string)}, not {describe(other)}")
    return codes_of(other)
