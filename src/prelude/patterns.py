"""The tests of a `match` statement, and the parts of its subject."""

from typing import Any

from .containers.dicts import dict
from .intrinsics import category, describe, get_attribute, static_error
from .protocols import plain


def is_sequence(subject: Any, least: int, has_star: bool) -> bool:
    """Strings and arrays are not sequences to `match`."""
    if not isinstance(subject, (tuple, list, range)) and describe(subject) != "deque":
        return False
    return len(subject) >= least if has_star else len(subject) == least


def item(subject: Any, index: Any) -> Any:
    return subject[index]


def starred(subject: Any, before: int, after: int) -> Any:
    items = subject if category(plain(subject)) in ("tuple", "list") else list(subject)
    return list(items[before : len(subject) - after])


def is_mapping(subject: Any, keys: tuple[Any, ...]) -> bool:
    if not isinstance(subject, dict):
        return False
    for key in keys:
        if key not in subject:
            return False
    return True


def without(subject: Any, keys: tuple[Any, ...]) -> Any:
    rest = dict(subject)
    for key in keys:
        del rest[key]
    return rest


def is_instance(subject: Any, cls: Any, names: tuple[str, ...]) -> bool:
    """`names` are the attributes that the pattern asks for by keyword."""
    if not isinstance(subject, cls):
        return False
    for name in names:
        if not hasattr(subject, name):
            return False
    return True


def positional(subject: Any, cls: Any, position: int) -> Any:
    if position == 0 and cls in (bool, int, float, str, bytes, tuple, list, dict, set, frozenset):
        return subject
    if category(cls) != "class" or position >= len(getattr(cls, "__match_args__", ())):
        static_error(f"`{describe(subject)}` does not take {position + 1} patterns by position")
    return get_attribute(subject, cls.__match_args__[position])
