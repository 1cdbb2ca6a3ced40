"""The operators of strings and bytes. The compiler does `s[i]`, and most of what is constant."""

from typing import Any

from ..conversion import index
from ..intrinsics import (
    allocate,
    cast,
    category,
    codes_of,
    constant_code,
    is_constant,
    length_of,
    outlined,
    primitive,
    routine,
    stretch,
    string_of,
    type_of,
)
from ..numpy.dtypes import uint64
from ..numpy.shapes import integer, is_known
from ..numpy.slicing import resolved
from .codes import Codes, at, codes_like, made, paste, size

# A constant of at most this many characters is compared with no loop.
_SHORT = 8

# No array is longer.
_LONGEST = 1 << 56


def concatenate(a: Any, b: Any) -> Any:
    x, y = codes_of(a), codes_like(a, b)
    return string_of(routine("pycc_concatenate", x, x, y))


def repeat(string: Any, count: Any) -> Any:
    return string_of(_repeated(codes_of(string), max(index(count), 0)))


@outlined
def _repeated(x: Codes, count: int) -> Codes:
    if size(x) == 0:
        return x
    if count > _LONGEST // size(x):
        if count > ((1 << 63) - 1) // size(x):
            raise OverflowError("repeated string is too long")
        raise MemoryError
    result = allocate((count * size(x),), type_of(x), False)
    for k in range(count):
        paste(result, k * size(x), x)
    return result


def getitem(string: Any, key: Any) -> Any:
    if category(key) != "slice":
        return string[integer(key)]
    x = codes_of(string)
    start, count, step = resolved(key, size(x))
    if is_known(step, 1):
        return string_of(stretch(x, primitive("min", start, size(x)), count))
    return made(x, count, lambda k: at(x, primitive("add", start, primitive("mul", k, step))))


def matches(x: Codes, start: int, y: Codes) -> bool:
    """Whether `y` stands in `x` at a position from which it fits."""
    if is_known(size(y), 1):
        return at(x, start) == at(y, 0)
    rest = stretch(x, start, size(y))
    for k in range(size(y)):
        if at(rest, k) != at(y, k):
            return False
    return True


def equal(a: Any, b: Any) -> bool:
    if is_constant(a):
        a, b = b, a
    x = codes_of(a)
    if not (is_constant(b) and length_of(b) <= _SHORT):
        y = codes_of(b)
        return size(x) == size(y) and matches(x, 0, y)
    if size(x) != length_of(b):
        return False
    same = True
    for k, character in enumerate(b):
        same &= at(x, k) == constant_code(character)
    return same


def difference(a: Any, b: Any) -> int:
    """Below zero if `a` comes first, and above if `b` does."""
    x, y = codes_of(a), codes_of(b)
    common = min(size(x), size(y))
    if is_known(common, 1):
        return at(x, 0) - at(y, 0) or size(x) - size(y)
    for k in range(common):
        if at(x, k) != at(y, k):
            return at(x, k) - at(y, k)
    return size(x) - size(y)


def needle(string: Any, part: Any) -> Codes:
    """The codes to look for. In bytes, that may be a number."""
    if category(string) == "bytes" and category(part) in ("python", "numpy"):
        code = index(part)
        if not 0 <= code < 256:
            raise ValueError("byte must be in range(0, 256)")
        return codes_of(made(codes_of(string), 1, lambda _: code))
    return codes_like(string, part)


def search(x: Codes, y: Codes, start: int) -> int:
    """Where `y` first stands in `x` from `start` on, or -1."""
    if size(y) == 0:
        return start if start <= size(x) else -1
    first = at(y, 0)
    for k in range(start, size(x) - size(y) + 1):
        if at(x, k) == first and matches(x, k, y):
            return k
    return -1


def contains(string: Any, part: Any) -> bool:
    y = needle(string, part)
    if is_constant(string) and length_of(string) <= _SHORT and is_known(size(y), 1):
        found = False
        for character in string:
            found |= at(y, 0) == constant_code(character)
        return found
    return search(codes_of(string), y, 0) >= 0


def digest(string: Any) -> int:
    """A quick hash for dicts and sets, with all of its bits mixed. It is not that of `hash`."""
    x = codes_of(string)
    state, factor = cast(size(x), uint64), cast(0x9E3779B97F4A7C15, uint64)
    for k in range(size(x)):
        state = (state ^ cast(at(x, k), uint64)) * factor
    return cast(state ^ (state >> 32), int)
