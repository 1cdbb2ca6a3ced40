"""Indexing, searching and comparing tuples, lists and ranges at run time."""

from collections.abc import Callable
from typing import Any

from .containers.tuples import sliced
from .conversion import index
from .intrinsics import (
    array_of,
    cast,
    category,
    is_constant,
    length_of,
    load,
    parts_of,
    primitive,
    static_error,
    static_range,
    type_of,
    whole,
)
from .numpy.dtypes import kind, strong

# More numbers than this are looked up in a table, and fewer are tested for one by one.
_FEW = 4


def _position(i: Any, length: int, name: str) -> int:
    i = index(i)
    position = primitive("add", i, length) if i < 0 else i
    if position < 0 or position >= length:
        raise IndexError(f"{name} index out of range")
    return position


def item(sequence: Any, key: Any) -> Any:
    """`sequence[key]` for a tuple."""
    if category(key) == "slice":
        return sliced(sequence, range(length_of(sequence))[key])
    if length_of(sequence) == 0:
        raise IndexError(f"{category(sequence)} index out of range")
    position = _position(key, length_of(sequence), category(sequence))
    return sequence[position] if is_constant(position) else _select(tuple(sequence), position)


@whole
def replaced(items: tuple[Any, ...], key: Any, new: Any) -> tuple[Any, ...]:
    """The items of a list after `items[key] = new`."""
    position = _position(key, length_of(items), "list assignment")
    return tuple(new if position == k else items[k] for k in static_range(length_of(items)))


def _select(items: tuple[Any, ...], position: int) -> Any:
    first = items[0]
    if length_of(items) > _FEW and _all_like(items, first):
        if category(first) == "tuple":
            columns = static_range(length_of(first))
            return tuple(_select(tuple(row[k] for row in items), position) for k in columns)
        table = array_of(
            tuple(cast(x, strong(x)) for x in items), (length_of(items),), strong(first)
        )
        return cast(load(table, (position,)), type_of(first))
    for k in static_range(length_of(items))[1:]:
        if position == k:
            first = items[k]
    return first


def _all_like(items: tuple[Any, ...], first: Any) -> bool:
    """Whether all are numbers of one class, or tuples of one length."""
    alike = category(first) in ("python", "numpy", "tuple")
    for x in items:
        if not alike or category(x) != category(first):
            return False
        alike = (
            length_of(x) == length_of(first)
            if category(x) == "tuple"
            else type_of(x) is type_of(first)
        )
    return alike


def range_item(numbers: range, key: Any) -> Any:
    length, nth, _ = parts_of(numbers)
    if category(key) != "slice":
        return nth(_position(key, length, "range object"))
    step = 1 if key.step is None else index(key.step)
    if step == 0:
        raise ValueError("slice step cannot be zero")
    first, last = (0, length) if step > 0 else (length - 1, -1)

    def value_at(bound: Any, default: int) -> int:
        position = default
        if bound is not None:
            position = index(bound) + length if index(bound) < 0 else index(bound)
            position = min(max(position, min(first, last)), max(first, last))
        return numbers.start + position * numbers.step

    return range(value_at(key.start, first), value_at(key.stop, last), numbers.step * step)


def range_contains(numbers: range, x: Any) -> bool:
    if category(x) not in ("python", "numpy") or kind(x) == "c":
        static_error("only a real number can be looked for in a range")
    start, stop, step = numbers.start, numbers.stop, numbers.step
    inside = start <= x < stop if step > 0 else stop < x <= start
    return cast(inside and x == cast(x, int) and cast(x, int) % step == start % step, bool)


def contains(items: Any, x: Any) -> bool:
    for candidate in items:
        if candidate == x:
            return True
    return False


def equal(a: Any, b: Any) -> bool:
    if length_of(a) != length_of(b):
        return False
    for k in static_range(length_of(a)):
        if a[k] != b[k]:
            return False
    return True


def ordered(a: Any, b: Any, compare: Callable[[Any, Any], Any]) -> bool:
    """The first items that differ decide, and otherwise the lengths."""
    positions = static_range(primitive("min", length_of(a), length_of(b)))
    result = compare(length_of(a), length_of(b))
    if all(_is_real(a[k]) and _is_real(b[k]) for k in positions):
        # This needs no branch, which sorting would mispredict.
        for k in positions[::-1]:
            result = cast(compare(a[k], b[k]), bool) if a[k] != b[k] else result
        return result
    for k in positions:
        if a[k] != b[k]:
            return cast(compare(a[k], b[k]), bool)
    return result


def _is_real(x: Any) -> bool:
    return category(x) in ("python", "numpy") and kind(x) != "c"


def count(items: Any, value: Any, /) -> int:
    found = 0
    for item in items:
        if item == value:
            found += 1
    return found


def position_of(items: Any, value: Any, /) -> int:
    for position, item in enumerate(items):
        if item == value:
            return position
    raise ValueError("tuple.index(x): x not in tuple")
