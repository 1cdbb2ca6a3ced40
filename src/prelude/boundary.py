"""What entry points call, to convert containers and to reach the members of exported classes."""

from typing import Any

from .containers.dicts import dict, is_dict
from .containers.iterators import next, steps
from .containers.lists import List
from .containers.sets import set
from .intrinsics import class_of, get_attribute, iterator_of, new_rows, set_attribute, whole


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
    return None


def read(name: str, self: Any, /) -> Any:
    return get_attribute(self, name)


@whole
def write(name: str, self: Any, value: Any, /) -> None:
    set_attribute(self, name, value, False)


def advance(self: Any, /) -> Any:
    return next(self)
