"""The `copy` module."""

from typing import Any

from .collections import Counter, OrderedDict, defaultdict, deque
from .containers.dicts import is_dict
from .containers.tables import Table
from .containers.tuples import is_tuple
from .intrinsics import (
    address_of,
    ancestors,
    category,
    class_of,
    copy_row,
    describe,
    is_object,
    length_of,
    new_rows,
    static_error,
    static_range,
)
from .protocols import method

__all__ = ["copy", "deepcopy"]

_DEEPEST = 4


def _is_container(x: Any) -> bool:
    return class_of(x) in (list, dict, set, deque, defaultdict, Counter, OrderedDict)


def copy(x: Any) -> Any:
    if category(x) == "array":
        return x.copy(order="K")
    if _is_container(x):
        return x.copy()
    if method(x, "__copy__") is not None:
        return x.__copy__()
    if _is_atom(x) or is_tuple(x) or class_of(x) is frozenset:
        return x
    is_plain = class_of(x) is not None and Table not in ancestors(class_of(x))
    if not is_plain or method(x, "__next__") is not None:
        static_error(f"`{describe(x)}` cannot be copied")
    if not is_object(x):
        return x
    new = new_rows(1, x)
    copy_row(new, 0, x, 0)
    return new


def _is_atom(x: Any) -> bool:
    """Whether nothing in it can change."""
    if category(x) == "tuple":
        return False not in tuple(_is_atom(item) for item in x)
    return category(x) in (
        "python", "numpy", "wide", "str", "bytes", "none", "range", "function", "type", "class",
        "dtype",
    )  # fmt: skip


def deepcopy(x: Any) -> Any:
    if category(x) == "array":
        return copy(x)
    return _deep(x, tuple({} for _ in static_range(_DEEPEST)))


def _deep(x: Any, known: tuple[Any, ...]) -> Any:
    """`known` has the copies so far by address, in a dict for each depth, whose types differ."""
    if _is_atom(x):
        return x
    if not _is_container(x) or length_of(known) == 0:
        static_error(
            f"deepcopy() does not take `{describe(x)}` here",
            f"it takes an array, or containers of numbers and strings, up to {_DEEPEST} deep",
        )
    address = address_of(x._itself() if class_of(x) is list else x)
    if address in known[0]:
        return known[0][address]
    new = known[0][address] = x.copy()
    for place in x if is_dict(x) else () if class_of(x) is set else range(len(x)):
        new[place] = _deep(x[place], known[1:])
    if is_dict(x) or class_of(x) is set:
        for key in x:
            _require_atom(key)
    return new


def _require_atom(key: Any) -> None:
    if not _is_atom(key):
        static_error(f"deepcopy() does not take `{describe(key)}` as a key")
