"""Lists that are objects. The compiler holds short ones that nothing changes as it does tuples."""

from collections.abc import Callable
from typing import Any, Self

from ..conversion import index
from ..intrinsics import (
    category,
    changing,
    checked_index,
    class_of,
    clear_row,
    copy_row,
    counted,
    declare_fields,
    describe,
    get_field,
    iterator_of,
    new_instance,
    new_rows,
    outlined,
    parts_of,
    primitive,
    set_field,
    static_error,
    static_range,
    stepped,
    whole,
)
from ..numpy.creation import asarray
from ..numpy.slicing import resolved
from ..protocols import is_match
from ..strings.display import listed
from . import sorting
from .iterators import is_counted
from .ordering import Ordered

Rows = Any

# No list is longer.
_LONGEST = 1 << 56


class List(Ordered):
    """The rows of `_items` from `_length` on hold no references."""

    __hash__ = None  # type: ignore[assignment]

    _items: Rows
    _length: int
    _capacity: int

    def _at(self, position: int) -> Any:
        return get_field(self._items, position, ".item")

    def _itself(self) -> Self:
        """For code outside the class, which may hold a list that is no object yet."""
        return self

    def _part(self, items: Any) -> "List":
        """A new list of some of the items."""
        new = collected(items)
        declare_fields(new._items, self._items)
        return new

    def _reserve(self, more: int) -> None:
        if more > self._capacity - self._length:
            _grow(self, more)

    @whole
    def _push(self, item: Any) -> None:
        length = self._length
        if length == self._capacity:
            _grow(self, 1)
        set_field(self._items, length, ".item", item)
        self._length = primitive("add", length, 1)

    def _extend(self, iterable: Any) -> None:
        if class_of(iterable) is list:
            iterable = snapshot(iterable)
        iterator = iterator_of(iterable)
        if is_counted(iterator):
            self._reserve(parts_of(iterator)[0])
        for item in iterator:
            self._push(item)

    def _replace(self, start: int, removed: int, added: int) -> None:
        """Moves the items after some that are removed, to leave room for others."""
        length, shift = self._length, added - removed
        self._reserve(shift)
        items = self._items
        if shift > 0:
            for k in range(length - 1, start + removed - 1, -1):
                copy_row(items, primitive("add", k, shift), items, k)
        elif shift < 0:
            for k in range(start + removed, length):
                copy_row(items, primitive("add", k, shift), items, k)
            for k in range(length + shift, length):
                clear_row(items, k)
        self._length = length + shift

    def __array__(self) -> Any:
        return asarray(self)

    def __repr__(self) -> str:
        return f"[{listed(self)}]"

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Any:
        return stepped(
            0, lambda i: (i < self._length, i), lambda i: (self._at(i), primitive("add", i, 1))
        )

    def __reversed__(self) -> Any:
        return stepped(
            self._length - 1,
            lambda i: (0 <= i < self._length, i),
            lambda i: (self._at(i), primitive("sub", i, 1)),
        )

    def __getitem__(self, key: Any) -> Any:
        if category(key) != "slice":
            return self._at(checked_index(index(key), self._length, "list index out of range"))
        start, count, step = resolved(key, self._length)
        return self._part(counted(count, lambda k: self._at(start + k * step), False))

    @whole
    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self)
        if category(key) != "slice":
            position = checked_index(index(key), self._length, "list assignment index out of range")
            set_field(self._items, position, ".item", value)
            return
        new = collected(value)
        start, count, step = resolved(key, self._length)
        if key.step is None or key.step == 1:
            start = min(start, self._length)
            self._replace(start, count, new._length)
        elif count != new._length:
            raise ValueError(
                f"attempt to assign sequence of size {new._length} "
                f"to extended slice of size {count}"
            )
        for k in range(new._length):
            set_field(self._items, start + k * step, ".item", new._at(k))

    def __delitem__(self, key: Any) -> None:
        changing(self)
        if category(key) != "slice":
            position = checked_index(index(key), self._length, "list assignment index out of range")
            self._replace(position, 1, 0)
            return
        start, count, step = resolved(key, self._length)
        if count == 0:
            return
        if step < 0:
            start, step = start + (count - 1) * step, -step
        for k in range(count - 1):
            for kept in range(start + k * step + 1, start + (k + 1) * step):
                copy_row(self._items, kept - k - 1, self._items, kept)
        self._replace(start + (count - 1) * (step - 1), count, 0)

    def __add__(self, other: Any) -> Any:
        return extended(collected(self), other) if class_of(other) is list else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return extended(collected(other), self) if class_of(other) is list else NotImplemented

    def __iadd__(self, other: Any) -> Self:
        self.extend(other)
        return self

    def __mul__(self, count: Any) -> Any:
        return repeated(new_instance(list), snapshot(self), count)

    __rmul__ = __mul__

    def __imul__(self, count: Any) -> Self:
        self[:] = self * count
        return self

    def _is_comparable(self, other: Any) -> bool:
        return class_of(other) is list

    @whole
    def append(self, item: Any, /) -> None:
        changing(self)
        self._push(item)

    def extend(self, iterable: Any, /) -> None:
        changing(self)
        self._extend(iterable)

    @whole
    def insert(self, position: Any, item: Any, /) -> None:
        changing(self)
        i = index(position)
        i = max(i + self._length, 0) if i < 0 else min(i, self._length)
        self._replace(i, 0, 1)
        set_field(self._items, i, ".item", item)

    def pop(self, position: Any = None, /) -> Any:
        changing(self)
        last = self._length - 1
        if last < 0:
            raise IndexError("pop from empty list")
        if position is None:
            item = self._at(last)
            clear_row(self._items, last)
            self._length = last
            return item
        i = checked_index(index(position), last + 1, "pop index out of range")
        item = self._at(i)
        self._replace(i, 1, 0)
        return item

    def remove(self, item: Any, /) -> None:
        del self[self.index(item)]

    def clear(self) -> None:
        changing(self)
        self._items, self._length, self._capacity = new_rows(0, self._items), 0, 0

    def copy(self) -> "List":
        return self._part(self)

    def count(self, item: Any, /) -> int:
        found = 0
        for candidate in self:
            if is_match(candidate, item):
                found += 1
        return found

    def index(self, item: Any, start: Any = 0, stop: Any = None, /) -> int:
        first, count, _ = resolved(slice(start, stop), self._length)
        for k in range(first, first + count):
            if k < self._length and is_match(self._at(k), item):
                return k
        raise ValueError("the item is not in the list")

    def reverse(self) -> None:
        changing(self)
        sorting.reverse(self._items, self._length)

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        changing(self)
        length = self._length
        result = sorted(self, key=key, reverse=reverse)
        if self._length != length:
            raise ValueError("list modified during sort")
        self._items, self._capacity = result._items, result._capacity


@outlined
def _grow(items: List, more: int) -> None:
    if more > _LONGEST:
        raise MemoryError
    capacity = max(items._length + more, 2 * items._capacity, 4)
    rows = new_rows(capacity, items._items)
    for k in range(items._length):
        copy_row(rows, k, items._items, k)
    items._items, items._capacity = rows, capacity


def filled(new: List, iterable: Any) -> List:
    """Initialises a list."""
    new._items, new._length, new._capacity = new_rows(0), 0, 0
    return extended(new, iterable)


def extended(items: List, iterable: Any) -> List:
    items._extend(iterable)
    return items


def collected(iterable: Any) -> List:
    """`list(iterable)`, as an object."""
    return filled(new_instance(list), iterable)


def list_of(count: int, item: Callable[[int], Any]) -> Any:
    """`[item(k) for k in range(count)]`, which the prelude may write only for a constant count."""
    return list(counted(max(index(count), 0), item, False))


def repeated(new: List, items: Any, count: Any) -> List:
    """Initialises a list as `items * count`."""
    if category(count) not in ("python", "numpy"):
        static_error(f"a list cannot be multiplied by {describe(count)}")
    length, times = parts_of(items)[0], max(index(count), 0)
    if length > 0 and times > _LONGEST // length:
        raise MemoryError
    total = length * times
    rows = new._items = new_rows(total)
    new._length = new._capacity = total
    for k in range(times if length else 0):
        for position, item in enumerate(items):
            set_field(rows, primitive("add", primitive("mul", k, length), position), ".item", item)
    return new


def snapshot(iterable: Any) -> Any:
    """An iterator with a length. A list must not shrink while it is in use."""
    if category(iterable) == "list":
        return iterable
    items = iterable if class_of(iterable) is list else collected(iterable)
    return counted(items._length, items._at, False)


def unpacked(iterable: Any, before: int, after: int) -> tuple[Any, ...]:
    """The values for the targets of an assignment, of which one is starred."""
    items = collected(iterable)
    end = items._length - after
    if end < before:
        raise ValueError(
            f"not enough values to unpack (expected at least {before + after}, got {items._length})"
        )
    first = tuple(items._at(k) for k in static_range(before))
    return (*first, items[before:end], *(items._at(end + k) for k in static_range(after)))


def sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> List:
    items = collected(iterable)
    items._items = sorting.sort(items._items, items._length, key, reverse)
    items._capacity = items._length
    return items
