"""Double-ended queues, as rings of rows."""

from typing import Any, Self

from ..containers.lists import collected
from ..containers.ordering import Ordered
from ..conversion import index
from ..intrinsics import (
    ancestors,
    category,
    changing,
    checked_index,
    class_of,
    clear_row,
    copy_row,
    get_field,
    new_rows,
    outlined,
    primitive,
    set_field,
    static_error,
    stepped,
    whole,
)
from ..numpy.slicing import resolved
from ..protocols import is_match

Rows = Any

_UNBOUNDED = -1
_MUTATED = "deque mutated during iteration"


def _is_deque(x: Any) -> bool:
    return deque in ancestors(class_of(x))


class deque(Ordered):
    __hash__ = None  # type: ignore[assignment]

    # There are `_mask + 1` rows, a power of two. The first item is in the row `_head`.
    _items: Rows
    _mask: int
    _head: int
    _length: int
    _bound: int
    # Counts the changes that an iterator must notice.
    _state: int

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self._bound = _UNBOUNDED if maxlen is None else index(maxlen)
        if maxlen is not None and self._bound < 0:
            raise ValueError("maxlen must be non-negative")
        self._items, self._mask = new_rows(0), -1
        self._head = self._length = self._state = 0
        for item in iterable:
            self._push(item)

    @property
    def maxlen(self) -> int | None:
        return None if self._bound == _UNBOUNDED else self._bound

    def _row(self, position: int) -> int:
        return primitive("and", primitive("add", self._head, position), self._mask)

    def _at(self, position: int) -> Any:
        return get_field(self._items, self._row(position), ".item")

    def _resize(self, change: int) -> None:
        self._length = primitive("add", self._length, change)
        self._state = primitive("add", self._state, 1)

    def _reserve(self) -> None:
        if self._length > self._mask:
            _grow(self)

    @whole
    def _push(self, item: Any) -> None:
        self._reserve()
        set_field(self._items, self._row(self._length), ".item", item)
        self._resize(1)
        if self._length == primitive("add", self._bound, 1):
            self._drop_first()

    @whole
    def _push_left(self, item: Any) -> None:
        self._reserve()
        self._head = self._row(-1)
        set_field(self._items, self._head, ".item", item)
        self._resize(1)
        if self._length == primitive("add", self._bound, 1):
            self._drop_last()

    def _drop_first(self) -> None:
        clear_row(self._items, self._head)
        self._head = self._row(1)
        self._resize(-1)

    def _drop_last(self) -> None:
        self._resize(-1)
        clear_row(self._items, self._row(self._length))

    def _position(self, key: Any) -> int:
        if category(key) == "slice":
            static_error("a deque cannot be sliced", "use itertools.islice()")
        return checked_index(index(key), self._length, "deque index out of range")

    def _walk(self, step: int) -> Any:
        """Only going forward does CPython look for a change after the last item."""
        state, length = self._state, self._length

        def seek(done: int) -> tuple[bool, int]:
            if self._state != state and (step > 0 or done < length):
                raise RuntimeError(_MUTATED)
            return done < length, done

        def take(done: int) -> tuple[Any, int]:
            after = primitive("add", done, 1)
            return self._at(done if step > 0 else primitive("sub", length, after)), after

        return stepped(0, seek, take)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Any:
        return self._walk(1)

    def __reversed__(self) -> Any:
        return self._walk(-1)

    def __array__(self) -> Any:
        return collected(self).__array__()

    def __repr__(self) -> str:
        bound = "" if self._bound == _UNBOUNDED else f", maxlen={self._bound}"
        return f"{class_of(self).__name__}({collected(self)!r}{bound})"

    def __getitem__(self, key: Any) -> Any:
        return self._at(self._position(key))

    @whole
    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self)
        set_field(self._items, self._row(self._position(key)), ".item", value)

    def __delitem__(self, key: Any) -> None:
        changing(self)
        position = self._position(key)
        _rotate(self, -position)
        self._drop_first()
        _rotate(self, position)

    def __add__(self, other: Any) -> Any:
        if not _is_deque(other):
            return NotImplemented
        new = self.copy()
        for item in other:
            new._push(item)
        return new

    def __iadd__(self, other: Any) -> Self:
        self.extend(other)
        return self

    def __mul__(self, count: Any) -> Any:
        return class_of(self)(collected(self) * count, self.maxlen)

    __rmul__ = __mul__

    def __imul__(self, count: Any) -> Self:
        items = collected(self) * count
        self.clear()
        self.extend(items)
        return self

    def _is_comparable(self, other: Any) -> bool:
        return _is_deque(other)

    @whole
    def append(self, item: Any, /) -> None:
        changing(self)
        self._push(item)

    @whole
    def appendleft(self, item: Any, /) -> None:
        changing(self)
        self._push_left(item)

    def _source(self, iterable: Any) -> Any:
        """What to extend it with, which may be itself."""
        changing(self)
        return collected(iterable) if _is_deque(iterable) else iterable

    def extend(self, iterable: Any, /) -> None:
        for item in self._source(iterable):
            self._push(item)

    def extendleft(self, iterable: Any, /) -> None:
        for item in self._source(iterable):
            self._push_left(item)

    def _taken(self, position: int) -> Any:
        changing(self)
        if self._length == 0:
            raise IndexError("pop from an empty deque")
        return self._at(position)

    def pop(self) -> Any:
        item = self._taken(primitive("sub", self._length, 1))
        self._drop_last()
        return item

    def popleft(self) -> Any:
        item = self._taken(0)
        self._drop_first()
        return item

    @whole
    def insert(self, position: Any, item: Any, /) -> None:
        changing(self)
        i, length = index(position), self._length
        if length == self._bound:
            raise IndexError("deque already at its maximum size")
        i = max(i + length, 0) if i < 0 else min(i, length)
        _rotate(self, -i)
        self._push_left(item)
        _rotate(self, i)

    def remove(self, item: Any, /) -> None:
        del self[self.index(item)]

    def clear(self) -> None:
        changing(self)
        if self._length:
            self._items, self._mask, self._head = new_rows(0, self._items), -1, 0
            self._resize(-self._length)

    def copy(self) -> Any:
        return class_of(self)(self, self.maxlen)

    __copy__ = copy

    def count(self, item: Any, /) -> int:
        return collected(self).count(item)

    def index(self, item: Any, start: Any = 0, stop: Any = None, /) -> int:
        first, count, _ = resolved(slice(start, stop), self._length)
        state = self._state
        for position in range(first, first + count):
            matches = is_match(self._at(position), item)
            if self._state != state:
                raise RuntimeError(_MUTATED)
            if matches:
                return position
        raise ValueError("the item is not in the deque")

    def reverse(self) -> None:
        changing(self)
        for low in range(self._length // 2):
            self[low], self[~low] = self[~low], self[low]
        self._resize(0)

    def rotate(self, n: Any = 1, /) -> None:
        changing(self)
        _rotate(self, index(n))


@outlined
def _grow(queue: deque) -> None:
    capacity = max(2 * queue._length, 8)
    rows = new_rows(capacity, queue._items)
    for position in range(queue._length):
        copy_row(rows, position, queue._items, queue._row(position))
    queue._items, queue._mask, queue._head = rows, capacity - 1, 0


@outlined
def _rotate(queue: deque, n: int) -> None:
    """Moves the fewer items, from one end to the other."""
    length = queue._length
    if length <= 1:
        return
    queue._reserve()
    items, n = queue._items, n % length
    is_right = 2 * n <= length
    for _ in range(n if is_right else length - n):
        source = queue._row(length - 1 if is_right else 0)
        copy_row(items, queue._row(-1 if is_right else length), items, source)
        clear_row(items, source)
        queue._head = queue._row(-1 if is_right else 1)
    queue._resize(0)
