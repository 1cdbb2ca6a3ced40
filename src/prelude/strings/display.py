"""`str` and `repr` of what the compiler does not write by itself."""

from typing import Any

from .. import exceptions
from ..intrinsics import category, describe, is_constant, length_of, static_error, static_range
from ..numpy.dtypes import kind


def to_str(x: Any) -> str:
    if category(x) == "exception":
        return exceptions.to_str(x)
    return repr(x)


def repr(x: Any, /) -> str:
    what = category(x)
    if what in ("python", "wide", "none", "type"):
        return str(x)
    if what == "numpy" and kind(x) in "uif":
        return f"{describe(x)}({x!s})"
    if what == "str" and is_constant(x):
        return f"'{x}'"
    if what == "exception":
        return exceptions.to_repr(x)
    if what == "exception type":
        return f"<class '{x.__name__}'>"
    if what == "tuple":
        return f"({_listed(x)},)" if length_of(x) == 1 else f"({_listed(x)})"
    if what == "list":
        return f"[{_listed(x)}]"
    static_error(f"turning `{describe(x)}` into text is not supported")


def _listed(items: Any) -> str:
    text = ""
    for k in static_range(length_of(items)):
        text = f"{text}, {items[k]!r}" if k else f"{items[k]!r}"
    return text
