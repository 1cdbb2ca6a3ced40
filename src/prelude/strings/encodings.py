"""Between `str` and `bytes`."""

from typing import Any

from ..intrinsics import (
    allocate,
    category,
    codes_of,
    describe,
    is_constant,
    outlined,
    static_error,
    string_of,
)
from ..numpy.dtypes import uint8, uint32
from .characters import within
from .codes import Codes, at, copied, made, put, size
from .escapes import escaped

# Each encoding under its own name, and then its others.
_ENCODINGS = (
    ("utf-8", "utf8", "u8"),
    ("ascii", "us-ascii"),
    ("latin-1", "latin1", "latin", "l1", "iso-8859-1", "iso8859-1"),
)
_HANDLERS = ("strict", "ignore", "replace")


def _codec(encoding: Any, errors: Any) -> str:
    if category(errors) != "str" or not is_constant(errors) or errors not in _HANDLERS:
        static_error(f"`errors` must be a constant, and one of {_HANDLERS}")
    if category(encoding) != "str" or not is_constant(encoding):
        static_error(f"the encoding must be a constant string, not {describe(encoding)}")
    spelt = ""
    for c in tuple(encoding):
        spelt += "-" if c in "_ " else chr(ord(c) | 32) if within(ord(c), "A", "Z") else c
    for names in _ENCODINGS:
        if spelt in names:
            return names[0]
    static_error(f"the encoding '{encoding}' is not supported", "use UTF-8, ASCII or Latin-1")


def complaint(encoding: str, object: Any, start: int, end: int, reason: str) -> str:
    """The `str` of a UnicodeEncodeError or a UnicodeDecodeError."""
    verb, noun = ("encode", "character") if category(object) == "str" else ("decode", "byte")
    what = f"{noun}s in position {start}-{end - 1}"
    if end == start + 1 and 0 <= start < len(object):
        code = at(codes_of(object), start)
        shown = f"'{escaped(code)}'" if noun == "character" else f"0x{escaped(code)[2:]}"
        what = f"{noun} {shown} in position {start}"
    return f"'{encoding}' codec can't {verb} {what}: {reason}"


def encode(string: str, /, encoding: str = "utf-8", errors: str = "strict") -> bytes:
    return string_of(_encoded(codes_of(string), _codec(encoding, errors), errors))


def _is_encodable(code: int, codec: str) -> bool:
    if codec == "utf-8":
        return not within(code, 0xD800, 0xDFFF)
    return code < (128 if codec == "ascii" else 256)


@outlined
def _encoded(x: Codes, codec: str, errors: str) -> Codes:
    bits = 0
    for k in range(size(x)):
        bits |= at(x, k)
    if bits < 128:
        return codes_of(made(uint8, size(x), lambda k: at(x, k)))
    result, used = allocate((size(x) * (4 if codec == "utf-8" else 1),), uint8, False), 0
    for k in range(size(x)):
        code = at(x, k)
        if not _is_encodable(code, codec):
            if errors == "strict":
                _refuse_character(x, k, codec)
            used = put(result, used, ord("?")) if errors == "replace" else used
        elif code < 128 or codec != "utf-8":
            used = put(result, used, code)
        else:
            more = 1 + (code >= 0x800) + (code >= 0x10000)
            used = put(result, used, 0xFF80 >> more | code >> 6 * more)
            for rest in range(more - 1, -1, -1):
                used = put(result, used, 0x80 | code >> 6 * rest & 0x3F)
    return copied(result, used)


def _refuse_character(x: Codes, start: int, codec: str) -> None:
    stop = start + 1
    while stop < size(x) and not _is_encodable(at(x, stop), codec):
        stop += 1
    reason = f"ordinal not in range({128 if codec == 'ascii' else 256})"
    reason = "surrogates not allowed" if codec == "utf-8" else reason
    raise UnicodeEncodeError(codec, string_of(x), start, stop, reason)


def decode(data: bytes, /, encoding: str = "utf-8", errors: str = "strict") -> str:
    x, codec = codes_of(data), _codec(encoding, errors)
    if codec == "latin-1":
        return made(uint32, size(x), lambda k: at(x, k))
    return string_of(_decoded(x, codec, errors))


@outlined
def _decoded(x: Codes, codec: str, errors: str) -> Codes:
    result, used, start = allocate((size(x),), uint32, False), 0, 0
    while start < size(x):
        code, stop = at(x, start), start + 1
        if code >= 128:
            code, stop = _sequence(x, start) if codec == "utf-8" else (-1, stop)
        if code < 0 and errors == "strict":
            reason = _flaw(x, start, stop) if codec == "utf-8" else "ordinal not in range(128)"
            raise UnicodeDecodeError(codec, string_of(x), start, stop, reason)
        if code >= 0 or errors == "replace":
            used = put(result, used, code if code >= 0 else 0xFFFD)
        start = stop
    return result if used == size(x) else copied(result, used)


def _sequence(x: Codes, start: int) -> tuple[int, int]:
    """The code point of a UTF-8 sequence and its end, or -1 and the end of its valid part."""
    lead = at(x, start)
    if not within(lead, 0xC2, 0xF4):
        return -1, start + 1
    more = 1 + (lead >= 0xE0) + (lead >= 0xF0)
    # These bounds rule out needlessly long forms, surrogates, and what is beyond Unicode.
    least = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    most = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    code = lead & 0x3F >> more
    for k in range(start + 1, start + 1 + more):
        if k == size(x) or not within(at(x, k), least, most):
            return -1, k
        code, least, most = code << 6 | at(x, k) & 0x3F, 0x80, 0xBF
    return code, start + 1 + more


def _flaw(x: Codes, start: int, stop: int) -> str:
    if not within(at(x, start), 0xC2, 0xF4):
        return "invalid start byte"
    return "unexpected end of data" if stop == size(x) else "invalid continuation byte"
