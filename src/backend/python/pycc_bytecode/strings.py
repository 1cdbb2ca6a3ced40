"""The runtime's routines for strings and bytes, by way of Python's own."""

from collections.abc import Callable, Iterable

from .arrays import Array, nothing
from .calls import Call
from .numbers import bitcast


def codes(array: Array) -> list[int]:
    return [array.load(position)[0] for position in range(array.shape[0])]


def decoded(array: Array) -> str:
    return "".join(map(chr, codes(array)))


def new_string(call: Call, dtype: str, contents: list[int]) -> tuple[bool, Array]:
    if not (array := call.allocate(dtype, (len(contents),))):
        return False, nothing(dtype, 1)
    array.fill((code,) for code in contents)
    return True, array


def pycc_text(call: Call, pieces: Iterable[object]) -> tuple[bool, Array]:
    return new_string(call, "u4", [ord(it) for piece in pieces for it in str(piece)])


def pycc_concatenate(call: Call, left: Array, right: Array) -> tuple[bool, Array]:
    return new_string(call, left.dtype, codes(left) + codes(right))


def pycc_read_float(_: Call, text: Array) -> tuple[bool, int]:
    try:
        return True, bitcast(float(decoded(text)), "f8", "i8")
    except ValueError:
        return True, -1


def pycc_hash_string(_: Call, string: Array) -> tuple[bool, int]:
    return True, hash(bytes(codes(string)) if string.dtype == "u1" else decoded(string))


def pycc_hash_none(_: int) -> int:
    return hash(None)


def formatted(number: float, *field: int) -> str:
    fill, align, sign, drops_zero, is_alternate, width, separator, precision, letter = field
    flags = f"{chr(sign)}{'z' * drops_zero}{'#' * is_alternate}{width or ''}{chr(separator)}"
    rest = f"{flags}{f'.{precision}' * (precision >= 0)}{chr(letter)}".replace("\0", "")
    return format(number, chr(fill) + chr(align) + rest)


def pycc_classes(code: int) -> int:
    c = chr(code)
    is_ignored_by_case = f"A{c}Σ".lower()[-1] == "ς" and f"{c}Σ".lower()[-1] != "ς"
    kinds = c.isalpha(), c.isdigit(), c.isnumeric(), c.islower(), c.isupper(), c.istitle()
    uses = is_ignored_by_case, c.isprintable(), c.isidentifier(), f"a{c}".isidentifier()
    return sum(holds << bit for bit, holds in enumerate(kinds + uses))


def pycc_decimal(code: int) -> int:
    return int(chr(code)) if chr(code).isdecimal() else -1


def changing(change: Callable[[str], str]) -> Callable[[int], int]:
    return lambda code: sum(ord(c) << 21 * place for place, c in enumerate(change(chr(code))))


pycc_lower, pycc_upper = changing(str.lower), changing(str.upper)
pycc_title, pycc_casefold = changing(str.title), changing(str.casefold)
