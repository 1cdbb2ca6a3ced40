"""Dicts, which keep their keys in the order of insertion."""

from typing import Any, Self

from ..intrinsics import (
    ancestors,
    category,
    changing,
    class_of,
    declare_fields,
    get_field,
    immutable,
    length_of,
    set_field,
    special,
    whole,
)
from ..protocols import is_match
from ..strings.display import listed
from .iterators import transformed
from .sets import SetOperations
from .tables import Table


class dict(Table):
    # What the `repr` of a view starts with, before its class's name.
    _view_prefix = ""

    def __init__(self, source: Any = (), /, **more: Any) -> None:
        self._start()
        self._update(source)
        self._update(more.items())

    def _value(self, entry: int) -> Any:
        return get_field(self._entries, entry, ".value")

    def _pair(self, entry: int) -> tuple[Any, Any]:
        return self._key(entry), self._value(entry)

    @whole
    def _store(self, key: Any, value: Any) -> None:
        entry, _ = self._enter(key)
        set_field(self._entries, entry, ".value", value)

    def _update(self, source: Any) -> None:
        if is_dict(source):
            source = source.items()
        elif category(source) == "other" and special(source, "keys") is not None:
            source = [(key, source[key]) for key in list(source.keys())]
        for key, value in source:
            self._store(key, value)

    def __repr__(self) -> str:
        pairs = transformed(self.items(), lambda pair: f"{pair[0]!r}: {pair[1]!r}")
        return f"{{{', '.join(pairs)}}}"

    def __iter__(self) -> Any:
        return self._walk(self._key, 1, "dictionary")

    def __reversed__(self) -> Any:
        return self._walk(self._key, -1, "dictionary")

    def __getitem__(self, key: Any) -> Any:
        entry = self._find(key)
        if entry >= 0:
            return self._value(entry)
        if special(self, "__missing__") is None:
            raise KeyError(key)
        return special(self, "__missing__")(key)

    @whole
    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self)
        self._store(key, value)

    def __delitem__(self, key: Any) -> None:
        changing(self)
        entry = self._find(key)
        if entry < 0:
            raise KeyError(key)
        self._remove(entry)

    def __eq__(self, other: Any) -> Any:
        if not is_dict(other):
            return NotImplemented
        return self._length == other._length and self.items() <= other.items()

    def __or__(self, other: Any) -> Any:
        return display((self,), (other,)) if is_dict(other) else NotImplemented

    def __ior__(self, other: Any) -> Self:
        self.update(other)
        return self

    def get(self, key: Any, default: Any = None, /) -> Any:
        entry = self._find(key)
        return self._value(entry) if entry >= 0 else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        changing(self)
        entry, is_new = self._enter(key)
        if is_new:
            set_field(self._entries, entry, ".value", default)
        return self._value(entry)

    def pop(self, key: Any, default: Any = ..., /) -> Any:
        changing(self)
        entry = self._find(key)
        if entry < 0:
            if category(default) == "ellipsis":
                raise KeyError(key)
            return default
        value = self._value(entry)
        self._remove(entry)
        return value

    def popitem(self) -> tuple[Any, Any]:
        changing(self)
        if self._length == 0:
            raise KeyError("popitem(): dictionary is empty")
        entry = self._last()
        pair = self._pair(entry)
        self._remove(entry)
        return pair

    def update(self, source: Any = (), /, **more: Any) -> None:
        changing(self)
        self._update(source)
        self._update(more.items())

    def clear(self) -> None:
        changing(self)
        self._clear()

    def copy(self) -> "dict":
        new = dict(self)
        declare_fields(new._entries, self._entries)
        return new

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Self:
        new = cls()
        for key in keys:
            new._store(key, value)
        return new

    def keys(self) -> "dict_keys":
        return immutable(dict_keys, ("_of",), (self,))

    def values(self) -> "dict_values":
        return immutable(dict_values, ("_of",), (self,))

    def items(self) -> "dict_items":
        return immutable(dict_items, ("_of",), (self,))


def is_dict(x: Any) -> bool:
    return dict in ancestors(class_of(x))


def is_mapping(x: Any) -> bool:
    """Whether it is a dict to Python. Those with constant keys have classes of their own here."""
    return is_dict(x) or special(x, "_has_constant_keys") is not None


def display(*entries: tuple[Any, ...]) -> dict:
    """`{key: value, **mapping}`. Each entry is a pair, or a mapping alone."""
    new = dict()
    for entry in entries:
        if length_of(entry) == 2:
            new._store(entry[0], entry[1])
        else:
            new._update(entry[0])
    return new


class _View:
    _of: dict

    def _item(self, entry: int) -> Any:
        return self._of._value(entry)

    def __repr__(self) -> str:
        return f"{self._of._view_prefix}{class_of(self).__name__}([{listed(self)}])"

    def __len__(self) -> int:
        return self._of._length

    def __iter__(self) -> Any:
        return self._of._walk(self._item, 1, "dictionary")

    def __reversed__(self) -> Any:
        return self._of._walk(self._item, -1, "dictionary")


class dict_values(_View):
    """The values of a dict."""


class dict_keys(_View, SetOperations):
    def _item(self, entry: int) -> Any:
        return self._of._key(entry)

    def __contains__(self, key: Any) -> bool:
        return self._of._find(key) >= 0


class dict_items(_View, SetOperations):
    def _item(self, entry: int) -> Any:
        return self._of._pair(entry)

    def __contains__(self, pair: Any) -> bool:
        entry = self._of._find(pair[0])
        return entry >= 0 and bool(is_match(self._of._value(entry), pair[1]))
