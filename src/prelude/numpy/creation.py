"""New arrays from a shape, from another array or from nested sequences."""

from typing import Any

from .. import conversion
from ..intrinsics import (
    allocate,
    array_of,
    assign,
    cast,
    category,
    class_of,
    describe,
    dtype_of,
    layout_of,
    length_of,
    load,
    parts_of,
    primitive,
    promote,
    record,
    shape_of,
    static_error,
    static_range,
    store,
    table_of,
    tabulate,
)
from .broadcasting import shape_of_any, shape_text
from .records import Record, RecordArray, new_records, records_of
from .shapes import (
    Shape,
    checked_shape,
    integer,
    is_open_list,
    is_scalar,
    is_sequence,
    item_types,
    rank_of,
)
from .views import (
    contiguous,
    copied,
    fitted,
    subarray,
    transposed,
    with_rank,
)

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "copy",
    "empty",
    "empty_like",
    "fromiter",
    "full",
    "full_like",
    "ndarray",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]


def dtype_or(dtype: Any, default: Any) -> Any:
    if is_scalar(dtype) or category(dtype) == "array":
        static_error(f"expected a dtype, not {describe(dtype)}", "a shape is one tuple: `(n, m)`")
    return dtype_of(default if dtype is None else dtype)


def _is_structured(dtype: Any) -> bool:
    return category(dtype) in ("list", "other")


def _has_records(a: Any) -> bool:
    return category(a) == "other" and class_of(a) in (Record, RecordArray)


def is_fortran(order: str) -> bool:
    """Whether an `order` that must be "C" or "F" is the latter."""
    if category(order) != "str" or order not in ("C", "F"):
        static_error('`order` must be "C" or "F" here')
    return order == "F"


def _order_like(a: Any, order: str) -> str:
    """The order for a new array that is modelled on `a`."""
    if category(order) == "str" and order in ("K", "A"):
        return "F" if layout_of(a) == "F" else "C"
    return order


def _allocated(shape: Shape, dtype: Any, order: str, zeroed: bool) -> Any:
    if is_fortran(order):
        return transposed(allocate(shape[::-1], dtype, zeroed))
    return allocate(shape, dtype, zeroed)


def _copied(a: Any, order: str) -> Any:
    return transposed(copied(transposed(a))) if is_fortran(order) else copied(a)


def empty(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    if _is_structured(dtype):
        return new_records(shape, dtype, order)
    dtype = dtype_or(dtype, float)
    return _allocated(checked_shape(shape, dtype), dtype, order, False)


def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    if _is_structured(dtype):
        return new_records(shape, dtype, order)
    dtype = dtype_or(dtype, float)
    return _allocated(checked_shape(shape, dtype), dtype, order, True)


def ones(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    if _is_structured(dtype):
        records = new_records(shape, dtype, order)
        records[...] = 1
        return records
    return full(shape, 1, dtype_or(dtype, float), order)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    values = cast_unsafely(fill_value, dtype)
    return _copied(assignable(values, checked_shape(shape, dtype_of(values))), order)


def _like(a: Any, dtype: Any, order: str, shape: Any, zeroed: bool) -> Any:
    if _has_records(a) or _is_structured(dtype):
        return zeros(a.shape if shape is None else shape, a.dtype if dtype is None else dtype)
    a = asarray(a)
    dtype = dtype_or(dtype, a)
    return _allocated(_shape_like(a, dtype, shape), dtype, _order_like(a, order), zeroed)


def _shape_like(a: Any, dtype: Any, shape: Any) -> Shape:
    return shape_of(a) if shape is None else checked_shape(shape, dtype)


def empty_like(prototype: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return _like(prototype, dtype, order, shape, False)


def zeros_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return _like(a, dtype, order, shape, True)


def ones_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return full_like(a, 1, dtype, order, shape=shape)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> Any:
    a = asarray(a)
    dtype = dtype_or(dtype, a)
    values = assignable(cast_unsafely(fill_value, dtype), _shape_like(a, dtype, shape))
    return _copied(values, _order_like(a, order))


def _ndarray(shape: Any, dtype: Any = None, *, order: str = "C") -> Any:
    return empty(shape, dtype, order)


ndarray = record(
    __call__=_ndarray, holds=lambda x: category(x) == "array" or _has_records(x) and x.ndim > 0
)


def cast_unsafely(values: Any, dtype: Any) -> Any:
    """An array of `values` as `np.copyto` converts them: only a Python int has to fit."""
    if category(values) == "wide" or (category(values) == "python" and _is_int(values)):
        return asarray(values, dtype)
    return asarray(asarray(values), dtype)


def _is_int(x: Any) -> bool:
    return dtype_of(x).kind == "i"


def assignable(values: Any, shape: Shape) -> Any:
    """The array `values`, broadcast as for an assignment to an array of this shape."""
    own, wanted = shape_text(shape_of(values)), shape_text(shape)
    return fitted(
        values, shape, f"could not broadcast input array from shape {own} into shape {wanted}"
    )


def copy(a: Any, order: str = "K") -> Any:
    return array(a, order=order)


def array(
    object: Any, dtype: Any = None, *, copy: bool | None = True, order: str = "K", ndmin: int = 0
) -> Any:
    if (_has_records(object) or _is_structured(dtype)) and copy is True and ndmin == 0:
        return records_of(object, dtype)
    if copy is None:
        return with_rank(asarray(object, dtype, order), ndmin)
    if not copy:
        static_error("`copy=False` is not supported", "use `np.asarray`")
    if is_scalar(dtype) or category(dtype) in ("array", "list"):
        static_error(f"expected a dtype, not {describe(dtype)}", "the items are one list: `[a, b]`")
    a = asarray(object, dtype)
    if category(object) != "array" and _order_like(a, order) == "C":
        return with_rank(a, ndmin)
    return with_rank(_copied(a, _order_like(a, order)), ndmin)


def fromiter(iter: Any, dtype: Any, count: int = -1) -> Any:
    length, item, _ = parts_of(iter)
    if integer(count) > length:
        raise ValueError(
            f"iterator too short: Expected {count} but iterator had only {length} items."
        )
    result = empty(length if count < 0 else integer(count), dtype)
    for k in range(len(result)):
        store(result, (k,), conversion.element(item(k), dtype))
    return result


def asarray(a: Any, dtype: Any = None, order: str | None = None) -> Any:
    table = table_of(a)
    if table is not None:
        a = _from_table(table[0], table[1], dtype_or(dtype, table[0]))
    elif category(a) == "other" and not is_open_list(a):
        a = asarray(a.__array__(), dtype)
    elif category(a) != "array":
        a = _from_nested(a, dtype_in(a) if dtype is None else dtype_of(dtype))
    elif dtype is not None and dtype_of(dtype) is not dtype_of(a):
        a = _converted(a, dtype_of(dtype))
    if order is None or order in ("K", "A"):
        return a
    return transposed(contiguous(transposed(a))) if is_fortran(order) else contiguous(a)


def asanyarray(a: Any, dtype: Any = None, order: str | None = None) -> Any:
    return asarray(a, dtype, order)


def asarray_chkfinite(a: Any, dtype: Any = None, order: str | None = None) -> Any:
    result = asarray(a, dtype, order)
    if dtype_of(result).kind in "fc" and not (result - result == 0).all():
        raise ValueError("array must not contain infs or NaNs")
    return result


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return with_rank(asarray(a, dtype, "C"), 1)


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return with_rank(asarray(a, dtype, "F"), 1)


def _converted(a: Any, dtype: Any) -> Any:
    return tabulate(shape_of(a), lambda index: conversion.unchecked(load(a, index), dtype.type))


def _leaves(nested: Any) -> tuple[Any, ...]:
    """The scalars, arrays and ranges in nested tuples and lists, in order.

    For a list of unknown length, the dtypes that its items may have stand in.
    """
    if is_open_list(nested):
        return tuple(_leaf_dtype(leaf) for leaf in _leaves(item_types(nested)))
    if is_scalar(nested) or category(nested) in ("array", "range"):
        return (nested,)
    leaves: tuple[Any, ...] = ()
    for item in _items(nested):
        leaves = leaves + _leaves(item)
    return leaves


def _items(nested: Any) -> tuple[Any, ...]:
    if not is_sequence(nested):
        static_error(
            f"cannot make an array from {describe(nested)}",
            "use numbers, arrays, ranges, and tuples or lists of them",
        )
    return tuple(nested)


def dtype_in(nested: Any) -> Any:
    """Python's scalars are not weak here, and NumPy promotes one pair at a time."""
    leaves = _leaves(nested)
    if len(leaves) == 0:
        return dtype_of(float)
    dtype = _leaf_dtype(leaves[0])
    for leaf in leaves[1:]:
        dtype = dtype_of(promote(dtype, _leaf_dtype(leaf)))
    return dtype


def _leaf_dtype(leaf: Any) -> Any:
    if category(leaf) == "wide":
        if leaf < 0 or leaf >= 2**64:
            static_error("this integer does not fit any dtype", "give a floating-point `dtype`")
        return dtype_of("uint64")
    return dtype_of(int if category(leaf) == "range" else leaf)


def _nested_shape(nested: Any) -> Shape:
    if is_scalar(nested):
        return ()
    if category(nested) == "array":
        return shape_of(nested)
    if category(nested) == "range":
        return checked_shape(len(nested), int)
    if is_open_list(nested):
        return _list_shape(nested)
    shapes = tuple(_nested_shape(item) for item in _items(nested))
    if len(shapes) == 0:
        return (0,)
    for shape in shapes[1:]:
        _check_alike(shapes[0], shape)
    return (length_of(nested), *shapes[0])


def _depth(nested: Any) -> int:
    """The rank of its array, which only types decide."""
    if is_scalar(nested) or category(nested) in ("array", "range"):
        return 1 if category(nested) == "range" else len(shape_of_any(nested))
    items = item_types(nested) if is_open_list(nested) else _items(nested)
    return 1 + (_depth(items[0]) if len(items) > 0 else 0)


def _list_shape(items: Any) -> Shape:
    if len(item_types(items)) == 0 or len(items) == 0:
        return (0,) * _depth(items)
    first = _nested_shape(items[0])
    for item in items if _depth(items) > 1 else ():
        _check_alike(first, _nested_shape(item))
    return (len(items), *first)


def _check_alike(first: Shape, other: Shape) -> None:
    if len(other) != len(first):
        static_error("the items of this sequence differ in their number of dimensions")
    if other != first:
        raise ValueError(
            "setting an array element with a sequence. The requested array has an "
            f"inhomogeneous shape: its items have shapes {first} and {other}."
        )


def _from_nested(nested: Any, dtype: Any) -> Any:
    leaves = _leaves(nested)
    if category(nested) == "numpy":
        return tabulate((), lambda _: conversion.unchecked(nested, dtype.type))
    if is_scalar(nested):
        value = conversion.element(nested, dtype)
        return tabulate((), lambda _: value)
    if category(nested) == "range":
        return _from_range(nested, dtype)
    shape = _nested_shape(nested)
    if len(leaves) > 0 and all(is_scalar(leaf) for leaf in leaves):
        return array_of(tuple(conversion.element(leaf, dtype) for leaf in leaves), shape, dtype)
    result = allocate(shape, dtype, False)
    _fill_nested(result, nested)
    return result


def _from_table(table: Any, cls: Any, dtype: Any) -> Any:
    return tabulate(
        shape_of(table), lambda at: conversion.element(cast(load(table, at), cls), dtype)
    )


def _fill_nested(target: Any, nested: Any) -> None:
    if is_sequence(nested):
        for k in static_range(length_of(nested)):
            _fill_nested(subarray(target, (k,)), nested[k])
    elif is_open_list(nested):
        for k, item in enumerate(nested):
            _fill_nested(subarray(target, (k,)), item)
    elif is_scalar(nested):
        store(target, (), conversion.element(nested, dtype_of(target)))
    else:
        assign(target, asarray(nested, dtype_of(target)))


def _from_range(values: range, dtype: Any) -> Any:
    def value(k: int) -> int:
        return primitive("add", values.start, primitive("mul", k, values.step))

    shape = _nested_shape(values)
    if shape[0] > 0:
        # Converting the two ends raises if any of the values does not fit.
        conversion.element(value(0), dtype)
        conversion.element(value(shape[0] - 1), dtype)
    return tabulate(shape, lambda index: cast(value(index[0]), dtype))


def overwrite(target: Any, values: Any) -> None:
    """`target[...] = values`.

    NumPy writes a sequence of the target's own shape item by item, so a later item sees what an
    earlier one stored. Anything else is read whole first.
    """
    if is_sequence(values) and len(_nested_shape(values)) > rank_of(target):
        static_error("this sequence has more dimensions than the part of the array that it sets")
    if is_scalar(values):
        value = conversion.element(values, dtype_of(target))
        assign(target, tabulate(shape_of(target), lambda _: value))
    elif is_sequence(values) and _nested_shape(values) == shape_of(target):
        _fill_nested(target, values)
    else:
        assign(target, assignable(asarray(values, dtype_of(target)), shape_of(target)))
