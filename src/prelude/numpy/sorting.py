"""Sorting and selection. Every sort is stable, and puts NaN last."""

from collections.abc import Callable
from typing import Any

from ..arithmetic.floats import is_nan
from ..intrinsics import (
    allocate,
    assign,
    cast,
    category,
    dtype_of,
    imag_part,
    load,
    outlined,
    primitive,
    real_part,
    shape_of,
    static_error,
    store,
    tabulate,
)
from .axes import moveaxis
from .creation import asarray
from .dtypes import int64, kind
from .reductions.walks import for_each
from .reshaping import flatten
from .shapes import Shape, integers, is_sequence, rank_of
from .views import copied, section, subarray, with_rank

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort"]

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
def sort_row(items: Any, spare: Any, keys: Any) -> None:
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


def _sort_rows(rows: Any, keys: Any) -> Any:
    spare = allocate(shape_of(rows)[-1:], dtype_of(rows), False)

    def visit(index: Shape) -> None:
        sort_row(subarray(rows, index), spare, None if keys is None else subarray(keys, index))

    for_each(shape_of(rows)[:-1], visit)
    return rows


def _rows(a: Any, axis: Any) -> Any:
    """A copy in which the axis is last."""
    return flatten(asarray(a)) if axis is None else copied(moveaxis(a, axis, -1))


def _check_method(method: Any, stable: Any) -> None:
    if method is not None and stable is not None:
        static_error("give `kind` or `stable`, not both")
    known = (None, "quicksort", "mergesort", "heapsort", "stable")
    if category(method) not in ("none", "str") or method not in known:
        static_error('`kind` must be "quicksort", "mergesort", "heapsort" or "stable"')


def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    _check_method(kind, stable)
    rows = _sort_rows(_rows(a, axis), None)
    return rows if axis is None else moveaxis(rows, -1, axis)


def sort_in_place(a: Any, axis: int = -1, kind: Any = None, *, stable: Any = None) -> None:
    if axis is None:
        static_error("sorting in place needs an axis")
    assign(a, sort(a, axis, kind, stable=stable))


def argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    _check_method(kind, stable)
    keys = _rows(with_rank(asarray(a), 1), axis)
    rows = _sort_rows(tabulate(shape_of(keys), lambda index: cast(index[-1], int64)), keys)
    return rows if axis is None else moveaxis(rows, -1, axis)


def lexsort(keys: Any) -> Any:
    """A stable sort by each key in turn leaves the last key in charge."""
    columns = tuple(asarray(key) for key in tuple(keys)) if is_sequence(keys) else keys
    if any(rank_of(key) != 1 for key in (columns if is_sequence(keys) else (keys[0],))):
        static_error("the keys of `lexsort` must be vectors")
    order = tabulate(shape_of(columns[0]), lambda index: cast(index[0], int64))
    for key in columns:
        if shape_of(key) != shape_of(order):
            raise ValueError("all keys need to be the same shape")
        _sort_rows(order, key)
    return order


def partition(a: Any, kth: Any, axis: Any = -1) -> Any:
    """A sorted array is partitioned at every position."""
    return _checked_ranks(sort(a, axis), kth, axis)


def argpartition(a: Any, kth: Any, axis: Any = -1) -> Any:
    return _checked_ranks(argsort(a, axis), kth, axis)


def _checked_ranks(result: Any, kth: Any, axis: Any) -> Any:
    length = shape_of(result)[0 if axis is None else axis]
    for k in integers(kth):
        if result.size > 0 and not -length <= k < length:
            raise ValueError(f"kth(={k}) out of bounds ({length})")
    return result


def move_forward(row: Any, start: int, stop: int, holds: Callable[[Any], Any]) -> int:
    """Moves the items that pass a test before the others, without a branch. Gives their end."""
    end = start
    for k in range(start, stop):
        x = load(row, (k,))
        store(row, (k,), load(row, (end,)))
        store(row, (end,), x)
        end = primitive("add", end, cast(holds(x), int))
    return end


@outlined
def select(row: Any, k: int) -> None:
    """Puts the item of rank k at k, and the lesser ones before it. No item is NaN."""
    start, stop = 0, shape_of(row)[0]
    # Once bad pivots have used up this much work, what is left is sorted.
    budget = 8 * stop
    while stop - start > _RUN and budget > 0:
        budget -= stop - start
        start, stop = _narrowed(row, start, stop, k)
    rest = section(row, 0, start, stop - start)
    if stop - start > _RUN:
        sort_row(rest, allocate(shape_of(rest), dtype_of(row), False), None)
    else:
        _insert(row, start, stop, None)


def _narrowed(row: Any, start: int, stop: int, k: int) -> tuple[int, int]:
    """The part that holds k, after a partition around the median of three items."""
    quarter = (stop - start) // 4
    x, y, z = (load(row, (start + n * quarter,)) for n in (1, 2, 3))
    pivot = max(min(x, y), min(max(x, y), z))
    less = move_forward(row, start, stop, lambda item: item < pivot)
    if k < less:
        return start, less
    if less > start:
        return less, stop
    equal = move_forward(row, start, stop, lambda item: item <= pivot)
    return (equal, stop) if k >= equal else (k, k)
