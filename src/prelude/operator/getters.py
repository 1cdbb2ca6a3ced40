"""Functions that make functions, mostly to be keys."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import category, is_constant, length_of, static_error, static_range

Getter = Callable[[Any], Any]


def _together(getters: tuple[Getter, ...]) -> Getter:
    if length_of(getters) == 1:
        return getters[0]
    return lambda obj: tuple(get(obj) for get in getters)


def _item_getter(key: Any) -> Getter:
    """A small constant is kept as the length of a tuple, which stays constant wherever it goes."""
    if category(key) == "python" and type(key) is int and is_constant(key) and 0 <= key < 64:
        marks = tuple(None for _ in static_range(key))
        return lambda obj: obj[length_of(marks)]
    return lambda obj: obj[key]


def itemgetter(item: Any, /, *items: Any) -> Getter:
    return _together(tuple(_item_getter(key) for key in (item, *items)))


def _attribute_getter(name: str) -> Getter:
    if not is_constant(name) or "." in name:
        static_error("attrgetter() takes constant names without dots", "write a lambda")
    return lambda obj: getattr(obj, name)


def attrgetter(attr: str, /, *attrs: str) -> Getter:
    return _together(tuple(_attribute_getter(name) for name in (attr, *attrs)))


def methodcaller(name: str, /, *args: Any, **keywords: Any) -> Getter:
    return lambda obj: getattr(obj, name)(*args, **keywords)
