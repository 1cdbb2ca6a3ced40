"""Tuples whose length is not known at build time."""

from typing import Any

from ..intrinsics import category, class_of, counted, immutable, parts_of
from ..strings.display import listed
from .lists import collected, extended
from .ordering import Ordered
from .tables import sequence_digest


class LongTuple(Ordered):
    """The items at some positions of a tuple, or of a list that nothing else holds."""

    _items: Any
    _positions: range

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Any:
        length, position_at, _ = parts_of(self._positions)
        return counted(length, lambda i: self._items[position_at(i)], False)

    def __getitem__(self, key: Any) -> Any:
        if category(key) == "slice":
            return sliced(self._items, self._positions[key])
        if not -len(self) <= key < len(self):
            raise IndexError("tuple index out of range")
        return self._items[self._positions[key]]

    def __hash__(self) -> int:
        return sequence_digest(self)

    def __array__(self) -> Any:
        return collected(self).__array__()

    def __repr__(self) -> str:
        return f"({listed(self)}{',' if len(self) == 1 else ''})"

    def __add__(self, other: Any) -> Any:
        return _of_list(extended(collected(self), other)) if is_tuple(other) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return _of_list(extended(collected(other), self)) if is_tuple(other) else NotImplemented

    def __mul__(self, count: Any) -> Any:
        return _of_list(collected(self) * count)

    __rmul__ = __mul__

    def _is_comparable(self, other: Any) -> bool:
        return is_tuple(other)

    def count(self, item: Any, /) -> int:
        return collected(self).count(item)

    def index(self, item: Any, /) -> int:
        return collected(self).index(item)


def is_tuple(x: Any) -> bool:
    return category(x) == "tuple" or class_of(x) is LongTuple


def sliced(items: Any, positions: range) -> LongTuple:
    return immutable(LongTuple, ("_items", "_positions"), (items, positions))


def _of_list(items: Any) -> LongTuple:
    return sliced(items, range(len(items)))


def long_tuple(iterable: Any) -> LongTuple:
    return _of_list(collected(iterable))
