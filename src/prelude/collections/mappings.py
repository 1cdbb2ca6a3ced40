"""`defaultdict` and `OrderedDict`."""

from collections.abc import Callable
from typing import Any

from ..containers.dicts import dict, is_dict
from ..containers.tables import rebuild
from ..intrinsics import (
    ancestors,
    changing,
    class_of,
    get_field,
    primitive,
    set_field,
    static_error,
    stepped,
)
from ..protocols import is_match

Rows = Any


class _Derived(dict):
    """A dict whose copies and unions are of its own class."""

    def _like(self, source: Any) -> Any:
        return class_of(self)(source)

    def _union(self, first: Any, second: Any) -> Any:
        new = self._like(first)
        new._update(second)
        return new

    def __or__(self, other: Any) -> Any:
        return self._union(self, other) if is_dict(other) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return self._union(other, self) if is_dict(other) else NotImplemented

    def copy(self) -> Any:
        return self._like(self)


class defaultdict(_Derived):
    def __init__(self, default_factory: Any = None, source: Any = (), /, **more: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            static_error("the first argument of defaultdict() must be callable or None")
        self.default_factory = default_factory
        super().__init__(source, **more)

    def _like(self, source: Any) -> Any:
        return class_of(self)(self.default_factory, source)

    def __missing__(self, key: Any) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        self[key] = value = factory()
        return value

    def __repr__(self) -> str:
        return f"{class_of(self).__name__}({self.default_factory!r}, {dict(self)!r})"


class OrderedDict(_Derived):
    _view_prefix = "o"

    # The first entry that has not been removed, or else `_used`.
    _first: int
    # Counts the changes of the keys or their order.
    _state: int

    def _start(self) -> None:
        self._state = 0
        super()._start()

    def _note_change(self) -> None:
        self._state = primitive("add", self._state, 1)

    def _reset(self, entries: Rows, slots: Rows) -> None:
        super()._reset(entries, slots)
        self._first = 0
        self._note_change()

    def _link(self, entry: int, code: int, slot: int) -> None:
        super()._link(entry, code, slot)
        self._note_change()

    def _remove(self, entry: int) -> None:
        super()._remove(entry)
        self._note_change()
        while self._first < self._used and not self._is_present(self._first):
            self._first += 1

    def _walk(self, item: Callable[[int], Any], step: int, name: str) -> Any:
        """CPython does not look for a change after the last item."""
        state = self._state

        def seek(place: tuple[int, int]) -> tuple[bool, tuple[int, int]]:
            entry, left = place
            if left == 0:
                return False, place
            if self._state != state:
                raise RuntimeError("OrderedDict mutated during iteration")
            while not self._is_present(entry):
                entry += step
            return True, (entry, left)

        first = self._first if step > 0 else self._used - 1
        return stepped(
            (first, self._length), seek, lambda it: (item(it[0]), (it[0] + step, it[1] - 1))
        )

    def __eq__(self, other: Any) -> Any:
        if OrderedDict not in ancestors(class_of(other)):
            return super().__eq__(other)
        return len(self) == len(other) and all(map(is_match, self.items(), other.items()))

    def __repr__(self) -> str:
        name = class_of(self).__name__
        return f"{name}({list(self.items())!r})" if self else f"{name}()"

    def popitem(self, last: Any = True) -> tuple[Any, Any]:
        changing(self)
        if self._length == 0:
            raise KeyError("dictionary is empty")
        entry = self._last() if last else self._first
        pair = self._pair(entry)
        self._remove(entry)
        return pair

    def move_to_end(self, key: Any, last: Any = True) -> None:
        changing(self)
        entry = self._find(key)
        if entry < 0:
            raise KeyError(key)
        if entry == (self._last() if last else self._first):
            return
        (key, value), code = self._pair(entry), get_field(self._entries, entry, "code")
        self._remove(entry)
        if last:
            self._store(key, value)
            return
        if self._first == 0:
            rebuild(self, self._length)
            self._first = self._length
        used, room = self._used, self._room
        entry = self._first = self._first - 1
        set_field(self._entries, entry, ".key", key)
        set_field(self._entries, entry, ".value", value)
        self._link(entry, code, self._vacancy(code))
        self._used, self._room = used, room
