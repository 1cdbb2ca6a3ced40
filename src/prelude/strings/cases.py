"""The methods that test the classes of characters, and those that change their case."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import allocate, codes_of, libm, outlined, string_of, type_of
from ..numpy.shapes import is_known
from . import characters
from .characters import has_class, is_cased, is_lower, is_title, is_upper, within
from .codes import Codes, at, copied, is_bytes, made, put, size

Test = Callable[[Codes, int], bool]

_SIGMA, _SMALL_SIGMA, _FINAL_SIGMA = 0x3A3, 0x3C3, 0x3C2


def _each(x: Codes, test: Test) -> bool:
    if is_known(size(x), 1):
        return test(x, at(x, 0))
    for k in range(size(x)):
        if not test(x, at(x, k)):
            return False
    return True


def _only(string: Any, test: Test) -> bool:
    x = codes_of(string)
    return size(x) > 0 and _each(x, test)


def isalnum(string: Any, /) -> bool:
    return _only(string, characters.is_alphanumeric)


def isalpha(string: Any, /) -> bool:
    return _only(string, characters.is_alpha)


def isascii(string: Any, /) -> bool:
    return _each(codes_of(string), lambda _, code: code < 128)


def isdecimal(string: str, /) -> bool:
    return _only(string, lambda _, code: characters.decimal(code) >= 0)


def isdigit(string: Any, /) -> bool:
    return _only(string, characters.is_digit)


def isnumeric(string: str, /) -> bool:
    return _only(string, characters.is_numeric)


def isprintable(string: str, /) -> bool:
    return _each(codes_of(string), characters.is_printable)


def isspace(string: Any, /) -> bool:
    return _only(string, characters.is_space)


def isidentifier(string: str, /) -> bool:
    x = codes_of(string)
    starts = size(x) > 0 and has_class(at(x, 0), characters.STARTS_NAME)
    return starts and _each(x, lambda _, code: has_class(code, characters.CONTINUES_NAME))


def _has_one_case(x: Codes, test: Test) -> bool:
    if is_known(size(x), 1):
        return test(x, at(x, 0))
    found = False
    for k in range(size(x)):
        if is_cased(x, at(x, k)):
            if not test(x, at(x, k)):
                return False
            found = True
    return found


def islower(string: Any, /) -> bool:
    return _has_one_case(codes_of(string), is_lower)


def isupper(string: Any, /) -> bool:
    return _has_one_case(codes_of(string), is_upper)


def istitle(string: Any, /) -> bool:
    x, found, in_word = codes_of(string), False, False
    for k in range(size(x)):
        cased = is_cased(x, at(x, k))
        if cased and is_title(x, at(x, k)) == in_word:
            return False
        found, in_word = found | cased, cased
    return found


def lower(string: Any, /) -> Any:
    return _recased(string, "lower")


def upper(string: Any, /) -> Any:
    return _recased(string, "upper")


def casefold(string: str, /) -> str:
    return _recased(string, "casefold")


def swapcase(string: Any, /) -> Any:
    return _recased(string, "swapcase")


def capitalize(string: Any, /) -> Any:
    return _recased(string, "capitalize")


def title(string: Any, /) -> Any:
    return _recased(string, "title")


def _recased(string: Any, method: str) -> Any:
    x = codes_of(string)
    if method != "title" and is_known(size(x), 1) and not is_bytes(x) and at(x, 0) < 128:
        return characters.chr(_ascii_recased(x, 0, method))
    return string_of(_recased_codes(x, method))


@outlined
def _recased_codes(x: Codes, method: str) -> Codes:
    if is_bytes(x) or isascii(string_of(x)):
        return codes_of(made(x, size(x), lambda k: _ascii_recased(x, k, method)))
    result, used = allocate((3 * size(x),), type_of(x), False), 0
    for k in range(size(x)):
        packed = _unicode_recased(x, k, method)
        used = put(result, used, packed & 0x1FFFFF)
        while packed := packed >> 21:
            used = put(result, used, packed & 0x1FFFFF)
    return copied(result, used)


def _starts_word(x: Codes, position: int, method: str, is_letter: Test) -> bool:
    """Whether `title` or `capitalize` makes a capital here."""
    return position == 0 or (method == "title" and not is_letter(x, at(x, position - 1)))


def _is_ascii_letter(_: Codes, code: int) -> bool:
    return within(code | 32, "a", "z")


def _ascii_recased(x: Codes, position: int, method: str) -> int:
    code, is_capital = at(x, position), method == "upper"
    if method == "swapcase":
        is_capital = code & 32 != 0
    elif method in ("capitalize", "title"):
        is_capital = _starts_word(x, position, method, _is_ascii_letter)
    return (code & 95 if is_capital else code | 32) if _is_ascii_letter(x, code) else code


def _unicode_recased(x: Codes, position: int, method: str) -> int:
    """Up to three code points, of 21 bits each."""
    code = at(x, position)
    if method in ("upper", "casefold"):
        return libm(f"pycc_{method}", code)
    if method == "swapcase" and not is_upper(x, code):
        return libm("pycc_upper", code) if is_lower(x, code) else code
    if method in ("capitalize", "title") and _starts_word(x, position, method, is_cased):
        return libm("pycc_title", code)
    if code != _SIGMA:
        return libm("pycc_lower", code)
    ends_word = _meets_cased(x, position, -1) and not _meets_cased(x, position, 1)
    return _FINAL_SIGMA if ends_word else _SMALL_SIGMA


@outlined
def _meets_cased(x: Codes, position: int, step: int) -> bool:
    """Whether the nearest character on one side, but for accents and the like, has a case."""
    position += step
    while 0 <= position < size(x) and has_class(at(x, position), characters.IGNORED_BY_CASE):
        position += step
    return 0 <= position < size(x) and is_cased(x, at(x, position))
