"""The tests of a `match` statement, and the parts of its subject."""

from typing import Any

from .intrinsics import category, describe, static_error


def is_sequence(subject: Any, least: int, has_star: bool) -> bool:
    """Strings and arrays are not sequences to `match`."""
    if category(subject) not in ("tuple", "list", "range"):
        return False
    return len(subject) >= least if has_star else len(subject) == least


def item(subject: Any, index: Any) -> Any:
    return subject[index]


def starred(subject: Any, before: int, after: int) -> Any:
    return list(subject[before : len(subject) - after])


def is_mapping(subject: Any, keys: tuple[Any, ...]) -> bool:
    return False


def is_instance(subject: Any, cls: Any) -> bool:
    return isinstance(subject, cls)


def positional(subject: Any, cls: Any, position: int) -> Any:
    if position == 0 and cls in (bool, int, float, str, bytes, tuple, list):
        return subject
    static_error(f"`{describe(subject)}` does not take {position + 1} patterns by position")
