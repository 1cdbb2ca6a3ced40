"""`str`, `repr` and `ascii`. The compiler itself writes strings, numbers and None."""

from typing import Any

from .. import exceptions
from ..containers.iterators import transformed
from ..intrinsics import (
    address_of,
    category,
    class_of,
    codes_of,
    describe,
    is_constant,
    is_object,
    length_of,
    static_error,
    static_range,
    string_of,
)
from ..numpy.dtypes import kind
from ..protocols import builtin_name, method
from .arrays import array_text
from .characters import within
from .codes import positions
from .encodings import decode
from .escapes import in_ascii, quoted


def construct(object: Any = "", encoding: Any = ..., errors: Any = ...) -> str:
    """A call of `str`."""
    if encoding is ... and errors is ...:
        return f"{object!s}"
    if category(object) != "bytes":
        static_error(f"only bytes can be decoded, not {describe(object)}")
    return decode(
        object, "utf-8" if encoding is ... else encoding, "strict" if errors is ... else errors
    )


def to_str(x: Any) -> str:
    if category(x) == "exception":
        return exceptions.to_str(x)
    if category(x) == "array":
        return array_text(x)
    return repr(x) if method(x, "__str__") is None else returned(x.__str__(), "__str__")


def returned(text: Any, name: str) -> str:
    """The result of a special method."""
    if category(text) != "str":
        static_error(f"{name} must return a string, not {describe(text)}")
    return text


def repr(obj: Any, /) -> str:
    what = category(obj)
    if what in ("python", "wide", "none", "type", "exception type"):
        return f"{obj!s}"
    if what == "numpy":
        digits = f"{obj!s}".strip("()") if kind(obj) == "c" else f"{obj!s}"
        return f"np.{digits}_" if kind(obj) == "b" else f"{describe(obj)}({digits})"
    if what == "str" and is_constant(obj) and _needs_no_escape(obj):
        return f"'{obj}'"
    if what in ("str", "bytes"):
        return string_of(quoted(codes_of(obj)))
    if what == "exception":
        return exceptions.to_repr(obj)
    if what == "class":
        return f"<class '{obj.__name__}'>"
    if what == "tuple":
        return f"({_spelt_out(obj)},)" if length_of(obj) == 1 else f"({_spelt_out(obj)})"
    if what == "list":
        return f"[{_spelt_out(obj)}]"
    if what == "range":
        return f"range({obj.start}, {obj.stop}{'' if obj.step == 1 else f', {obj.step}'})"
    if what == "slice":
        return f"slice({_spelt_out((obj.start, obj.stop, obj.step))})"
    if what in ("dtype", "ellipsis"):
        return "Ellipsis" if obj is ... else f"dtype('{obj.name}')"
    if method(obj, "__repr__") is not None:
        return returned(obj.__repr__(), "__repr__")
    if builtin_name(obj) is not None:
        return f"<class '{builtin_name(obj)}'>"
    if class_of(obj) is not None and is_object(obj):
        return f"<{class_of(obj).__name__} object at {address_of(obj):#x}>"
    static_error(f"turning `{describe(obj)}` into text is not supported")


def ascii(obj: Any, /) -> str:
    return string_of(in_ascii(codes_of(repr(obj))))


def listed(items: Any) -> str:
    """The `repr` of each item of an iterable, with commas between them."""
    return ", ".join(transformed(items, repr))


def _spelt_out(items: Any) -> str:
    text = ""
    for k in static_range(length_of(items)):
        text = f"{text}, {items[k]!r}" if k else f"{items[k]!r}"
    return text


def _needs_no_escape(constant: str) -> bool:
    for k in positions(constant, 0):
        if not within(ord(constant[k]), " ", "~") or constant[k] in "'\\":
            return False
    return True
