"""The algorithms that order one row in place.

Merge sort is stable, and can order positions by their keys. Quicksort and selection take real
numbers only. They are faster, and fall back on merge sort when their pivots are bad.
"""

from collections.abc import Callable
from typing import Any

from ..arithmetic.floats import is_nan
from ..arithmetic.integers import bit_length
from ..intrinsics import (
    allocate,
    cast,
    dtype_of,
    imag_part,
    load,
    outlined,
    primitive,
    real_part,
    shape_of,
    store,
)
from .dtypes import kind
from .views import section

# Runs of this length are sorted by insertion, and then merged.
_RUN = 8


def precedes(x: Any, y: Any) -> Any:
    if kind(x) != "c":
        return (x < y) | (is_nan(y) & (not is_nan(x))) if kind(x) == "f" else x < y
    # Numbers whose real part is NaN come after those whose imaginary part alone is.
    (a, b), (c, d) = (real_part(x), imag_part(x)), (real_part(y), imag_part(y))
    left, right = 2 * is_nan(a) + is_nan(b), 2 * is_nan(c) + is_nan(d)
    if left != right:
        return left < right
    return (a < c) | ((not c < a) & (b < d))


def _goes_first(x: Any, y: Any, keys: Any) -> Any:
    if keys is None:
        return precedes(x, y)
    return precedes(load(keys, (cast(x, int),)), load(keys, (cast(y, int),)))


def _insert(items: Any, start: int, stop: int, keys: Any) -> None:
    for k in range(start + 1, stop):
        item, place = load(items, (k,)), k
        while place > start and _goes_first(item, load(items, (place - 1,)), keys):
            store(items, (place,), load(items, (place - 1,)))
            place -= 1
        store(items, (place,), item)


def _merge(source: Any, target: Any, start: int, middle: int, stop: int, keys: Any) -> None:
    """No branch depends on a comparison, since its outcome cannot be predicted."""
    left, right, place = start, middle, start
    while (left < middle) & (right < stop):
        x, y = load(source, (left,)), load(source, (right,))
        overtakes = cast(_goes_first(y, x, keys), int)
        # A choice between two floats would be a branch.
        store(target, (place,), load(source, (right if overtakes else left,)))
        left, right = primitive("add", left, 1 - overtakes), primitive("add", right, overtakes)
        place = primitive("add", place, 1)
    offset = primitive("sub", left if left < middle else right, place)
    for k in range(place, stop):
        store(target, (k,), load(source, (primitive("add", k, offset),)))


@outlined
def merge_sort(items: Any, spare: Any, keys: Any) -> None:
    """Sorts values, or positions in `keys`, in place. `spare` is as long as they are."""
    length = shape_of(items)[0]
    for start in range(0, length, _RUN):
        _insert(items, start, min(start + _RUN, length), keys)
    source, target, width, is_moved = items, spare, _RUN, False
    while width < length:
        for start in range(0, length, 2 * width):
            middle, stop = min(start + width, length), min(start + 2 * width, length)
            _merge(source, target, start, middle, stop, keys)
        source, target, width, is_moved = target, source, 2 * width, not is_moved
    if is_moved:
        for k in range(length):
            store(items, (k,), load(spare, (k,)))


def _move_forward(row: Any, start: int, stop: int, holds: Callable[[Any], Any]) -> int:
    """Moves the items that pass a test before the others, without a branch. Gives their end."""
    end = start
    for k in range(start, stop):
        x = load(row, (k,))
        store(row, (k,), load(row, (end,)))
        store(row, (end,), x)
        end = primitive("add", end, cast(holds(x), int))
    return end


def numbers_first(row: Any) -> int:
    """Moves every NaN to the end, and counts the other items."""
    return (
        _move_forward(row, 0, len(row), lambda x: not is_nan(x)) if kind(row) == "f" else len(row)
    )


def _partition(row: Any, start: int, stop: int) -> tuple[int, int]:
    """Where the lesser items end and the rest start. Any items in between are in their places."""
    quarter = (stop - start) // 4
    x, y, z = (load(row, (start + n * quarter,)) for n in (1, 2, 3))
    pivot = max(min(x, y), min(max(x, y), z))
    lesser = _move_forward(row, start, stop, lambda item: item < pivot)
    if lesser > start:
        return lesser, lesser
    return start, _move_forward(row, start, stop, lambda item: item <= pivot)


def _finish(row: Any, start: int, stop: int) -> None:
    if stop - start > _RUN:
        rest = section(row, 0, start, stop - start)
        merge_sort(rest, allocate(shape_of(rest), dtype_of(row), False), None)
    else:
        _insert(row, start, stop, None)


def sort_values(row: Any) -> None:
    _quicksort(row, 0, numbers_first(row), 2 * bit_length(len(row)))


@outlined
def _quicksort(row: Any, start: int, stop: int, depth: int) -> None:
    while stop - start > _RUN and depth > 0:
        lesser, rest = _partition(row, start, stop)
        _quicksort(row, start, lesser, depth - 1)
        start, depth = rest, depth - 1
    _finish(row, start, stop)


@outlined
def select(row: Any, k: int) -> None:
    """Puts the item of rank k at k, and the lesser ones before it. No item is NaN."""
    start, stop, budget = 0, len(row), 8 * len(row)
    while stop - start > _RUN and budget > 0:
        budget -= stop - start
        lesser, rest = _partition(row, start, stop)
        if lesser <= k < rest:
            return
        start, stop = (start, lesser) if k < lesser else (rest, stop)
    _finish(row, start, stop)
