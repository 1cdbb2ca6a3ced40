"""The `heapq` module. It compares what CPython compares, so a heap has the same order, ties included."""

from collections.abc import Callable, Iterator
from typing import Any

from .containers.iterators import is_sized, transformed
from .containers.lists import List, collected
from .conversion import index
from .intrinsics import (
    cast,
    category,
    changing,
    class_of,
    copy_row,
    describe,
    primitive,
    set_field,
    static_error,
    whole,
)
from .itertools import sources_of

__all__ = [
    "heapify", "heappop", "heappush", "heappushpop", "heapreplace", "merge", "nlargest",
    "nsmallest",
]  # fmt: skip

# Whether one item belongs above another.
Order = Callable[[Any, Any], Any]


def _less(a: Any, b: Any) -> Any:
    return a < b


def _changed(heap: Any) -> List:
    if class_of(heap) is not list:
        static_error(f"a heap must be a list, not {describe(heap)}")
    heap = heap._itself()
    changing(heap)
    return heap


def _is_plain(item: Any) -> bool:
    """Whether a comparison of it can neither raise nor look at the heap."""
    if category(item) == "tuple":
        return False not in tuple(_is_plain(part) for part in item)
    return category(item) in ("python", "numpy", "str", "bytes")


@whole
def _is_above(heap: List, a: Any, b: Any, order: Order) -> bool:
    length = heap._length
    answer = bool(order(a, b))
    if not _is_plain(a) and heap._length != length:
        raise RuntimeError("list changed size during iteration")
    return answer


@whole
def _move(heap: List, item: Any, hole: int, to: int) -> None:
    """Swaps `item` with another. A plain one is stored only when it has reached its place."""
    copy_row(heap._items, hole, heap._items, to)
    if not _is_plain(item):
        set_field(heap._items, to, ".item", item)


@whole
def _rise(heap: List, item: Any, hole: int, top: int, order: Order) -> None:
    while hole > top:
        parent = primitive("shr", primitive("sub", hole, 1), 1)
        if not _is_above(heap, item, heap._at(parent), order):
            break
        _move(heap, item, hole, parent)
        hole = parent
    set_field(heap._items, hole, ".item", item)


def _sink(heap: List, top: int, order: Order) -> None:
    """The item goes down to a leaf and back up, which takes fewer comparisons than stopping early."""
    item, hole, last = heap._at(top), top, heap._length - 1
    while (child := primitive("add", primitive("add", hole, hole), 1)) <= last:
        if child < last:
            # A branch would be mispredicted half of the time.
            is_left = _is_above(heap, heap._at(child), heap._at(primitive("add", child, 1)), order)
            child = primitive("add", child, cast(not is_left, int))
        _move(heap, item, hole, child)
        hole = child
    _rise(heap, item, hole, top, order)


def _arrange(heap: List, order: Order) -> None:
    for top in range(heap._length // 2 - 1, -1, -1):
        _sink(heap, top, order)


def _require_items(heap: List) -> None:
    if heap._length == 0:
        raise IndexError("index out of range")


@whole
def _replace(heap: List, item: Any, order: Order) -> Any:
    _require_items(heap)
    first = heap._at(0)
    set_field(heap._items, 0, ".item", item)
    _sink(heap, 0, order)
    return first


def _pop(heap: List, order: Order) -> Any:
    _require_items(heap)
    last = heap.pop()
    return _replace(heap, last, order) if heap._length else last


def heapify(heap: Any, /) -> None:
    _arrange(_changed(heap), _less)


@whole
def heappush(heap: Any, item: Any, /) -> None:
    heap = _changed(heap)
    hole = heap._length
    heap._push(item)
    _rise(heap, heap._at(hole), hole, 0, _less)


def heappop(heap: Any, /) -> Any:
    return _pop(_changed(heap), _less)


@whole
def heapreplace(heap: Any, item: Any, /) -> Any:
    return _replace(_changed(heap), item, _less)


@whole
def heappushpop(heap: Any, item: Any, /) -> Any:
    heap = _changed(heap)
    return _replace(heap, item, _less) if heap._length and heap._at(0) < item else item


def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _extremes(index(n), iterable, key, False)


def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _extremes(index(n), iterable, key, True)


def _by_rank(a: Any, b: Any) -> Any:
    """For pairs of a *rank* and an item. A rank is a key, and a number that breaks ties."""
    return a[0] < b[0]


def _by_rank_reversed(a: Any, b: Any) -> Any:
    return b[0] < a[0]


def _ranked(item: Any, key: Any, number: int) -> tuple[Any, Any]:
    return (item if key is None else key(item), number), item


def _extremes(n: int, iterable: Any, key: Any, largest: bool) -> Any:
    """A heap holds the best so far, with the worst of them on top."""
    if is_sized(iterable) and n != 1 and n >= len(iterable):
        return sorted(iterable, key=key, reverse=largest)
    best, order = collected(()), _by_rank if largest else _by_rank_reversed
    if n <= 0:
        return collected(())
    for position, item in enumerate(iterable):
        entry = _ranked(item, key, -position if largest else position)
        if position < n:
            best._push(entry)
            if position == n - 1:
                _arrange(best, order)
        elif order(best._at(0)[0], entry[0]):
            _replace(best, entry, order)
    best.sort(key=lambda it: it[0], reverse=largest)
    return collected(transformed(best, lambda it: it[1]))


def merge(*iterables: Any, key: Any = None, reverse: Any = False) -> Iterator[Any]:
    """A heap holds the next item of each source, which is numbered in its rank."""

    def order(a: Any, b: Any) -> Any:
        return _by_rank_reversed(a, b) if reverse else _by_rank(a, b)

    sources, heads, step = sources_of(iterables), collected(()), -1 if reverse else 1
    for k in range(len(sources)):
        if (found := _next_of(sources, k)) is not None:
            heads._push(_ranked(found[0], key, k * step))
    _arrange(heads, order)
    while heads._length:
        (_, number), item = heads._at(0)
        yield item
        while (found := _next_of(sources, number * step)) is not None and heads._length == 1:
            yield found[0]
        if found is None:
            _pop(heads, order)
        else:
            _replace(heads, _ranked(found[0], key, number), order)


def _next_of(sources: Any, position: int) -> Any:
    if category(sources) != "tuple":
        return next(sources[position], None)
    for k, source in enumerate(sources):
        if k == position:
            return next(source, None)
    return None
