"""The functions that sort along an axis. NaN goes last."""

from typing import Any

from ..intrinsics import (
    assign,
    category,
    dtype_of,
    layout_of,
    shape_of,
    static_error,
)
from .axes import moveaxis
from .creation import asarray
from .dtypes import complex64, complex128
from .reductions.axes import converted
from .reductions.walks import for_each
from .reshaping import flatten
from .shapes import integer, is_known, is_sequence, rank_of, size_of, wrapped
from .sorts import gathered, ordered_by, sort_between, sort_values, split_at
from .views import copied, subarray, with_rank

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort", "sort_complex"]

# A row up to this length is partitioned by sorting it.
_SORTED = 256


def _rows(a: Any, axis: Any) -> Any:
    """A copy in which the axis is last."""
    return flatten(asarray(a)) if axis is None else copied(moveaxis(a, axis, -1))


def _restored(rows: Any, axis: Any) -> Any:
    return rows if axis is None else moveaxis(rows, -1, axis)


def _check_method(method: Any, order: Any, stable: Any) -> None:
    if method is not None and stable is not None:
        static_error("give `kind` or `stable`, not both")
    known = (None, "quicksort", "mergesort", "heapsort", "stable")
    if category(method) not in ("none", "str") or method not in known:
        static_error('`kind` must be "quicksort", "mergesort", "heapsort" or "stable"')
    if order is not None:
        static_error(
            "sorting by `order` is not supported", "use `argsort` or `lexsort` on the fields"
        )


def _sorted(rows: Any, stable: Any) -> Any:
    # Among real numbers, stability shows only in the order of 0.0 and -0.0.
    if dtype_of(rows).kind == "c" or (dtype_of(rows).kind == "f" and stable):
        return gathered(rows, ordered_by(rows))
    for_each(shape_of(rows)[:-1], lambda index: sort_values(subarray(rows, index)))
    return rows


def sort(
    a: Any, axis: Any = -1, kind: Any = None, order: None = None, *, stable: Any = None
) -> Any:
    _check_method(kind, order, stable)
    return _restored(_sorted(_rows(a, axis), kind in ("stable", "mergesort") or stable), axis)


def sort_in_place(
    a: Any, axis: int = -1, kind: Any = None, order: None = None, *, stable: Any = None
) -> None:
    is_last = is_known(axis, -1) or is_known(axis, rank_of(a) - 1)
    if layout_of(a) == "C" and rank_of(a) > 0 and is_last and (kind, order, stable) == (None,) * 3:
        assign(a, _sorted(a, False))
    else:
        assign(a, sort(a, integer(axis), kind, order, stable=stable))


def sort_complex(a: Any) -> Any:
    values = sort(a)
    is_short = dtype_of(values).kind in "iu" and dtype_of(values).itemsize <= 2
    if dtype_of(values).kind == "c":
        return values
    return converted(values, complex64 if is_short else complex128)


def argsort(
    a: Any, axis: Any = -1, kind: Any = None, order: None = None, *, stable: Any = None
) -> Any:
    _check_method(kind, order, stable)
    return _restored(ordered_by(_rows(with_rank(asarray(a), 1), axis)), axis)


def lexsort(keys: Any, axis: int = -1) -> Any:
    """A stable sort by each key in turn leaves the last key in charge."""
    columns = tuple(asarray(key) for key in tuple(keys)) if is_sequence(keys) else asarray(keys)
    if len(columns) == 0:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    order = ordered_by(_rows(columns[0], integer(axis)))
    for key in columns[1:]:
        if shape_of(key) != shape_of(columns[0]):
            raise ValueError("all keys need to be the same shape")
        order = ordered_by(_rows(key, axis), order)
    return _restored(order, axis)


def partition(
    a: Any, kth: Any, axis: Any = -1, kind: str = "introselect", order: None = None
) -> Any:
    return _partitioned(a, kth, axis, kind, order, False)


def partition_in_place(
    a: Any, kth: Any, axis: int = -1, kind: str = "introselect", order: None = None
) -> None:
    assign(a, partition(a, kth, integer(axis), kind, order))


def argpartition(
    a: Any, kth: Any, axis: Any = -1, kind: str = "introselect", order: None = None
) -> Any:
    return _partitioned(with_rank(asarray(a), 1), kth, axis, kind, order, True)


def _partitioned(a: Any, kth: Any, axis: Any, method: str, order: None, positions: bool) -> Any:
    _check_method(None, order, None)
    if category(method) != "str" or method != "introselect":
        static_error('`kind` must be "introselect"')
    rows, ranks = _rows(a, axis), asarray(kth)
    if dtype_of(ranks).kind not in "iu" or rank_of(ranks) > 1:
        static_error("`kth` must be an integer or a sequence of integers")
    length = shape_of(rows)[-1]
    for k in with_rank(ranks, 1):
        if size_of(rows) > 0 and not -length <= k < length:
            raise ValueError(f"kth(={k}) out of bounds ({length})")
    if rank_of(ranks) > 0 or dtype_of(rows).kind == "c":
        return _restored(ordered_by(rows) if positions else _sorted(rows, False), axis)
    rank, is_short = wrapped(integer(ranks), length), length <= _SORTED
    if positions:
        return _restored(ordered_by(rows) if is_short else split_at(rows, rank), axis)
    start, stop = (0, length) if is_short else (rank, rank + 1)
    for_each(shape_of(rows)[:-1], lambda index: sort_between(subarray(rows, index), start, stop))
    return _restored(rows, axis)
