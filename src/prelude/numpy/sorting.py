"""The functions that sort along an axis. NaN goes last."""

from typing import Any

from ..intrinsics import (
    allocate,
    assign,
    cast,
    category,
    dtype_of,
    shape_of,
    static_error,
    tabulate,
)
from .axes import moveaxis
from .creation import asarray
from .dtypes import int64
from .reductions.walks import for_each
from .reshaping import flatten
from .shapes import Shape, integers, is_sequence, rank_of
from .sorts import merge_sort, sort_values
from .views import copied, subarray, with_rank

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort"]


def _sort_rows(rows: Any, keys: Any) -> Any:
    spare = allocate(shape_of(rows)[-1:], dtype_of(rows), False)

    def visit(index: Shape) -> None:
        merge_sort(subarray(rows, index), spare, None if keys is None else subarray(keys, index))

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
    rows = _rows(a, axis)
    # Stability shows only in the order of 0.0 and -0.0.
    insists = kind in ("stable", "mergesort") or stable
    if dtype_of(rows).kind == "c" or (dtype_of(rows).kind == "f" and insists):
        _sort_rows(rows, None)
    else:
        for_each(shape_of(rows)[:-1], lambda index: sort_values(subarray(rows, index)))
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
