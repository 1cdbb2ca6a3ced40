"""Generators, and the built-in functions that make and advance iterators.

Most iterators are compounds without state, which a `for` loop takes apart: those of `counted` and
`stepped`, and generator expressions. One that may be used twice becomes a generator first.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ..conversion import index
from ..intrinsics import (
    category,
    changing,
    class_of,
    counted,
    describe,
    flattened,
    get_field,
    is_constant,
    iterator_of,
    length_of,
    parts_of,
    primitive,
    resume,
    special,
    static_error,
    static_range,
    stepped,
    steps_of,
)


class generator:
    """The methods of every generator. The compiler makes the objects."""

    _is_alive: bool

    def _is_builtin_iterator(self) -> None:
        """Its `__iter__` gives what a loop can go through."""

    def _advance(self) -> bool:
        """An exception leaves it finished."""
        changing(self)
        if self._is_alive:
            self._is_alive = False
            try:
                self._is_alive = resume(self)
            except StopIteration:
                raise RuntimeError("generator raised StopIteration") from None
        return self._is_alive

    def __iter__(self) -> Any:
        return stepped(None, lambda _: (self._advance(), None), lambda _: (self._item(), None))

    def _item(self) -> Any:
        return get_field(self, 0, ".item")

    def __next__(self) -> Any:
        return next(self)

    def close(self) -> None:
        changing(self)
        self._is_alive = False


def started(new: generator) -> generator:
    new._is_alive = True
    return new


def _each(items: Any) -> Any:
    yield from items


def iter(iterable: Any, sentinel: Any = ..., /) -> Any:
    if category(sentinel) != "ellipsis":
        return _until(iterable, sentinel)
    if category(iterable) == "other" and special(iterable, "__next__") is not None:
        return iterable
    if class_of(iterable) is None:
        return _each(iterable)
    found = iterable.__iter__() if category(iterable) == "other" else iterable
    return found if category(found) == "other" else _each(found)


def _until(function: Callable[[], Any], sentinel: Any) -> Iterator[Any]:
    while (item := function()) != sentinel:
        yield item


def next(iterator: Any, default: Any = ..., /) -> Any:
    """An iterator without state is not used twice, so it is still at its start."""
    is_compound = category(iterator) in ("iterator", "stepped", "generator")
    if not is_compound and (category(iterator) != "other" or special(iterator, "__next__") is None):
        static_error(f"{describe(iterator)} is not an iterator", "make one with iter()")
    if not is_compound and special(iterator, "_is_builtin_iterator") is None:
        if category(default) == "ellipsis":
            return iterator.__next__()
        try:
            return iterator.__next__()
        except StopIteration:
            return default
    for x in iterator:
        return x
    if category(default) == "ellipsis":
        raise StopIteration
    return default


def is_counted(iterator: Any) -> bool:
    """Whether the result of `iterator_of` has a length that nothing changes."""
    return category(iterator) not in ("stepped", "generator")


def is_sized(x: Any) -> bool:
    """Whether it has a `len`."""
    if category(x) == "other":
        return hasattr(x, "__len__")
    return category(x) in ("array", "tuple", "list", "range", "str", "bytes")


def steps(iterator: Any) -> tuple[Any, Any, Any]:
    """The arguments of `stepped` for any result of `iterator_of`."""
    if category(iterator) == "generator":
        return steps_of(iterator_of(_each(iterator)))
    if category(iterator) == "stepped":
        return steps_of(iterator)
    length, item, _ = parts_of(iterator)
    return 0, lambda i: (i < length, i), lambda i: (item(i), primitive("add", i, 1))


def transformed(iterable: Any, function: Callable[[Any], Any]) -> Any:
    """An iterator over `function(item)` for each item."""
    iterator = iterator_of(iterable)
    if is_counted(iterator):
        length, nth, unroll = parts_of(iterator)
        return counted(length, lambda i: function(nth(i)), unroll)
    first, seek, take = steps(iterator)

    def take_result(state: Any) -> tuple[Any, Any]:
        item, after = take(state)
        return function(item), after

    return stepped(first, seek, take_result)


def mapped(iterable: Any, clause: Callable[[Any], tuple[Any]]) -> Any:
    """A comprehension with one `for` and no `if`."""
    return transformed(iterable, lambda item: clause(item)[0])


def enumerate(iterable: Any, start: Any = 0) -> Any:
    iterator, first = iterator_of(iterable), index(start)
    if not is_counted(iterator):
        return _numbered(first, *steps(iterator))
    length, item, unroll = parts_of(iterator)
    if is_constant(first) and first == 0:
        return counted(length, lambda i: (i, item(i)), unroll)
    return counted(length, lambda i: (first + i, item(i)), unroll)


def _numbered(first: int, start: Any, seek: Any, take: Any) -> Any:
    def seek_next(state: tuple[int, Any]) -> tuple[bool, Any]:
        found, here = seek(state[1])
        return found, (state[0], here)

    def take_pair(state: tuple[int, Any]) -> tuple[Any, Any]:
        item, after = take(state[1])
        return (state[0], item), (state[0] + 1, after)

    return stepped((first, start), seek_next, take_pair)


def zip(*iterables: Any, strict: bool = False) -> Any:
    if category(iterables) != "tuple":
        return _columns(iterables, strict)
    if length_of(iterables) == 0:
        return ()
    iterators = tuple(iterator_of(iterable) for iterable in iterables)
    if False in tuple(is_counted(iterator) for iterator in iterators):
        return _zip_steps(tuple(steps(iterator) for iterator in iterators), strict)
    sources = tuple(parts_of(iterator) for iterator in iterators)
    shortest, uneven, unroll = sources[0][0], False, sources[0][2]
    for length, _, unrolled in sources[1:]:
        uneven |= length != shortest
        shortest = primitive("min", shortest, length)
        unroll = unroll and unrolled

    def items(i: int) -> tuple[Any, ...]:
        # Python finds that the lengths differ only after it has given the common items.
        if strict and i == shortest:
            raise ValueError("zip() arguments have different lengths")
        return tuple(item(i) for _, item, _ in sources)

    return counted(shortest + 1 if strict and uneven else shortest, items, unroll)


def _columns(rows: Any, strict: bool) -> Iterator[Any]:
    """`zip(*rows)`, where the number of rows is not known."""
    sources = [_each(row) for row in rows]
    while sources:
        column: list[Any] = []
        for source in sources:
            if not source._advance():
                if strict and (column or any(other._advance() for other in sources)):
                    raise ValueError("zip() arguments have different lengths")
                return
            column.append(source._item())
        yield tuple(column)


def _zip_steps(sources: tuple[Any, ...], strict: bool) -> Any:
    """Each item is taken before the next is sought, since two sources may be one iterator."""

    def seek(state: Any) -> tuple[bool, Any]:
        positions = static_range(length_of(sources))
        items: tuple[Any, ...] = ()
        after: tuple[Any, ...] = ()
        for k in positions:
            found, here = sources[k][1](state[k])
            if not found:
                if strict and (
                    k > 0 or True in tuple(sources[j][1](state[j])[0] for j in positions[1:])
                ):
                    raise ValueError("zip() arguments have different lengths")
                return False, None
            item, here = sources[k][2](here)
            items, after = (*items, item), (*after, here)
        return True, (items, after)

    return stepped(tuple(source[0] for source in sources), seek, lambda it: (it[0], it[1]))


def map(function: Callable[..., Any], /, *iterables: Any) -> Any:
    if length_of(iterables) == 0:
        static_error("map() needs at least one iterable")
    if length_of(iterables) == 1:
        return transformed(iterables[0], function)
    return transformed(zip(*iterables), lambda items: function(*items))


def filter(function: Any, iterable: Any, /) -> Any:
    def clause(item: Any) -> Any:
        return (item,) if (item if function is None else function(item)) else None

    return flattened(iterator_of(iterable), clause)


def reversed(sequence: Any, /) -> Any:
    if category(sequence) == "class":
        return reversed(tuple(sequence))
    if category(sequence) == "other" and class_of(sequence) is not None:
        if special(sequence, "__reversed__") is not None:
            return sequence.__reversed__()
        last = sequence.__len__() - 1
        return counted(last + 1, lambda i: sequence[last - i], False)
    if category(sequence) not in ("array", "tuple", "list", "range", "str", "bytes"):
        static_error(f"{describe(sequence)} is not reversible")
    length, item, unroll = parts_of(sequence)
    return counted(length, lambda i: item(primitive("sub", length - 1, i)), unroll)
