"""The methods that make a string wider."""

from collections.abc import Callable
from typing import Any

from .. import conversion
from ..intrinsics import allocate, codes_of, outlined, string_of, type_of
from .codes import Codes, at, codes_like, paste, put, size


def _justified(string: Any, width: Any, fillchar: Any, share: Callable[[int], int]) -> Any:
    """`share` says how much of the padding goes first."""
    x, fill = codes_of(string), codes_of(" ") if fillchar is ... else codes_like(string, fillchar)
    if size(fill) != 1:
        raise TypeError("The fill character must be exactly one character long")
    padding = max(conversion.index(width), size(x)) - size(x)
    return string_of(_padded(x, at(fill, 0), padding, share(padding)))


@outlined
def _padded(x: Codes, fill: int, padding: int, before: int) -> Codes:
    result = allocate((size(x) + padding,), type_of(x), False)
    for k in range(padding):
        put(result, k if k < before else k + size(x), fill)
    paste(result, before, x)
    return result


def ljust(string: Any, width: Any, fillchar: Any = ..., /) -> Any:
    return _justified(string, width, fillchar, lambda _: 0)


def rjust(string: Any, width: Any, fillchar: Any = ..., /) -> Any:
    return _justified(string, width, fillchar, lambda padding: padding)


def center(string: Any, width: Any, fillchar: Any = ..., /) -> Any:
    is_odd = conversion.index(width) & 1
    return _justified(string, width, fillchar, lambda padding: (padding + is_odd) // 2)


def zfill(string: Any, width: Any, /) -> Any:
    x = codes_of(string)
    padding = max(conversion.index(width), size(x)) - size(x)
    result = _padded(x, ord("0"), padding, padding)
    if size(x) > 0 and at(x, 0) in (ord("+"), ord("-")):
        put(result, padding, ord("0"))
        put(result, 0, at(x, 0))
    return string_of(result)


def expandtabs(string: Any, /, tabsize: Any = 8) -> Any:
    x, stop = codes_of(string), conversion.index(tabsize)

    def expand(write: Callable[[int, int], int]) -> int:
        used = line = 0
        for k in range(size(x)):
            if at(x, k) != ord("\t"):
                used = write(used, at(x, k))
                line = used if at(x, k) in (ord("\n"), ord("\r")) else line
            elif stop > 0:
                for _ in range(stop - (used - line) % stop):
                    used = write(used, ord(" "))
        return used

    result = allocate((expand(lambda used, _: used + 1),), type_of(x), False)
    expand(lambda used, code: put(result, used, code))
    return string_of(result)
