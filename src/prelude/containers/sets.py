"""Sets. They keep their items in the order of insertion, which Python does not promise."""

from typing import Any

from ..intrinsics import ancestors, changing, class_of, primitive
from ..strings.display import listed
from .tables import Table, code_of


def _is_set_like(x: Any) -> bool:
    return SetOperations in ancestors(class_of(x))


def _is_within(a: Any, b: Any) -> bool:
    for item in a:
        if item not in b:
            return False
    return True


def _searchable(items: Any) -> Any:
    return items if _is_set_like(items) else set(items)


class SetOperations:
    """For whatever has a length, items, and a quick `in`."""

    __hash__ = None  # type: ignore[assignment]

    def _empty(self) -> Any:
        return set()

    def _selected(self: Any, other: Any, is_shared: bool) -> Any:
        new = self._empty()
        for item in self:
            if (item in other) == is_shared:
                new._enter(item)
        return new

    def __or__(self, other: Any) -> Any:
        return (
            self._empty()._add_all(self)._add_all(other) if _is_set_like(other) else NotImplemented
        )

    def __and__(self, other: Any) -> Any:
        return self._selected(other, True) if _is_set_like(other) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self._selected(other, False) if _is_set_like(other) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return (self - other)._add_all(other - self) if _is_set_like(other) else NotImplemented

    def __eq__(self: Any, other: Any) -> Any:
        return len(self) == len(other) and self <= other if _is_set_like(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return _is_within(self, other) if _is_set_like(other) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and self <= other if _is_set_like(other) else NotImplemented

    def isdisjoint(self: Any, other: Any, /) -> bool:
        for item in other:
            if item in self:
                return False
        return True


class _Set(Table, SetOperations):
    def __init__(self, items: Any = (), /) -> None:
        self._start()
        self._add_all(items)

    def _empty(self) -> Any:
        return class_of(self)()

    def _add_all(self, items: Any) -> Any:
        for item in items:
            self._enter(item)
        return self

    def __repr__(self) -> str:
        name = class_of(self).__name__
        if self._length == 0:
            return f"{name}()"
        return f"{{{listed(self)}}}" if class_of(self) is set else f"{name}({{{listed(self)}}})"

    def __iter__(self) -> Any:
        return self._walk(self._key, 1, "Set")

    def copy(self) -> Any:
        return self._empty()._add_all(self)

    def union(self, *others: Any) -> Any:
        new = self.copy()
        for other in others:
            new._add_all(other)
        return new

    def intersection(self, *others: Any) -> Any:
        new = self
        for other in others:
            new = new._selected(_searchable(other), True)
        return new if others else self.copy()

    def difference(self, *others: Any) -> Any:
        new = self
        for other in others:
            new = new._selected(_searchable(other), False)
        return new if others else self.copy()

    def symmetric_difference(self, other: Any, /) -> Any:
        return self ^ _searchable(other)

    def issubset(self, other: Any, /) -> bool:
        return _is_within(self, _searchable(other))

    def issuperset(self, other: Any, /) -> bool:
        return _is_within(other, self)


class frozenset(_Set):
    def __hash__(self) -> int:  # type: ignore[override]
        total = 0
        for item in self:
            code = code_of(item)
            total = primitive("add", total, primitive("mul", code, primitive("shr", code, 31)))
        return total


class set(_Set):
    def clear(self) -> None:
        changing(self)
        self._clear()

    def add(self, item: Any, /) -> None:
        changing(self)
        self._enter(item)

    def _discard(self, item: Any) -> bool:
        changing(self)
        entry = self._find(item)
        if entry >= 0:
            self._remove(entry)
        return entry >= 0

    def discard(self, item: Any, /) -> None:
        self._discard(item)

    def remove(self, item: Any, /) -> None:
        if not self._discard(item):
            raise KeyError(item)

    def pop(self) -> Any:
        changing(self)
        if self._length == 0:
            raise KeyError("pop from an empty set")
        entry = self._last()
        item = self._key(entry)
        self._remove(entry)
        return item

    def update(self, *others: Any) -> None:
        changing(self)
        for other in others:
            self._add_all(other)

    def intersection_update(self, *others: Any) -> None:
        self.difference_update(self - self.intersection(*others))

    def difference_update(self, *others: Any) -> None:
        for other in others:
            for item in list(other):
                self._discard(item)

    def symmetric_difference_update(self, other: Any, /) -> None:
        for item in set(other):
            if not self._discard(item):
                self._enter(item)

    def _in_place(self, update: Any, other: Any) -> Any:
        if not _is_set_like(other):
            raise TypeError("the operand must be a set")
        update(other)
        return self

    def __ior__(self, other: Any) -> Any:
        return self._in_place(self.update, other)

    def __iand__(self, other: Any) -> Any:
        return self._in_place(self.intersection_update, other)

    def __isub__(self, other: Any) -> Any:
        return self._in_place(self.difference_update, other)

    def __ixor__(self, other: Any) -> Any:
        return self._in_place(self.symmetric_difference_update, other)
