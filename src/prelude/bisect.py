"""The `bisect` module."""

from collections.abc import Callable
from typing import Any

from .conversion import index
from .intrinsics import primitive

__all__ = ["bisect", "bisect_left", "bisect_right", "insort", "insort_left", "insort_right"]


def _search(a: Any, lo: Any, hi: Any, key: Any, is_before: Callable[[Any], Any]) -> int:
    """The first position whose key is not before what is sought."""
    low, high = index(lo), -1 if hi is None else index(hi)
    if low < 0:
        raise ValueError("lo must be non-negative")
    if high == -1:
        high = len(a)
    while low < high:
        middle = primitive("add", low, primitive("shr", primitive("sub", high, low), 1))
        if is_before(a[middle] if key is None else key(a[middle])):
            low = primitive("add", middle, 1)
        else:
            high = middle
    return low


def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, key, lambda item: item < x)


def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, key, lambda item: not x < item)


def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
