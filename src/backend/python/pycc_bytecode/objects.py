"""Objects as machine code has them, but with every assumption checked."""

from collections.abc import Iterator
from typing import Any

from .arrays import Array, fault

# Machine code gets untouched pages from the kernel for this many rows, or else a MemoryError.
MOST_ROWS = 1 << 40


class Object:
    """Rows of slots. `references` is None if nothing counts them."""

    def __init__(self, length: int, references: int | None) -> None:
        self.length, self.references = length, references
        self.slots: dict[tuple[int, int], Any] = {}

    def locate(self, row: int, slot: int) -> tuple[int, int]:
        self.count(0)
        if not 0 <= row < self.length:
            raise fault(f"used row {row} of an object that has {self.length}")
        return row, slot

    def get(self, row: int, slot: int, zero: object) -> Any:
        return self.slots.get(self.locate(row, slot), zero)

    def set(self, row: int, slot: int, value: object) -> None:
        self.slots[self.locate(row, slot)] = value

    def count(self, change: int) -> None:
        if self.references == 0:
            raise fault("used an object after releasing it")
        if self.references is not None:
            self.references += change

    def held(self) -> "Iterator[Object | Array]":
        return (value for value in self.slots.values() if isinstance(value, Object | Array))

    def retain(self) -> None:
        self.count(1)

    def release(self) -> None:
        pending: list[Object | Array] = [self]
        while pending:
            if isinstance(value := pending.pop(), Array):
                value.release()
                continue
            value.count(-1)
            if value.references == 0:
                pending += value.held()
                value.slots = {}

    def reached(self) -> "Iterator[Object | Array]":
        """It and all that it holds, once for each reference."""
        pending: list[Object | Array] = [self]
        seen = set()
        while pending:
            yield (value := pending.pop())
            if isinstance(value, Object) and value not in seen:
                seen.add(value)
                pending += value.held()

    def keep(self) -> None:
        """From now on it belongs to the module, as does all that it holds."""
        for value in self.reached():
            (value.memory if isinstance(value, Array) else value).references = None


NO_OBJECT = Object(0, None)


def forget_cycles(alive: list[Object]) -> None:
    """Release what only cycles of these objects hold. Machine code leaks that, and is allowed to."""
    inner = dict.fromkeys(alive, 0)
    for value in (held for holder in alive for held in holder.held()):
        if isinstance(value, Object) and value in inner:
            inner[value] += 1
    for root in [value for value, count in inner.items() if value.references != count]:
        for value in root.reached():
            if isinstance(value, Object):
                inner.pop(value, None)
    for unreachable in inner:
        unreachable.references = None
    for value in (held for unreachable in inner for held in unreachable.held()):
        value.release()
