"""`a[index]` and `a[index] = values`, for every form of index."""

from typing import Any

from .. import conversion
from ..intrinsics import (
    category,
    checked_index,
    describe,
    dtype_of,
    load,
    shape_of,
    static_error,
    store,
)
from . import gathering
from .creation import asarray, overwrite
from .masks import get_masked, set_masked
from .shapes import Shape, axes_of, is_collection, is_known, rank_of, subscript
from .slicing import is_mask, sliced


def getitem(a: Any, index: Any) -> Any:
    entries = _entries(a, index)
    if _names_element(a, entries):
        return load(a, _element_index(a, entries))
    if _is_whole_mask(a, entries):
        return get_masked(a, entries[0])
    if any(category(entry) == "array" for entry in entries):
        return gathering.gather(a, _with_ellipsis(entries))
    return sliced(a, _with_ellipsis(entries))


def setitem(a: Any, index: Any, values: Any) -> None:
    entries = _entries(a, index)
    if _names_element(a, entries):
        store(a, _element_index(a, entries), conversion.element(values, dtype_of(a)))
    elif _is_whole_mask(a, entries):
        set_masked(a, entries[0], values)
    elif any(category(entry) == "array" for entry in entries):
        gathering.scatter(a, _with_ellipsis(entries), values)
    else:
        overwrite(sliced(a, _with_ellipsis(entries)), values)


def targets(a: Any, index: Any) -> Any:
    """The elements of `a[index]`, to write to: element `i` of `shape` is `source[locate(i)]`."""
    return gathering.targets(a, _with_ellipsis(_entries(a, index)))


def index_array(indices: Any) -> Any:
    """The array for a sequence that is used as an index. An empty one holds integers."""
    converted = asarray(indices)
    if is_collection(indices) and any(is_known(length, 0) for length in shape_of(converted)):
        return asarray(indices, int)
    if dtype_of(converted).kind not in ("b", "i", "u"):
        static_error(
            f"arrays used as indices must be of integer or boolean type, not {describe(converted)}",
            "convert it with `.astype(np.int64)`",
        )
    return converted


def _entries(a: Any, index: Any) -> tuple[Any, ...]:
    """The parts of an index, each an integer, a slice, None, an ellipsis or an array."""
    if describe(index) == "tuple[...]":
        if len(index) > rank_of(a):
            raise IndexError(f"too many indices for an array of dimension {rank_of(a)}")
        if len(index) < rank_of(a):
            raise ValueError("a tuple whose length is known only at run time must index every axis")
        index = tuple(index[k] for k in axes_of(a))
    return tuple(_entry(part) for part in (index if category(index) == "tuple" else (index,)))


def _entry(part: Any) -> Any:
    if category(part) in ("slice", "none", "ellipsis", "wide"):
        return part
    if category(part) == "array" or is_collection(part):
        return index_array(part)
    if category(part) not in ("python", "numpy") or dtype_of(part).kind in ("f", "c"):
        static_error(
            f"an array cannot be indexed by {describe(part)}",
            "convert it with `int(...)`, or divide with `//`"
            if category(part) in ("python", "numpy")
            else "use integers, slices, `...`, `None`, and integer or boolean arrays",
        )
    return asarray(part) if dtype_of(part).kind == "b" else part


def _with_ellipsis(entries: tuple[Any, ...]) -> tuple[Any, ...]:
    count = sum(1 for entry in entries if category(entry) == "ellipsis")
    if count > 1:
        static_error("an index can only have a single ellipsis ('...')")
    return entries if count == 1 else (*entries, ...)


def _is_integer(entry: Any) -> bool:
    if category(entry) == "array":
        return rank_of(entry) == 0 and not is_mask(entry)
    return category(entry) in ("python", "numpy", "wide")


def _names_element(a: Any, entries: tuple[Any, ...]) -> bool:
    return len(entries) == rank_of(a) and all(_is_integer(entry) for entry in entries)


def _element_index(a: Any, entries: tuple[Any, ...]) -> Shape:
    return tuple(checked_index(subscript(entries[k]), shape_of(a)[k], k) for k in axes_of(a))


def _is_whole_mask(a: Any, entries: tuple[Any, ...]) -> bool:
    return len(entries) == 1 and is_mask(entries[0]) and rank_of(entries[0]) == rank_of(a)
