"""The hash table behind dicts and sets.

Its *entries* are in the order of insertion, and each has a *code* from its key, or -1 once it has
been removed. The top bits of a code choose the first of the *slots* to try. A slot is 0, or one more
than the position of an entry.
"""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    address_of,
    as_stored,
    bitcast,
    cast,
    category,
    class_of,
    clear_row,
    copy_row,
    describe,
    get_field,
    is_object,
    new_rows,
    outlined,
    primitive,
    set_field,
    special,
    static_error,
    stepped,
    type_of,
)
from ..numpy.dtypes import kind, uint32, uint64
from ..protocols import is_match
from ..strings.operators import digest

Rows = Any

_REMOVED = -1
_FEWEST_BITS = 3
_MOST_BITS = 32

# 2 ** 64 over the golden ratio, as a signed number.
_SCATTER = -0x61C8864680B583EB


def _number_digest(x: Any) -> int:
    """The same for equal numbers of any classes."""
    if kind(x) == "c":
        return primitive("xor", _number_digest(x.real), primitive("mul", _number_digest(x.imag), 3))
    if kind(x) != "f" and (type_of(x) is not uint64 or cast(x, int) >= 0):
        return cast(x, int)
    y = cast(x, float)
    if -(2.0**63) <= y < 2.0**63 and cast(cast(y, int), float) == y:
        return cast(y, int)
    bits = bitcast(y, int)
    return primitive("xor", bits, primitive("shr", bits, 32))


def _digest(key: Any) -> int:
    what = category(key)
    if what in ("python", "numpy"):
        return _number_digest(key)
    if what in ("str", "bytes"):
        return digest(key)
    if what == "other" and class_of(key) is not None:
        if special(key, "__hash__") is not None:
            return _digest(key.__hash__())
        if is_object(key) and special(key, "__eq__") is None:
            return address_of(key)
    if what == "tuple":
        return sequence_digest(key)
    if what not in ("none", "type", "dtype", "function"):
        static_error(
            f"unhashable type: `{describe(key)}`", "a key cannot be something that changes"
        )
    return 0


def sequence_digest(items: Any) -> int:
    state = 0
    for item in items:
        state = primitive("mul", primitive("add", state, _digest(item)), _SCATTER)
        state = primitive("xor", state, primitive("shr", state, 29))
    return state


def code_of(key: Any) -> int:
    return cast(cast(primitive("mul", _digest(key), _SCATTER), uint64) >> 1, int)


class Table:
    __hash__ = None  # type: ignore[assignment]

    _slots: Rows
    _entries: Rows
    # A code is shifted by this much to give a slot.
    _shift: int
    _length: int
    # The entries that are in use or removed, and how many more the slots can take.
    _used: int
    _room: int

    def _reset(self, entries: Rows, slots: Rows) -> None:
        set_field(slots, 0, "entry", cast(0, uint32))
        self._slots, self._entries, self._shift = slots, entries, 62
        self._length = self._used = self._room = 0

    def _start(self) -> None:
        self._reset(new_rows(0), new_rows(2))

    def _key(self, entry: int) -> Any:
        return get_field(self._entries, entry, ".key")

    def _is_present(self, entry: int) -> bool:
        return get_field(self._entries, entry, "code") != _REMOVED

    def _search(self, key: Any, code: int) -> tuple[int, int]:
        """The entry of a key, or else -1 and the slot for it."""
        slot = primitive("shr", code, self._shift)
        while True:
            entry = cast(get_field(self._slots, slot, "entry"), int) - 1
            if entry < 0:
                return entry, slot
            if get_field(self._entries, entry, "code") == code and self._holds(entry, key):
                return entry, slot
            slot = self._after(slot)

    def _wrapped(self, slot: int) -> int:
        return primitive("and", slot, primitive("shr", (1 << 63) - 1, self._shift))

    def _after(self, slot: int) -> int:
        return self._wrapped(primitive("add", slot, 1))

    def _holds(self, entry: int, key: Any) -> bool:
        before = self._slots, self._length, self._room
        matches = bool(is_match(self._key(entry), key))
        if category(key) in ("tuple", "other") and (
            before[0] is not self._slots or before[1:] != (self._length, self._room)
        ):
            raise RuntimeError("the container changed during a comparison")
        return matches

    def _find(self, key: Any) -> int:
        key = as_stored(self._entries, ".key", key)
        return self._search(key, code_of(key))[0]

    def _enter(self, key: Any) -> tuple[int, bool]:
        """The entry of a key, and whether it is new."""
        key = as_stored(self._entries, ".key", key)
        code = code_of(key)
        entry, slot = self._search(key, code)
        if entry >= 0:
            return entry, False
        if self._room == 0:
            rebuild(self, 0)
            slot = self._vacancy(code)
        entry = self._used
        set_field(self._entries, entry, ".key", key)
        self._link(entry, code, slot)
        return entry, True

    def _vacancy(self, code: int) -> int:
        slot = primitive("shr", code, self._shift)
        while get_field(self._slots, slot, "entry") != 0:
            slot = self._after(slot)
        return slot

    def _link(self, entry: int, code: int, slot: int) -> None:
        self._used = used = primitive("add", entry, 1)
        set_field(self._entries, entry, "code", code)
        set_field(self._slots, slot, "entry", cast(used, uint32))
        self._length, self._room = (
            primitive("add", self._length, 1),
            primitive("sub", self._room, 1),
        )

    def _remove(self, entry: int) -> None:
        _unlink(self, entry)
        clear_row(self._entries, entry)
        set_field(self._entries, entry, "code", _REMOVED)
        self._length -= 1

    def _last(self) -> int:
        """The newest entry of a table that is not empty."""
        while not self._is_present(self._used - 1):
            self._used -= 1
        return self._used - 1

    def _walk(self, item: Callable[[int], Any], step: int, name: str) -> Any:
        """An iterator over `item(entry)`, which raises if the table changes."""
        length = self._length

        def seek(state: tuple[int, int]) -> tuple[bool, tuple[int, int]]:
            entry, left = state
            if self._length != length:
                raise RuntimeError(f"{name} changed size during iteration")
            while 0 <= entry < self._used:
                if self._is_present(entry):
                    if left == 0:
                        raise RuntimeError(f"{name} keys changed during iteration")
                    return True, (entry, left)
                entry = primitive("add", entry, step)
            return False, (entry, left)

        def take(state: tuple[int, int]) -> tuple[Any, tuple[int, int]]:
            entry, left = state
            return item(entry), (primitive("add", entry, step), primitive("sub", left, 1))

        return stepped((0 if step > 0 else self._used - 1, length), seek, take)

    def __len__(self) -> int:
        return self._length

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def _clear(self) -> None:
        self._reset(new_rows(0, self._entries), new_rows(2, self._slots))


@outlined
def _unlink(table: Table, entry: int) -> None:
    """Frees the slot of an entry, and moves back those that a search would no longer reach."""
    slots = table._slots

    def first_slot(entry: int) -> int:
        return primitive("shr", get_field(table._entries, entry, "code"), table._shift)

    hole = first_slot(entry)
    while cast(get_field(slots, hole, "entry"), int) - 1 != entry:
        hole = table._after(hole)
    slot = table._after(hole)
    while (other := cast(get_field(slots, slot, "entry"), int) - 1) >= 0:
        if table._wrapped(slot - first_slot(other)) >= table._wrapped(slot - hole):
            copy_row(slots, hole, slots, slot)
            hole = slot
        slot = table._after(slot)
    set_field(slots, hole, "entry", cast(0, uint32))


@outlined
def rebuild(table: Table, gap: int) -> None:
    """Drops the removed entries, but for a gap in front, and leaves room for as many again.

    Half of the slots stay free.
    """
    bits = _FEWEST_BITS
    while 1 << bits < 4 * (table._length + gap):
        bits += 1
    if bits > _MOST_BITS:
        raise MemoryError
    old, used = table._entries, table._used
    entries, slots = new_rows(1 << (bits - 1), old), new_rows(1 << bits, table._slots)
    table._reset(entries, slots)
    table._shift, table._room = 63 - bits, (1 << (bits - 1)) - gap
    table._used = gap
    for k in range(gap):
        set_field(entries, k, "code", _REMOVED)
    for k in range(used):
        code = get_field(old, k, "code")
        if code != _REMOVED:
            copy_row(entries, table._used, old, k)
            table._link(table._used, code, table._vacancy(code))
