"""What entry points call, to convert containers and to reach the members of exported classes."""

from typing import Any

from . import enum
from .containers.dicts import dict, is_dict
from .containers.iterators import next, steps
from .containers.lists import List
from .containers.sets import set
from .dataclasses import fields, is_dataclass
from .enum import Enum, Flag, MixedInt
from .intrinsics import (
    ancestors,
    class_of,
    get_attribute,
    immutable,
    iterator_of,
    length_of,
    new_rows,
    set_attribute,
    whole,
)
from .mixed_dicts import is_mixed_dict
from .named_tuples import Named


def start(new: Any, length: int) -> None:
    """Initialises a container that is to get this many entries."""
    if class_of(new) is list:
        new._items, new._length, new._capacity = new_rows(length), 0, length
    else:
        new._start()


@whole
def add_to_list(items: List, item: Any) -> None:
    items._push(item)


@whole
def add_to_dict(entries: dict, key: Any, value: Any) -> None:
    entries._store(key, value)


def add_to_set(items: set, item: Any) -> None:
    items._enter(item)


def walk(container: Any) -> tuple[int, Any, Any]:
    """Its length, a state, and the function from a state to an entry's columns and the next state."""
    first, seek, take = steps(iterator_of(container.items() if is_dict(container) else container))

    def step(state: Any) -> tuple[Any, Any]:
        entry, after = take(seek(state)[1])
        return entry if is_dict(container) else (entry,), after

    return container.__len__(), first, step


def first_entry(container: Any) -> Any:
    _, first, step = walk(container)
    return step(first)[0]


def described(cls: Any) -> Any:
    """None for a plain class. For another its kind, the names of its parts, and their defaults."""
    if Named in ancestors(cls):
        required = length_of(cls._fields) - length_of(cls._defaults_)
        return "NamedTuple", cls._fields, (...,) * required + cls._defaults_
    if Enum in ancestors(cls) and Flag not in ancestors(cls):
        return "IntEnum" if MixedInt in ancestors(cls) else "Enum", cls._names_, cls._values_
    if is_mixed_dict(cls):
        return "dict", cls._names, (...,) * length_of(cls._names)
    if not is_dataclass(cls):
        return None
    kind = "frozen dataclass" if hasattr(cls, "_frozen_") else "dataclass"
    return kind, tuple(it.name for it in fields(cls)), tuple(it.default for it in fields(cls))


def member_at(cls: Any, position: int) -> Any:
    key = cls._values_[position] if cls._is_keyed_by_value_ else position
    return immutable(cls, ("_key_",), (key,))


def position_of(member: Any) -> int:
    return enum.position_of(member)


def read(name: str, self: Any, /) -> Any:
    return get_attribute(self, name)


@whole
def write(name: str, self: Any, value: Any, /) -> None:
    set_attribute(self, name, value, False)


def advance(self: Any, /) -> Any:
    return next(self)
