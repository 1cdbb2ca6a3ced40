"""A tuple with one item replaced."""

from typing import Any

from ....intrinsics import length_of, static_range

__all__ = ["tuple_setitem"]


def tuple_setitem(tup: tuple[Any, ...], idx: Any, val: Any) -> tuple[Any, ...]:
    if not 0 <= idx < length_of(tup):
        raise IndexError("tuple index out of range")
    return tuple(val if k == idx else tup[k] for k in static_range(length_of(tup)))
