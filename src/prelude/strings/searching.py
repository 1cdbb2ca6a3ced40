"""The methods that look for a part of a string, and cut or replace it."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import allocate, category, codes_of, outlined, stretch, string_of, type_of
from ..numpy.shapes import integer
from .characters import is_space
from .codes import Codes, at, between, codes_like, paste, size
from .operators import matches, needle, search


def _window(string: Any, start: Any, end: Any) -> tuple[Codes, int]:
    """The codes before `end`, and the position `start`, which may be beyond them."""
    x = codes_of(string)

    def position(bound: Any) -> int:
        return max(integer(bound) + size(x), 0) if integer(bound) < 0 else integer(bound)

    first = 0 if start is None else min(position(start), size(x) + 1)
    return x if end is None else stretch(x, 0, min(position(end), size(x))), first


def search_back(x: Codes, y: Codes, start: int) -> int:
    """Where `y` last stands in `x` from `start` on, or -1."""
    position = size(x) - size(y)
    while position >= start:
        if matches(x, position, y):
            return position
        position -= 1
    return -1


def _found(string: Any, position: int) -> int:
    if position < 0:
        raise ValueError(
            "substring not found" if category(string) == "str" else "subsection not found"
        )
    return position


def find(string: Any, sub: Any, start: Any = None, end: Any = None, /) -> int:
    x, first = _window(string, start, end)
    return search(x, needle(string, sub), first)


def rfind(string: Any, sub: Any, start: Any = None, end: Any = None, /) -> int:
    x, first = _window(string, start, end)
    return search_back(x, needle(string, sub), first)


def index(string: Any, sub: Any, start: Any = None, end: Any = None, /) -> int:
    return _found(string, find(string, sub, start, end))


def rindex(string: Any, sub: Any, start: Any = None, end: Any = None, /) -> int:
    return _found(string, rfind(string, sub, start, end))


def count(string: Any, sub: Any, start: Any = None, end: Any = None, /) -> int:
    x, first = _window(string, start, end)
    return _occurrences(x, needle(string, sub), first)


def _occurrences(x: Codes, y: Codes, start: int) -> int:
    found = 0
    if size(y) == 1:
        for k in range(start, size(x)):
            found += at(x, k) == at(y, 0)
        return found
    while (start := search(x, y, start)) >= 0:
        found, start = found + 1, start + max(size(y), 1)
    return found


def _has_affix(string: Any, affix: Any, start: Any, end: Any, is_suffix: bool) -> bool:
    x, first = _window(string, start, end)
    for option in affix if category(affix) == "tuple" else (affix,):
        y = codes_like(string, option)
        if first + size(y) <= size(x) and matches(x, size(x) - size(y) if is_suffix else first, y):
            return True
    return False


def startswith(string: Any, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
    return _has_affix(string, prefix, start, end, False)


def endswith(string: Any, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
    return _has_affix(string, suffix, start, end, True)


def removeprefix(string: Any, prefix: Any, /) -> Any:
    x, y = codes_of(string), codes_like(string, prefix)
    cut = size(y) if startswith(string_of(x), string_of(y)) else 0
    return between(x, cut, size(x) - cut)


def removesuffix(string: Any, suffix: Any, /) -> Any:
    x, y = codes_of(string), codes_like(string, suffix)
    return between(x, 0, size(x) - (size(y) if endswith(string_of(x), string_of(y)) else 0))


def _stripped(string: Any, chars: Any, left: bool, right: bool) -> Any:
    x, y = codes_of(string), None if chars is None else codes_like(string, chars)

    def goes(k: int) -> bool:
        return is_space(x, at(x, k)) if y is None else search(y, stretch(x, k, 1), 0) >= 0

    start, stop = 0, size(x)
    while left and start < stop and goes(start):
        start += 1
    while right and start < stop and goes(stop - 1):
        stop -= 1
    return between(x, start, stop - start)


def strip(string: Any, chars: Any = None, /) -> Any:
    return _stripped(string, chars, True, True)


def lstrip(string: Any, chars: Any = None, /) -> Any:
    return _stripped(string, chars, True, False)


def rstrip(string: Any, chars: Any = None, /) -> Any:
    return _stripped(string, chars, False, True)


def separator(string: Any, sep: Any) -> Codes:
    y = codes_like(string, sep)
    if size(y) == 0:
        raise ValueError("empty separator")
    return y


def _parted(string: Any, sep: Any, look: Callable[..., int], otherwise: int) -> tuple[Any, ...]:
    """Without the separator, the string is cut at its start for 0, and at its end for 1."""
    x, y = codes_of(string), separator(string, sep)
    position = look(x, y, 0)
    start, width = (otherwise * size(x), 0) if position < 0 else (position, size(y))
    stop = start + width
    return between(x, 0, start), between(x, start, width), between(x, stop, size(x) - stop)


def partition(string: Any, sep: Any, /) -> tuple[Any, ...]:
    return _parted(string, sep, search, 1)


def rpartition(string: Any, sep: Any, /) -> tuple[Any, ...]:
    return _parted(string, sep, search_back, 0)


def replace(string: Any, old: Any, new: Any, /, count: Any = -1) -> Any:
    x, y, z = codes_of(string), codes_like(string, old), codes_like(string, new)
    return string_of(_replaced(x, y, z, integer(count)))


@outlined
def _replaced(x: Codes, old: Codes, new: Codes, most: int) -> Codes:
    found = _occurrences(x, old, 0)
    found = found if most < 0 else min(found, most)
    if found == 0:
        return x
    result = allocate((size(x) + found * (size(new) - size(old)),), type_of(x), False)
    used = done = start = 0
    for _ in range(found):
        position = search(x, old, start)
        used = paste(result, paste(result, used, stretch(x, done, position - done)), new)
        done, start = position + size(old), position + max(size(old), 1)
    paste(result, used, stretch(x, done, size(x) - done))
    return result
