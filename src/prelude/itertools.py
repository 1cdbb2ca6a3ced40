"""The `itertools` module. Most of its iterators have no frame: a `for` loop takes them apart."""

from collections.abc import Callable, Iterator
from typing import Any

from .collections.deques import deque
from .containers.iterators import steps, transformed
from .containers.lists import collected
from .containers.tuples import long_tuple
from .conversion import NUMBERS, index
from .intrinsics import (
    category,
    counted,
    describe,
    flattened,
    is_constant,
    iterator_of,
    length_of,
    parts_of,
    record,
    static_error,
    static_range,
    stepped,
)
from .protocols import is_match

__all__ = [
    "accumulate", "batched", "chain", "combinations", "combinations_with_replacement", "compress",
    "count", "cycle", "dropwhile", "filterfalse", "groupby", "islice", "pairwise", "permutations",
    "product", "repeat", "starmap", "takewhile", "tee", "zip_longest",
]  # fmt: skip

# A length, and a function from a position to an item.
Pool = tuple[int, Callable[[int], Any]]


def count(start: Any = 0, step: Any = 1) -> Any:
    for number in (start, step):
        if category(number) not in NUMBERS:
            static_error(f"count() takes numbers, not {describe(number)}")
    return stepped(start, lambda n: (True, n), lambda n: (n, n + step))


def repeat(object: Any, times: Any = ...) -> Any:
    if category(times) == "ellipsis":
        return stepped(None, lambda _: (True, None), lambda _: (object, None))
    return counted(max(index(times), 0), lambda _: object, False)


def cycle(iterable: Any, /) -> Iterator[Any]:
    saved = collected(())
    for item in iterable:
        saved._push(item)
        yield item
    while saved:
        yield from saved


def _iterable(x: Any) -> Any:
    if x is None:
        raise TypeError("'NoneType' object is not iterable")
    return x


def _joined(iterables: Any, /) -> Any:
    return flattened(iterator_of(iterables), _iterable)


def _chain(*iterables: Any) -> Any:
    return _joined(iterables)


chain = record(__call__=_chain, from_iterable=_joined)


def starmap(function: Callable[..., Any], iterable: Any, /) -> Any:
    return transformed(iterable, lambda arguments: function(*arguments))


def compress(data: Any, selectors: Any) -> Any:
    return flattened(zip(data, selectors), lambda pair: pair[:1] if pair[1] else None)


def filterfalse(function: Any, iterable: Any, /) -> Any:
    return filter(lambda item: not (item if function is None else function(item)), iterable)


def _scanned(iterable: Any, memory: Any, step: Any, goes_on: Any = lambda _: True) -> Any:
    """An iterator that remembers something, and asks `goes_on(memory)` before it takes an item.

    `step(memory, item)` gives the new memory, and None or a tuple of what to yield.
    """
    first, seek, take = steps(iterator_of(iterable))

    def seek_result(state: Any) -> tuple[bool, Any]:
        place, memory = state
        while goes_on(memory):
            found, here = seek(place)
            if not found:
                break
            item, place = take(here)
            memory, result = step(memory, item)
            if result is not None:
                return True, (result[0], (place, memory))
        return False, None

    return stepped((first, memory), seek_result, lambda it: (it[0], it[1]))


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    def step(total: Any, item: Any) -> Any:
        if total is not None:
            item = total[0] + item if func is None else func(total[0], item)
        return (item,), (item,)

    if initial is None:
        return _scanned(iterable, None, step)
    return _chain((initial,), _scanned(iterable, (initial,), step))


def pairwise(iterable: Any, /) -> Any:
    return _scanned(
        iterable, None, lambda last, item: ((item,), None if last is None else ((last[0], item),))
    )


def dropwhile(predicate: Any, iterable: Any, /) -> Any:
    def step(is_dropping: bool, item: Any) -> Any:
        return (True, None) if is_dropping and predicate(item) else (False, (item,))

    return _scanned(iterable, True, step)


def takewhile(predicate: Any, iterable: Any, /) -> Any:
    def step(_: bool, item: Any) -> Any:
        return (True, (item,)) if predicate(item) else (False, None)

    return _scanned(iterable, True, step, lambda is_taking: is_taking)


def islice(iterable: Any, /, *bounds: Any) -> Any:
    if not 1 <= length_of(bounds) <= 3:
        static_error("islice() takes a stop, or a start, a stop and perhaps a step")
    part = slice(*bounds)
    start = 0 if part.start is None else index(part.start)
    stop = (1 << 63) - 1 if part.stop is None else index(part.stop)
    stride = 1 if part.step is None else index(part.step)
    if start < 0 or stop < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if stride < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")

    def step(memory: tuple[int, int], item: Any) -> Any:
        left, skips = memory
        return ((left - 1, skips - 1), None) if skips else ((left - 1, stride - 1), (item,))

    return _scanned(iterable, (max(start, stop), start), step, lambda memory: memory[0] > 0)


def _each_of(items: Any, function: Callable[[Any], Any]) -> Any:
    """A tuple of the results. A `*` argument may have made `items` one of run-time length."""
    if category(items) == "tuple":
        return tuple(function(item) for item in items)
    return long_tuple(transformed(items, function))


def sources_of(iterables: Any) -> Any:
    """A generator for each. It wraps its items in tuples, so that None can stand for its end."""
    return _each_of(iterables, lambda iterable: iter(zip(iterable)))


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    sources = sources_of(iterables)
    while True:
        row = _each_of(sources, lambda source: next(source, None))
        if all(transformed(row, lambda item: item is None)):
            return
        yield _each_of(row, lambda item: fillvalue if item is None else item[0])


def batched(iterable: Any, n: Any, *, strict: Any = False) -> Any:
    if index(n) < 1:
        raise ValueError("n must be at least one")
    return _batches(iter(iterable), index(n), strict)


def _batches(source: Any, n: int, strict: Any) -> Iterator[Any]:
    while batch := long_tuple(islice(source, n)):
        if strict and len(batch) != n:
            raise ValueError("batched(): incomplete batch")
        yield batch


def tee(iterable: Any, n: Any = 2, /) -> tuple[Any, ...]:
    if not is_constant(n) or n < 0:
        static_error("the number of iterators that tee() gives must be a constant, at least 0")
    source, queues = iter(iterable), tuple(deque() for _ in static_range(n))
    return tuple(_branch(source, queue, queues) for queue in queues)


def _branch(source: Any, own: deque, queues: tuple[deque, ...]) -> Iterator[Any]:
    while True:
        if not own:
            for item in source:
                for queue in queues:
                    queue.append(item)
                break
            else:
                return
        yield own.popleft()


class _Lookahead:
    """What `groupby` shares with its groups: the next key and item, and how many groups began."""

    def __init__(self, iterable: Any, key: Any) -> None:
        self.pairs = iter(transformed(iterable, lambda x: (x if key is None else key(x), x)))
        self.pair, self.groups = None, 0
        # Whether `pair` began the current group. It belongs there even if its key is a NaN.
        self.is_first = False

    def peek(self) -> Any:
        if self.pair is None:
            self.pair = next(self.pairs, None)
        return self.pair


def groupby(iterable: Any, key: Any = None) -> Any:
    return _groups(_Lookahead(iterable, key))


def _groups(source: _Lookahead) -> Iterator[Any]:
    while (pair := source.peek()) is not None:
        key, source.is_first = pair[0], True
        yield key, _group(source, key, source.groups)
        source.groups += 1
        if source.is_first:
            source.pair = None
        while (pair := source.peek()) is not None and is_match(key, pair[0]):
            source.pair = None


def _group(source: _Lookahead, key: Any, number: int) -> Iterator[Any]:
    while source.groups == number and (pair := source.peek()) is not None:
        if not (source.is_first or is_match(key, pair[0])):
            return
        source.pair, source.is_first = None, False
        yield pair[1]


# Combinatorics. A constant length gives ordinary tuples, and any other gives run-time ones.


def _pool(iterable: Any) -> Pool:
    """The items as they are now."""
    is_fixed = category(iterable) in ("tuple", "list", "range", "str", "bytes")
    length, item, _ = parts_of(iterable if is_fixed else collected(iterable))
    return length, item


def _length(r: Any, name: str) -> int:
    if index(r) < 0:
        raise ValueError(f"{name} must be non-negative")
    return index(r)


def _nest(pools: tuple[Pool, ...], gap: int | None, start: int = 0, chosen: Any = ()) -> Any:
    """Nested loops. With a gap, each starts that far after the position of the one around it."""
    if length_of(pools) == 0:
        return counted(1, lambda _: chosen, False)
    length, item = pools[0]
    stop = length if gap is None else length - gap * (length_of(pools) - 1)

    def inner(k: int) -> Any:
        return _nest(pools[1:], gap, 0 if gap is None else k + gap, (*chosen, item(k)))

    return flattened(range(start, stop), inner)


def _selections(is_any: bool, advance: Callable[[], bool], pick: Any) -> Any:
    """An iterator over `pick()`. `advance` changes what that gives, or says that it was the last."""
    return stepped(
        True,
        lambda is_first: (is_any and (is_first or advance()), False),
        lambda _: (pick(), False),
    )


def product(*iterables: Any, repeat: Any = 1) -> Any:
    times = _length(repeat, "repeat")
    if is_constant(times) and category(iterables) == "tuple":
        return _nest(_each_of(iterables, _pool) * times, None)
    wheels = collected(transformed(iterables, collected)) * times
    positions = collected((0,)) * len(wheels)

    def advance() -> bool:
        for k in range(len(wheels) - 1, -1, -1):
            positions[k] += 1
            if positions[k] < len(wheels[k]):
                return True
            positions[k] = 0
        return False

    return _selections(
        all(wheels),
        advance,
        lambda: long_tuple(counted(len(wheels), lambda k: wheels[k][positions[k]], False)),
    )


def _combinations(iterable: Any, r: Any, gap: int) -> Any:
    pool, r = _pool(iterable), _length(r, "r")
    if is_constant(r):
        return _nest((pool,) * r, gap)
    # How far each position can move from where it starts.
    slack, item = pool[0] - 1 - gap * (r - 1), pool[1]
    positions = collected(counted(r if slack >= 0 else 0, lambda k: k * gap, False))

    def advance() -> bool:
        for k in range(r - 1, -1, -1):
            if positions[k] < k * gap + slack:
                positions[k] += 1
                for later in range(k + 1, r):
                    positions[later] = positions[later - 1] + gap
                return True
        return False

    return _selections(
        r == 0 or slack >= 0,
        advance,
        lambda: long_tuple(counted(r, lambda k: item(positions[k]), False)),
    )


def combinations(iterable: Any, r: Any) -> Any:
    return _combinations(iterable, r, 1)


def combinations_with_replacement(iterable: Any, r: Any) -> Any:
    return _combinations(iterable, r, 0)


def permutations(iterable: Any, r: Any = None) -> Any:
    n, item = _pool(iterable)
    r = n if r is None else _length(r, "r")
    positions = collected(range(n))
    places = (None,) * r if is_constant(r) else None

    def advance() -> bool:
        """The positions after the first `r` are in order, and so is all after `k` when it is tried."""
        for k in range(r - 1, -1, -1):
            current = positions[k]
            for later in range(k + 1, n):
                if positions[later] > current:
                    positions[k], positions[later] = positions[later], current
                    return True
            positions.append(positions.pop(k))
        return False

    def pick() -> Any:
        if places is None:
            return long_tuple(counted(r, lambda k: item(positions[k]), False))
        return tuple(item(positions[k]) for k in static_range(length_of(places)))

    return _selections(r <= n, advance, pick)
