"""Iterators over all the elements or indices of an array. A `for` makes nested loops of them."""

from typing import Any

from .. import conversion
from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    layout_of,
    load,
    nested,
    primitive,
    read_only,
    record,
    shape_of,
    static_error,
    static_range,
    store,
    strides_of,
    tabulate,
)
from .axes import moveaxis
from .broadcasting import broadcast_shapes, stretch
from .creation import asarray, empty, overwrite
from .indexing import getitem
from .ranges import arange
from .shapes import (
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    inserted,
    is_scalar,
    is_sequence,
    pick,
    product,
    removed,
    size_of,
    subscript,
    unraveled,
    wrapped,
)
from .taking import store_in_turn
from .views import copied, flipped, linear, permuted, subarray, transposed

__all__ = ["apply_along_axis", "ndenumerate", "ndindex", "nditer"]


def ndindex(*shape: Any) -> Any:
    return nested(checked_shape(shape[0] if len(shape) == 1 else shape, bool), lambda index: index)


def ndenumerate(arr: Any) -> Any:
    a = asarray(arr)
    return nested(shape_of(a), lambda index: (index, load(a, index)))


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any) -> Any:
    """The first result decides the shape and the dtype of all."""
    rows = moveaxis(arr, axis, -1)
    outer = shape_of(rows)[:-1]
    if product(outer) == 0:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    first = asarray(func1d(subarray(rows, (0,) * len(outer)), *args))
    results = empty(outer + shape_of(first), dtype_of(first))
    overwrite(subarray(results, (0,) * len(outer)), first)
    for position in range(1, product(outer)):
        index = unraveled(position, outer)
        overwrite(subarray(results, index), asarray(func1d(subarray(rows, index), *args)))
    along = checked_axis(axis, len(outer) + 1)
    return moveaxis(
        results, axes_of(results)[len(outer) :], tuple(along + k for k in axes_of(first))
    )


def flat(a: Any) -> Any:
    return record(
        __iter__=lambda: _elements(linear(a)),
        __len__=lambda: size_of(a),
        __getitem__=lambda index: _get_flat(linear(a), _flat_entry(index)),
        __setitem__=lambda index, values: _set_flat(linear(a), _flat_entry(index), values),
        copy=lambda: linear(copied(a)),
    )


def _elements(a: Any) -> Any:
    return nested(shape_of(a), lambda index: load(a, index))


def _flat_entry(index: Any) -> Any:
    if category(index) == "tuple" and len(index) == 1:
        return _flat_entry(index[0])
    if category(index) == "array" and len(shape_of(index)) == 0:
        return _flat_entry(load(index, ()))
    is_flag = (
        category(index) in ("python", "numpy", "list") and dtype_of(asarray(index)).kind == "b"
    )
    if is_flag or category(index) in ("tuple", "none"):
        static_error(
            f"`flat` cannot be indexed by {describe(index)}",
            "use one integer, slice, or array of integers or booleans",
        )
    return index


def flat_index(a: Any, position: Any) -> Shape:
    """The index of the element at a position in C order, which may count from the end."""
    k, size = subscript(position), size_of(a)
    if k < -size or k >= size:
        raise IndexError(f"index {k} is out of bounds for size {size}")
    return unraveled(wrapped(k, size), shape_of(a))


def _get_flat(a: Any, index: Any) -> Any:
    if is_scalar(index):
        return load(a, flat_index(a, index))
    positions = getitem(arange(size_of(a)), index)
    return tabulate(
        shape_of(positions),
        lambda i: load(a, unraveled(cast(load(positions, i), int), shape_of(a))),
    )


def _set_flat(a: Any, index: Any, values: Any) -> None:
    if is_scalar(index):
        store(a, flat_index(a, index), conversion.element(values, dtype_of(a)))
    else:
        positions = getitem(arange(size_of(a)), index)
        converted = asarray(values, dtype_of(a))
        store_in_turn(a, shape_of(positions), lambda i: cast(load(positions, i), int), converted)


def nditer(op: Any, flags: Any = None, op_flags: Any = None, *, order: str = "K") -> Any:
    """Yields views of rank 0, as NumPy does."""
    given = tuple(op) if is_sequence(op) else (op,)
    if len(given) == 0:
        static_error("`nditer` needs at least one operand")
    writable = _writable(op_flags, len(given))
    operands = tuple(asarray(a) for a in given)
    shape = checked_shape(broadcast_shapes(*(shape_of(a) for a in operands)), bool)
    for a, is_written in zip(given, writable, strict=True):
        if is_written:
            _check_output(a, shape)
    if not _allows_empty(flags) and product(shape) == 0:
        raise ValueError("Iteration of zero-sized operands is not enabled")
    arranged = _arranged(operands, shape, order)

    def item(index: Shape) -> Any:
        cells = tuple(
            subarray(a if is_written else read_only(a), index)
            for a, is_written in zip(arranged, writable, strict=True)
        )
        return cells[0] if len(cells) == 1 else cells

    return nested(shape_of(arranged[0]), item)


def _allows_empty(flags: Any) -> bool:
    names = () if flags is None else tuple(flags)
    for name in names:
        if name != "zerosize_ok":
            static_error(
                f'the flag "{name}" of `nditer` is not supported',
                'the only supported flag is "zerosize_ok"; for indices, use `np.ndenumerate`',
            )
    return len(names) > 0


def _writable(op_flags: Any, count: int) -> tuple[bool, ...]:
    if op_flags is None:
        return (False,) * count
    groups = tuple(op_flags)
    if len(groups) > 0 and category(groups[0]) == "str":
        groups = (groups,) * count
    if len(groups) != count:
        static_error("`op_flags` must have one list for each operand")
    for group in groups:
        if len(group) != 1 or group[0] not in ("readonly", "readwrite", "writeonly"):
            static_error('an operand takes one flag: "readonly", "readwrite" or "writeonly"')
    return tuple(group[0] != "readonly" for group in groups)


def _check_output(a: Any, shape: Shape) -> None:
    if category(a) != "array":
        static_error(f"`nditer` can only write to an array, not to {describe(a)}")
    if (1,) * (len(shape) - len(shape_of(a))) + shape_of(a) != shape:
        raise ValueError(
            f"non-broadcastable output operand with shape {shape_of(a)} doesn't match the "
            f"broadcast shape {shape}"
        )


def _arranged(operands: tuple[Any, ...], shape: Shape, order: str) -> tuple[Any, ...]:
    """Views of one shape whose C order is the order of iteration."""
    if order not in ("K", "C", "F"):
        static_error('`order` must be "K", "C" or "F"')
    stretched = tuple(stretch(a, shape) for a in operands)
    if order == "F":
        return tuple(transposed(a) for a in stretched)
    if order == "C" or all(layout_of(a) == "C" for a in operands):
        return stretched
    strides = tuple(
        tuple(0 if shape[k] == 1 else strides_of(a)[k] for k in axes_of(a)) for a in stretched
    )
    backwards = tuple(_runs_backwards(strides, k) for k in static_range(len(shape)))
    axes = _fastest_first(strides, len(shape))[::-1]
    return tuple(permuted(flipped(a, backwards), axes) for a in stretched)


def _runs_backwards(strides: tuple[Shape, ...], axis: int) -> bool:
    return any(s[axis] < 0 for s in strides) and not any(s[axis] > 0 for s in strides)


def _fastest_first(strides: tuple[Shape, ...], rank: int) -> Shape:
    """The axes by increasing stride, in the order of NumPy's insertion sort.

    An axis passes another if all the operands that move along both agree that it should, and
    looks beyond it if none moves along both.
    """
    axes = static_range(rank)[::-1]
    for k in static_range(rank)[1:]:
        place, is_blocked = k, False
        for earlier in static_range(k)[::-1]:
            is_compared = False
            for s in strides:
                own = primitive("abs", pick(s, axes[k]))
                other = primitive("abs", pick(s, axes[earlier]))
                if own != 0 and other != 0:
                    is_compared, is_blocked = True, is_blocked | (other <= own)
            if is_compared and not is_blocked:
                place = earlier
        axes = inserted(removed(axes, k), place, axes[k])
    return axes
