"""Arrays from lists whose length is known only at run time."""

from typing import Any

from ..intrinsics import (
    allocate,
    category,
    class_of,
    dtype_of,
    length_of,
    promote,
    samples,
    shape_of,
    static_error,
)
from .dtypes import float64

_RAGGED = "setting an array element with a sequence. The requested array has an inhomogeneous shape"


def _parts(sequence: Any) -> Any:
    """Something of the type of each item."""
    return samples(sequence._items, ".item") if category(sequence) == "other" else tuple(sequence)


def _is_sequence(x: Any) -> bool:
    return class_of(x) is list or category(x) == "tuple"


def _leaves(x: Any) -> tuple[Any, ...]:
    if _is_sequence(x):
        return tuple(leaf for part in _parts(x) for leaf in _leaves(part))
    if category(x) not in ("python", "numpy", "array"):
        static_error("only numbers and arrays can go into an array")
    return (dtype_of(x),)


def _no_shape(x: Any) -> tuple[int, ...]:
    """A zero for each axis."""
    if category(x) == "array":
        return (0,) * length_of(shape_of(x))
    return (0, *(_no_shape(_parts(x)[0]) if _parts(x) else ())) if _is_sequence(x) else ()


def _shape(x: Any) -> tuple[int, ...]:
    if not _is_sequence(x):
        return shape_of(x) if category(x) == "array" else ()
    return (len(x), *_shape(x[0])) if _parts(x) and len(x) else _no_shape(x)


def _fill(target: Any, items: Any) -> None:
    if len(items) != len(target):
        raise ValueError(_RAGGED)
    for k, item in enumerate(items):
        if _is_sequence(item):
            _fill(target[k], item)
        elif _shape(item) != shape_of(target)[1:]:
            raise ValueError(_RAGGED)
        else:
            target[k] = item


def array_of_list(items: Any, dtype: Any) -> Any:
    """An empty list has the dtype and the rank that its items would give it."""
    if dtype is None:
        dtype = promote(*_leaves(items)) if _leaves(items) else float64
    result = allocate(_shape(items), dtype, False)
    _fill(result, items)
    return result


def holds_list_object(x: Any) -> bool:
    if category(x) in ("tuple", "list"):
        return length_of(x) > 0 and holds_list_object(x[0])
    return class_of(x) is list
