"""The builtins to which Numba gives other types, or no errors."""

from typing import Any

from ... import builtins
from ...arithmetic.floats import is_finite, like
from ...arithmetic.rounding import power_of_ten
from ...conversion import index
from ...intrinsics import cast, category, length_of, primitive, promote
from ...numpy.dtypes import float64, int8, int64, kind, strong
from ...numpy.elementwise import kernels
from .casts import boxed, is_number

__all__ = ["abs", "isinstance", "max", "min", "print", "round"]


def counting(*bounds: Any) -> range:
    """`range`, which truncates floats."""
    return range(*(cast(x, int) if is_number(x) and kind(x) == "f" else x for x in bounds))


def abs(x: Any, /) -> Any:
    if not is_number(x):
        return builtins.abs(x)
    return kernels.scalar_absolute(cast(x, int8 if kind(x) == "b" else strong(x)))


def round(number: Any, ndigits: Any = None) -> Any:
    if not is_number(number) or kind(number) == "c":
        return builtins.round(number, ndigits)
    x = cast(number, strong(number) if kind(number) == "f" else float64)
    if ndigits is None:
        return cast(primitive("rint", x), int64)
    # Only the whole number has the precision of `x`.
    wide, scale = cast(x, float64), power_of_ten(primitive("abs", index(ndigits)))
    whole = cast(
        primitive("rint", like(x, wide * scale if ndigits >= 0 else wide / scale)), float64
    )
    rounded = like(x, whole / scale if ndigits >= 0 else whole * scale)
    return rounded if is_finite(rounded) else x


def _unified(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Several numbers, or one tuple of them, as numbers of one class."""
    if category(args) != "tuple" or length_of(args) == 0:
        return args
    if length_of(args) == 1:
        return (_unified(args[0]),) if _are_numbers(args[0]) else args
    if not _are_numbers(args):
        return args
    to = promote(*(strong(x) for x in args))
    return tuple(cast(x, to) for x in args)


def _are_numbers(items: Any) -> bool:
    return category(items) == "tuple" and False not in tuple(is_number(x) for x in items)


def min(*args: Any, **keywords: Any) -> Any:
    return builtins.min(*_unified(args), **keywords)


def max(*args: Any, **keywords: Any) -> Any:
    return builtins.max(*_unified(args), **keywords)


def isinstance(obj: Any, class_or_tuple: Any, /) -> bool:
    """Python's class of a width and NumPy's are the same."""
    if category(class_or_tuple) == "tuple":
        return True in tuple(isinstance(obj, option) for option in class_or_tuple)
    if not is_number(obj):
        return builtins.isinstance(obj, class_or_tuple)
    if category(class_or_tuple) == "type":
        return strong(obj) is strong(class_or_tuple)
    return builtins.isinstance(cast(obj, strong(obj)), class_or_tuple)


def print(*args: Any, **keywords: Any) -> None:
    builtins.print(*boxed(args), **keywords)
