"""Finding, reading and writing the elements at which a mask is true."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    allocate,
    assign,
    cast,
    dtype_of,
    fold,
    load,
    primitive,
    shape_of,
    static_error,
    store,
    tabulate,
)
from .creation import asarray
from .dtypes import greatest, int16
from .shapes import Shape, axes_of, rank_of, raveled, size_of
from .stretches import fold_stretches
from .views import copied, placed, subarray, transposed, window

__all__ = ["argwhere", "flatnonzero", "nonzero"]

# A sparse mask is passed over this many elements at a time, where none of them is true.
STRETCH = 64


def _bit(mask: Any, index: Shape) -> int:
    return cast(cast(load(mask, index), bool), int)


def _count_in(mask: Any, length: int, index: Callable[[Shape], Shape]) -> int:
    """How many are true in a stretch. A narrow counter makes for wide vectors."""
    total = fold((length,), cast(0, int16), lambda n, j: n + cast(load(mask, index(j)), bool))
    return cast(total, int)


def count_true(mask: Any) -> int:
    def step(count: int, length: int, index: Callable[[Shape], Shape]) -> int:
        return primitive("add", count, _count_in(mask, length, index))

    return fold_stretches(shape_of(mask), greatest(int16), 0, step)


def _compressed(mask: Any, width: int, dtype: Any, items: Callable[[Shape], Any]) -> Any:
    """An array of `width` rows with the column `items(index)` for each index that is true.

    Every index writes a column and only a true one moves on, so no branch depends on the mask.
    That needs one spare column. Only a sparse mask is worth testing for stretches to skip.
    """
    count = count_true(mask)
    is_sparse = count < size_of(mask) // STRETCH
    table = allocate((width, count + 1), dtype, False)

    def step(column: int, index: Shape) -> int:
        # The limit keeps the stores in bounds even if another thread changes the mask.
        for row, item in enumerate(items(index)):
            store(table, (row, primitive("min", column, count)), cast(item, dtype))
        return primitive("add", column, _bit(mask, index))

    def pass_over(column: int, length: int, index: Callable[[Shape], Shape]) -> int:
        if is_sparse and _count_in(mask, length, index) == 0:
            return column
        return fold((length,), column, lambda so_far, j: step(so_far, index(j)))

    fold_stretches(shape_of(mask), STRETCH, 0, pass_over)
    return window(table, (0, 0), (width, count))


def _positions(mask: Any) -> Any:
    return _compressed(mask, rank_of(mask), dtype_of(int), lambda index: index)


def nonzero(a: Any) -> tuple[Any, ...]:
    a = asarray(a)
    if rank_of(a) == 0:
        static_error("`nonzero` needs at least one dimension", "use `np.atleast_1d` first")
    positions = _positions(a)
    return tuple(subarray(positions, (axis,)) for axis in axes_of(a))


def argwhere(a: Any) -> Any:
    return transposed(_positions(asarray(a)))


def flatnonzero(a: Any) -> Any:
    a = asarray(a)
    return subarray(_compressed(a, 1, dtype_of(int), lambda i: (raveled(i, shape_of(a)),)), (0,))


def check_mask(mask: Any, a: Any, span: Shape) -> None:
    """Raises unless the mask has the shape of these axes of `a`. NumPy lets an empty axis pass."""
    for length, axis in zip(shape_of(mask), span, strict=True):
        if length != shape_of(a)[axis] and length != 0:
            raise IndexError(
                f"boolean index did not match indexed array along axis {axis}; size of axis is "
                f"{shape_of(a)[axis]} but size of corresponding boolean axis is {length}"
            )


def get_masked(a: Any, mask: Any) -> Any:
    """`a[mask]` for a mask of the rank of `a`."""
    check_mask(mask, a, axes_of(a))
    return subarray(_compressed(mask, 1, dtype_of(a), lambda index: (load(a, index),)), (0,))


def set_masked(a: Any, mask: Any, values: Any) -> None:
    """`a[mask] = values` for a mask of the rank of `a`."""
    check_mask(mask, a, axes_of(a))
    values = asarray(values, dtype_of(a))
    if rank_of(values) > 1:
        static_error("the values for a boolean mask must have 0 or 1 dimensions")
    if rank_of(values) == 1:
        _distribute(a, copied(mask), copied(values))
    else:
        value = load(values, ())
        target = placed(a, shape_of(mask), axes_of(a))
        assign(target, tabulate(shape_of(mask), lambda i: value if load(mask, i) else load(a, i)))


def _distribute(a: Any, mask: Any, values: Any) -> None:
    count = count_true(mask)
    (length,) = shape_of(values)
    if length != count and length != 1:
        raise ValueError(
            f"NumPy boolean array indexing assignment cannot assign {length} input values to the "
            f"{count} output values where the mask is true"
        )

    def step(taken: int, index: Shape) -> int:
        if not load(mask, index):
            return taken
        store(a, index, load(values, (primitive("min", taken, length - 1),)))
        return primitive("add", taken, 1)

    fold(shape_of(mask), 0, step)
