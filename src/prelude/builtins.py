"""Python's built-in functions."""

from collections.abc import Callable
from typing import Any

from . import operations
from .arithmetic import integers, rounding
from .containers.dicts import dict, is_mapping
from .containers.iterators import enumerate, filter, is_counted, iter, map, next, reversed, zip
from .containers.lists import sorted
from .containers.sets import frozenset, set
from .containers.tuples import LongTuple
from .conversion import NUMBERS, construct, index
from .hashing import hash
from .intrinsics import (
    after,
    ancestors,
    category,
    changing,
    class_of,
    counted,
    describe,
    error_type,
    is_error_subclass,
    iterator_of,
    length_of,
    parts_of,
    primitive,
    samples,
    set_attribute,
    shape_of,
    static_error,
    type_of,
    write,
)
from .numpy.dtypes import complex128, float64, kind
from .numpy.elementwise import functions, table
from .protocols import builtin_name, classmethod, method, plain, property, staticmethod, unary
from .reflection import getattr, hasattr
from .strings.characters import chr, ord
from .strings.display import ascii, repr
from .strings.formats import bin, format, hex, oct

__all__ = [
    "abs", "all", "any", "ascii", "bin", "callable", "chr", "classmethod", "dict", "divmod",
    "enumerate", "filter", "format", "frozenset", "getattr", "hasattr", "hash", "hex", "isinstance",
    "issubclass", "iter", "len", "map", "max", "min", "next", "object", "oct", "ord", "pow",
    "print", "property", "repr", "reversed", "round", "set", "setattr", "sorted", "staticmethod",
    "sum", "super", "type", "zip",
]  # fmt: skip

_NO_ARRAYS = "the sum() of no arrays is not an array: give a start, or use np.sum(a, axis=0)"


def abs(x: Any, /) -> Any:
    return unary(x, "__abs__", "abs()") if category(x) == "other" else operations.abs(x)


def divmod(x: Any, y: Any, /) -> tuple[Any, Any]:
    if category(x) == "array" or category(y) == "array":
        return table.divmod(x, y)
    return x // y, x % y


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    for n in (base, exp, mod):
        if category(n) != "python" or kind(n) not in "bi":
            static_error(
                f"pow() with a modulus needs Python ints of 64 bits, not {describe(n)}",
                "convert it with int()",
            )
    return integers.modular_power(index(base), index(exp), index(mod))


def round(number: Any, ndigits: Any = None) -> Any:
    x = number
    if method(x, "__round__") is not None:
        return x.__round__() if ndigits is None else x.__round__(ndigits)
    if category(x) not in NUMBERS or kind(x) == "c" or (kind(x) == "b" and category(x) == "numpy"):
        static_error(f"round() does not take {describe(x)}", "np.round() takes arrays")
    if ndigits is None:
        return construct(int, primitive("rint", x) if kind(x) == "f" else x)
    if category(x) == "numpy":
        return functions.round(x, ndigits)
    if kind(x) == "f":
        return rounding.round_float(x, index(ndigits))
    return rounding.round_int(index(x), index(ndigits))


def min(*args: Any, key: Any = None, default: Any = ...) -> Any:
    return _extreme("min", lambda new, best: new < best, args, key, default)


def max(*args: Any, key: Any = None, default: Any = ...) -> Any:
    return _extreme("max", lambda new, best: new > best, args, key, default)


def _extreme(name: str, beats: Callable[..., Any], args: Any, key: Any, default: Any) -> Any:
    """The first item that no later one beats, so that a NaN counts only when it comes first."""
    has_default = category(default) != "ellipsis"
    if class_of(args) is LongTuple:
        if len(args) < 2:
            raise TypeError(f"{name}() needs an iterable, or several arguments")
        args = (args,)
    if length_of(args) == 0 or (length_of(args) > 1 and has_default):
        static_error(f"{name}() takes one iterable, or several arguments and no default")
    if length_of(args) == 2 and key is None:
        return _better(name, beats, args[0], args[1])
    items = iterator_of(args[0]) if length_of(args) == 1 else args
    if not is_counted(items):
        found = _best_pair(beats, items, key)
        return _fallback(name, default) if found is None else found[0]
    length, item, unroll = parts_of(items)
    if length == 0:
        return _fallback(name, default)
    best, rest = item(0), counted(length - 1, lambda i: item(i + 1), unroll)
    if key is None:
        for x in rest:
            best = _better(name, beats, best, x)
        return best
    best_key = key(best)
    for x in rest:
        new_key = key(x)
        if beats(new_key, best_key):
            best, best_key = x, new_key
    return best


def _fallback(name: str, default: Any) -> Any:
    if category(default) == "ellipsis":
        raise ValueError(f"{name}() iterable argument is empty")
    return default


def _best_pair(beats: Callable[..., Any], items: Any, key: Any) -> Any:
    """The best item and its key, or None if there are no items."""
    found = None
    for x in items:
        new_key = x if key is None else key(x)
        if found is None or beats(new_key, found[1]):
            found = x, new_key
    return found


def _better(name: str, beats: Callable[..., Any], best: Any, new: Any) -> Any:
    plain = category(best) in ("python", "numpy") and category(new) == category(best)
    if plain and type_of(new) is type_of(best) and kind(best) in "ui":
        return primitive(name, best, new)
    return new if beats(new, best) else best


def sum(iterable: Any, /, start: Any = 0) -> Any:
    if category(iterable) == "array" and length_of(shape_of(iterable)) > 1:
        # The total is an array from the first row on.
        if shape_of(iterable)[0] == 0:
            raise ValueError(_NO_ARRAYS)
        start, iterable = start + iterable[0], iterable[1:]
    elif category(start) in NUMBERS and _holds_arrays(iterable):
        total = None
        for x in iterable:
            total = start + x if total is None else total + x
        if total is None:
            raise ValueError(_NO_ARRAYS)
        return total
    for x in iterable:
        start = start + x
    return start


def _holds_arrays(iterable: Any) -> bool:
    """False for what is unrolled, where the total may change its type."""
    if category(iterable) in ("array", "range", "tuple", "list"):
        return False
    return "array" in tuple(category(x) for x in samples(lambda: _first(iterable)))


def _first(iterable: Any) -> Any:
    for x in iterable:
        return x
    return None


def any(iterable: Any, /) -> bool:
    for x in iterable:
        if x:
            return True
    return False


def all(iterable: Any, /) -> bool:
    for x in iterable:
        if not x:
            return False
    return True


def len(obj: Any, /) -> int:
    what = category(obj)
    if what == "array" and length_of(shape_of(obj)) > 0:
        return shape_of(obj)[0]
    if what in ("tuple", "list", "str", "bytes"):
        return length_of(obj)
    if what == "range":
        return parts_of(obj)[0]
    if what == "class" and plain(obj) is not obj:
        return length_of(plain(obj))
    if what != "other":
        static_error(f"{describe(obj)} has no len()")
    return obj.__len__()


def type(object: Any, /) -> Any:
    if category(object) == "exception":
        return error_type(object)
    if category(object) in ("str", "bytes"):
        return str if category(object) == "str" else bytes
    if class_of(object) is not None:
        return class_of(object)
    if category(object) not in NUMBERS:
        static_error(
            f"type() takes only numbers, strings and instances here, not {describe(object)}",
            "use isinstance()",
        )
    return type_of(object)


def isinstance(obj: Any, class_or_tuple: Any, /) -> bool:
    cls = class_or_tuple
    if category(obj) in ("iterator", "stepped"):
        static_error("isinstance() does not take an iterator")
    if category(cls) == "tuple":
        return True in tuple(isinstance(obj, option) for option in cls)
    if cls is dict:
        return is_mapping(obj)
    if cls is list or category(cls) == "class":
        return issubclass(class_of(obj), cls)
    if method(obj, "_plain_") is not None:
        return isinstance(plain(obj), cls)
    if class_of(obj) is LongTuple:
        return cls is tuple
    for name, known in (
        ("tuple", tuple),
        ("range", range),
        ("slice", slice),
        ("str", str),
        ("bytes", bytes),
    ):
        if cls is known:
            return category(obj) == name
    if category(cls) == "exception type":
        return issubclass(error_type(obj) if category(obj) == "exception" else class_of(obj), cls)
    if category(cls) != "type":
        return cls.holds(obj)
    if category(obj) not in NUMBERS:
        return False
    own = type_of(obj)
    base = (
        int if own is bool else float if own is float64 else complex if own is complex128 else own
    )
    return cls is own or cls is base


def issubclass(cls: Any, class_or_tuple: Any, /) -> bool:
    if category(class_or_tuple) == "tuple":
        return True in tuple(issubclass(cls, option) for option in class_or_tuple)
    if category(class_or_tuple) == "exception type":
        return is_error_subclass(cls, class_or_tuple)
    if category(class_or_tuple) != "class" and class_or_tuple is not list:
        static_error(
            "issubclass() takes only exceptions and the classes that a class statement defines"
        )
    return class_or_tuple is object or class_or_tuple in ancestors(cls)


class object:
    """What every class derives from, whether it says so or not."""

    def __setattr__(self, name: str, value: Any) -> None:
        """Compiled code calls this only by name, as the `__post_init__` of a frozen class does."""
        changing(self)
        set_attribute(self, name, value, True)


def super(cls: Any, instance: Any, /) -> Any:
    return after(cls, instance)


def callable(obj: Any, /) -> bool:
    what = category(obj)
    if what != "other":
        return what in ("function", "type", "class", "exception type")
    return builtin_name(obj) is not None or hasattr(obj, "__call__")


def setattr(obj: Any, name: str, value: Any, /) -> None:
    set_attribute(obj, name, value, False)


def print(
    *args: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: bool = False
) -> None:
    for name, text in (("sep", sep), ("end", end)):
        if text is not None and category(text) != "str":
            static_error(f"{name} must be None or a string, not {describe(text)}")
    gap, line = " " if sep is None else sep, ""
    for position, x in enumerate(args):
        line = f"{line}{gap}{x!s}" if position else str(x)
    line = f"{line}\n" if end is None else f"{line}{end}"
    if file is None:
        write(line)
    else:
        file.write(line)
    if flush:
        write("") if file is None else file.flush()
