"""Sorting, and what is read off sorted values. Every sort is stable, and puts NaN last."""

from typing import Any

from ..arithmetic.floats import NAN, is_nan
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
from .elementwise.kernels import isnan
from .masks import get_masked
from .reductions.axes import delivered
from .reductions.statistics import mean
from .reductions.walks import for_each
from .reshaping import flatten
from .shapes import Shape
from .views import copied, subarray, window, with_rank

__all__ = ["argsort", "median", "sort", "unique"]

# Runs of this length are sorted by insertion, and then merged.
_RUN = 8


def _precedes(x: Any, y: Any) -> Any:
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
        return _precedes(x, y)
    return _precedes(load(keys, (cast(x, int),)), load(keys, (cast(y, int),)))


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
        store(target, (place,), y if overtakes else x)
        left, right = primitive("add", left, 1 - overtakes), primitive("add", right, overtakes)
        place = primitive("add", place, 1)
    offset = primitive("sub", left if left < middle else right, place)
    for k in range(place, stop):
        store(target, (k,), load(source, (primitive("add", k, offset),)))


@outlined
def _sort_row(items: Any, spare: Any, keys: Any) -> None:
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

    def sort_row(index: Shape) -> None:
        _sort_row(subarray(rows, index), spare, None if keys is None else subarray(keys, index))

    for_each(shape_of(rows)[:-1], sort_row)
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


def median(a: Any, axis: Any = None) -> Any:
    if category(axis) in ("tuple", "list"):
        static_error("a median over several axes is not supported", "reshape them into one")
    if kind(asarray(a)) == "c":
        static_error("the median of complex numbers is not supported")
    rows = _sort_rows(_rows(a, axis), None)
    outer, length = shape_of(rows)[:-1], shape_of(rows)[-1]
    first = primitive("max", length - 1, 0) // 2
    count = primitive("min", 2 - length % 2, length)
    middles = asarray(mean(window(rows, (*(0,) * len(outer), first), (*outer, count)), -1))

    def element(index: Shape) -> Any:
        has_nan = length > 0 and isnan(load(rows, (*index, length - 1)))
        return cast(NAN, dtype_of(middles)) if has_nan else load(middles, index)

    return delivered(tabulate(outer, element), None)


def unique(ar: Any) -> Any:
    values = sort(ar, None)

    def is_new(index: Shape) -> Any:
        x, before = load(values, index), load(values, (primitive("max", index[0] - 1, 0),))
        return (index[0] == 0) | ((x != before) & (not isnan(before)))

    return get_masked(values, tabulate(shape_of(values), is_new))
