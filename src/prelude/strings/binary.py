"""Making bytes of numbers, and numbers of bytes."""

from typing import Any

from ..conversion import index
from ..intrinsics import (
    allocate,
    cast,
    category,
    codes_of,
    describe,
    primitive,
    static_error,
    string_of,
)
from ..numpy.dtypes import uint8, uint32
from .characters import is_ascii_space
from .codes import ROOM, Codes, at, between, codes_like, hex_digit, made, put, size, with_room
from .encodings import encode
from .numbers import digit
from .operators import needle, search


def construct(source: Any = 0, encoding: Any = ..., errors: Any = "strict") -> bytes:
    """A call of `bytes`."""
    what = category(source)
    if (what == "str") == (encoding is ...):
        static_error("bytes() takes an encoding with a string, and with nothing else")
    if what == "str":
        return encode(source, encoding, errors)
    if what == "bytes":
        return source
    if what == "array" and source.ndim > 0:
        return source.tobytes()
    if what not in ("python", "numpy", "array"):
        return _collected(source)
    if index(source) < 0:
        raise ValueError("negative count")
    return made(uint8, index(source), lambda _: 0)


def _collected(numbers: Any) -> bytes:
    result, used = allocate((ROOM,), uint8, False), 0
    for number in numbers:
        if not 0 <= index(number) < 256:
            raise ValueError("bytes must be in range(0, 256)")
        result = with_room(result, used, 1)
        used = put(result, used, index(number))
    return between(result, 0, used)


def hex(data: bytes, /, sep: Any = "", bytes_per_sep: Any = 1) -> str:
    x, gap, group = codes_of(data), codes_of(sep), index(bytes_per_sep)
    if size(gap) > 1:
        raise ValueError("sep must be length 1.")
    result, used = allocate(((2 + size(gap)) * size(x),), uint32, False), 0
    for k in range(size(x)):
        if (
            size(gap) > 0
            and k > 0
            and group != 0
            and (size(x) - k if group > 0 else k) % group == 0
        ):
            used = put(result, used, at(gap, 0))
        used = put(result, put(result, used, hex_digit(at(x, k), 1)), hex_digit(at(x, k), 0))
    return between(result, 0, used)


def fromhex(string: str, /) -> bytes:
    x = codes_like("", string)
    result, used, k = allocate((size(x) // 2,), uint8, False), 0, 0

    def value_at(position: int) -> int:
        if position == size(x) or digit(at(x, position)) >= 16:
            raise ValueError(
                f"non-hexadecimal number found in fromhex() arg at position {position}"
            )
        return digit(at(x, position))

    while k < size(x):
        if is_ascii_space(at(x, k)):
            k += 1
        else:
            used, k = put(result, used, 16 * value_at(k) + value_at(k + 1)), k + 2
    return between(result, 0, used)


def maketrans(frm: bytes, to: bytes, /) -> bytes:
    x, y, table = codes_like(b"", frm), codes_like(b"", to), allocate((256,), uint8, False)
    if size(x) != size(y):
        raise ValueError("maketrans arguments must have same length")
    for code in range(256):
        put(table, code, code)
    for k in range(size(x)):
        put(table, at(x, k), at(y, k))
    return string_of(table)


def translate(data: bytes, table: Any, /, delete: Any = ...) -> bytes:
    x, codes = codes_of(data), None if table is None else codes_like(data, table)
    if codes is not None and size(codes) != 256:
        raise ValueError("translation table must be 256 characters long")
    result, used = allocate((size(x),), uint8, False), 0
    for code in data:
        if delete is ... or search(codes_like(data, delete), needle(data, code), 0) < 0:
            used = put(result, used, code if codes is None else at(codes, code))
    return between(result, 0, used)


def _is_little(byteorder: Any) -> bool:
    if category(byteorder) != "str":
        static_error(f"byteorder must be a string, not {describe(byteorder)}")
    if byteorder not in ("little", "big"):
        raise ValueError("byteorder must be either 'little' or 'big'")
    return byteorder == "little"


def to_bytes(x: Any, /, length: Any = 1, byteorder: str = "big", *, signed: Any = False) -> bytes:
    if category(x) != "python":
        static_error(f"{describe(x)} has no attribute `to_bytes`")
    number, count, is_little = index(x), index(length), _is_little(byteorder)
    if count < 0:
        raise ValueError("length argument must be non-negative")
    if number < 0 and not signed:
        raise OverflowError("can't convert negative int to unsigned")
    if primitive("shr", number, max(8 * min(count, 8) - bool(signed), 0)) not in (0, -1):
        raise OverflowError("int too big to convert")
    return made(
        uint8,
        count,
        lambda k: primitive("shr", number, 8 * min(k if is_little else count - 1 - k, 8)),
    )


def from_bytes(bytes: Any, byteorder: str = "big", *, signed: Any = False) -> int:
    if category(bytes) in ("python", "numpy"):
        static_error(f"cannot convert {describe(bytes)} to bytes")
    x: Codes = codes_of(construct(bytes))
    is_little, number = _is_little(byteorder), 0
    for k in range(size(x)):
        code = at(x, size(x) - 1 - k if is_little else k)
        number = 256 * number + (code - 256 * cast(signed and k == 0 and code >= 128, bool))
    return number
