"""Shuffling, and telling which positions have been drawn."""

from collections.abc import Callable
from typing import Any

from ..arithmetic.integers import bit_length
from ..intrinsics import allocate, cast, category, describe, load, shape_of, static_error, store
from ..numpy.dtypes import int64, uint64
from ..numpy.reductions.walks import for_each
from ..numpy.shapes import Shape


def swap(items: Any, i: int, j: int) -> None:
    """Two items of a list, or two whole rows of an array."""

    def swap_elements(index: Shape) -> None:
        first, second = load(items, (i, *index)), load(items, (j, *index))
        store(items, (i, *index), second)
        store(items, (j, *index), first)

    if category(items) == "array":
        for_each(shape_of(items)[1:], swap_elements)
    elif isinstance(items, list):
        items[i], items[j] = items[j], items[i]
    else:
        static_error(f"only an array or a list can be shuffled, not {describe(items)}")


def shuffle(
    up_to: Callable[[int], int], exchange: Callable[[int, int], None], places: range
) -> None:
    """Fisher and Yates: from the last of the places, each changes with one that is not after it."""
    for place in reversed(places):
        exchange(place, up_to(place))


def position_set(room: int) -> Any:
    """An empty hash table. It holds a position as the next number, so that 0 is a free slot."""
    return allocate((2 << bit_length(room),), int64, True)


def add_if_new(table: Any, position: int) -> bool:
    mask = len(table) - 1
    slot = cast(cast(position, uint64) * 0x9E3779B97F4A7C15 >> 24, int) & mask
    while load(table, (slot,)) not in (0, position + 1):
        slot = slot + 1 & mask
    is_new = load(table, (slot,)) == 0
    store(table, (slot,), cast(position + 1, int64))
    return bool(is_new)
