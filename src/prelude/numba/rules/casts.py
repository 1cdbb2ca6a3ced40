"""Numba's conversions between numbers, which never raise."""

from typing import Any

from ...conversion import NUMBERS, construct, unchecked, unwrapped
from ...intrinsics import cast, category, length_of, python_type
from ...numpy.dtypes import complex64, float32, kind, strong, uint64
from ...protocols import plain


def narrowed(x: Any, to: Any) -> Any:
    """Integers wrap, and so does a float that is a little out of an integer's range."""
    if category(x) == "wide":
        return cast(x if kind(to) in "fc" else cast(x, uint64), to)
    return unchecked(x, to)


def is_number(x: Any) -> bool:
    return category(x) in NUMBERS


def call(cls: Any, *args: Any) -> Any:
    """Of a scalar class. `int` keeps the width of an integer, and `float` that of a float."""
    given = tuple(unwrapped(plain(x)) for x in args)
    if length_of(given) == 0 or False in tuple(is_number(x) for x in given):
        return construct(cls, *args)
    if cls is complex and False not in tuple(strong(x) is float32 for x in given):
        return construct(complex64, *given)
    x = given[0]
    if length_of(given) > 1 or (kind(x) == "c" and kind(cls) != "c"):
        return construct(cls, *given)
    is_kept = (cls is int and kind(x) in "ui") or (cls is float and kind(x) == "f")
    return x if is_kept else narrowed(x, cls)


def boxed(x: Any) -> Any:
    """What Python gets from a jitted function. A uint64 stays one, since an int may not hold it."""
    if category(x) == "tuple":
        return tuple(boxed(item) for item in x)
    return cast(x, python_type(x)) if category(x) == "numpy" and strong(x) is not uint64 else x
