"""The methods that take strings apart into lists, and put them together."""

from typing import Any

from ..intrinsics import allocate, category, codes_of, describe, static_error, stretch, type_of
from ..numpy.shapes import integer
from .characters import ends_line, is_space
from .codes import ROOM, Codes, at, between, paste, size, with_room
from .operators import search
from .searching import search_back, separator


def join(string: Any, iterable: Any, /) -> Any:
    gap = codes_of(string)
    result, used, is_first = allocate((ROOM,), type_of(gap), False), 0, True
    for item in iterable:
        if category(item) != category(string):
            static_error(f"join() takes items of {category(string)}, not {describe(item)}")
        x = codes_of(item)
        result = with_room(result, used, size(gap) + size(x))
        if size(gap) > 0 and not is_first:
            used = paste(result, used, gap)
        used, is_first = paste(result, used, x), False
    return between(result, 0, used)


def split(string: Any, /, sep: Any = None, maxsplit: Any = -1) -> list[Any]:
    x, cuts = codes_of(string), integer(maxsplit)
    if sep is None:
        return _words(x, cuts, False)
    y, parts, start = separator(string, sep), [], 0
    while cuts != 0 and (stop := search(x, y, start)) >= 0:
        parts.append(between(x, start, stop - start))
        start, cuts = stop + size(y), max(cuts - 1, -1)
    parts.append(between(x, start, size(x) - start))
    return parts


def rsplit(string: Any, /, sep: Any = None, maxsplit: Any = -1) -> list[Any]:
    x, cuts = codes_of(string), integer(maxsplit)
    parts = _words(x, cuts, True) if sep is None else _last_parts(x, separator(string, sep), cuts)
    parts.reverse()
    return parts


def _last_parts(x: Codes, y: Codes, cuts: int) -> list[Any]:
    parts, stop = [], size(x)
    while cuts != 0 and (found := search_back(stretch(x, 0, stop), y, 0)) >= 0:
        parts.append(between(x, found + size(y), stop - found - size(y)))
        stop, cuts = found, max(cuts - 1, -1)
    parts.append(between(x, 0, stop))
    return parts


def _words(x: Codes, cuts: int, backwards: bool) -> list[Any]:
    def skipped(position: int, spaces: bool) -> int:
        while position < size(x):
            if is_space(x, at(x, size(x) - 1 - position if backwards else position)) != spaces:
                break
            position += 1
        return position

    words, stop = [], 0
    while (start := skipped(stop, True)) < size(x):
        stop, cuts = size(x) if cuts == 0 else skipped(start, False), max(cuts - 1, -1)
        words.append(between(x, size(x) - stop if backwards else start, stop - start))
    return words


def splitlines(string: Any, /, keepends: Any = False) -> list[Any]:
    x, lines, start = codes_of(string), [], 0
    while start < size(x):
        stop = start
        while stop < size(x) and not ends_line(x, at(x, stop)):
            stop += 1
        is_pair = stop + 1 < size(x) and at(x, stop) == ord("\r") and at(x, stop + 1) == ord("\n")
        after = min(stop + 1 + is_pair, size(x))
        lines.append(between(x, start, (after if keepends else stop) - start))
        start = after
    return lines
