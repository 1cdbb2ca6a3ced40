"""`reduce`, `accumulate` and `reduceat` of ufuncs, on which the named reductions are built."""

from typing import Any

from ... import conversion
from ...intrinsics import (
    allocate,
    cast,
    category,
    dtype_of,
    fold,
    load,
    make_complex,
    pairwise_sum,
    primitive,
    shape_of,
    static_error,
    store,
    tabulate,
    type_of,
)
from ..creation import asarray
from ..dtypes import bool_, greatest, int64, kind, least, real_class, result_class, strong, uint64
from ..shapes import Shape, axes_of, checked_axis, integers, pick, rank_of, replaced
from .axes import (
    Mask,
    check_out,
    converted,
    count_of,
    delivered,
    in_memory_order,
    is_everything,
    kept_shape,
    lenient_axis,
    mask_of,
    merged,
    over_chosen,
    reduced_shape,
)
from .summation import run_of, sum_axes
from .walks import filled, fold_axes, fold_until, for_each


def reduce(
    ufunc: Any,
    a: Any,
    axis: Any,
    dtype: Any,
    out: Any,
    keepdims: Any,
    initial: Any,
    where: Any = True,
) -> Any:
    a = asarray(a)
    axis = lenient_axis(axis, a)
    if not ufunc.reorderable and _count_axes(axis, a) > 1:
        static_error(
            f"reduction operation '{ufunc.__name__}' is not reorderable, so at most one axis may "
            "be specified"
        )
    cls = working_class(ufunc, a, dtype, out)

    def compute(mask: Mask, x: Any, chosen: Any) -> Any:
        return reduce_axes(ufunc, x, mask, cls, initial, chosen)

    return delivered(over_chosen(compute, axis, keepdims, a, where), out)


def _count_axes(axis: Any, a: Any) -> int:
    return rank_of(a) if axis is None else len(integers(axis))


def working_class(ufunc: Any, a: Any, dtype: Any, out: Any) -> Any:
    """The class in which the elements are combined."""
    check_out(out)
    name = ufunc.__name__
    if dtype is not None:
        wanted = strong(dtype)
    elif ufunc.role in ("logical_and", "logical_or", "logical_xor"):
        wanted = bool_
    elif out is not None:
        wanted = result_class(a, out)
    elif name in ("add", "multiply") and kind(a) in ("b", "i", "u"):
        wanted = uint64 if kind(a) == "u" else int64
    else:
        wanted = strong(a)
    cls, other = ufunc.loop(wanted, wanted)
    closed = other is cls and ufunc.gives(cls, other) is cls
    if not closed or (dtype is not None and cls is not wanted):
        static_error(f"`{name}` has no loop that takes and gives {dtype_of(wanted).name}")
    return cls


def reduce_axes(ufunc: Any, a: Any, mask: Mask, cls: Any, initial: Any, chosen: Any = None) -> Any:
    """The reduction of an operand that is in memory order. It keeps the reduced axes."""
    if initial is not None:
        return _reduce_from(_initial_value(initial, cls), ufunc, a, mask, chosen)
    if ufunc.role == "add" and _sums_exactly(a, cls):
        return converted(_reduce_from(cast(0, int64), ufunc, a, mask, chosen), cls)
    if ufunc.identity is not None:
        return _reduce_from(cast(ufunc.identity, cls), ufunc, a, mask, chosen)
    if chosen is not None:
        static_error(f"`{ufunc.__name__}` has no identity, so `where` needs `initial` as well")
    if count_of(a, mask) == 0:
        raise ValueError(
            f"zero-size array to reduction operation {ufunc.__name__} which has no identity"
        )
    if ufunc.role in ("maximum", "minimum"):
        return _reduce_from(extreme(cls, ufunc.role == "minimum"), ufunc, a, mask, None)

    def step(state: tuple[Any], index: Shape) -> tuple[Any]:
        x = cast(load(a, index), cls)
        return (x if _is_first(index, mask) else _combined(ufunc, state[0], x),)

    return fold_axes(shape_of(a), mask, (cast(0, cls),), step)


def _initial_value(initial: Any, cls: Any) -> Any:
    if category(initial) == "numpy":
        return cast(initial, cls)
    return conversion.element(initial, dtype_of(cls))


def _sums_exactly(a: Any, cls: Any) -> bool:
    """Whether a float sum cannot round, so that it can be taken faster in integers.

    It takes 2 ** 37 elements of 16 bits to reach 2 ** 53.
    """
    small = kind(a) in ("b", "i", "u") and dtype_of(a).itemsize <= 2
    return small and dtype_of(cls).name == "float64"


def extreme(cls: Any, top: bool) -> Any:
    """The greatest or the least number of a class."""
    if kind(cls) == "c":
        part = extreme(real_class(cls), top)
        return make_complex(part, part)
    return cast(greatest(cls) if top else least(cls), cls)


def _reduce_from(start: Any, ufunc: Any, a: Any, mask: Mask, chosen: Any) -> Any:
    name, shape = ufunc.role, shape_of(a)
    if name == "add" and kind(start) in ("f", "c"):
        return sum_axes(a, mask, start, chosen)

    # Row by row, NumPy multiplies complex numbers as arrays, which rounds differently.
    as_arrays = name == "multiply" and kind(start) == "c" and not any(run_of(shape, mask))

    def step(total: Any, index: Shape) -> Any:
        if chosen is not None and not load(chosen, index):
            return total
        x = cast(load(a, index), type_of(start))
        return ufunc.kernel(total, x) if as_arrays else _combined(ufunc, total, x)

    if name in ("logical_and", "logical_or") and is_everything(mask):
        return filled((1,) * len(mask), fold_until(shape, start, step, name == "logical_or"))
    return fold_axes(shape, mask, (start,), lambda state, index: (step(state[0], index),))


def _combined(ufunc: Any, total: Any, x: Any) -> Any:
    if ufunc.role in ("maximum", "minimum") and kind(x) in ("i", "u", "f"):
        return primitive("max" if ufunc.role == "maximum" else "min", total, x)
    return total * x if ufunc.role == "multiply" else ufunc.kernel(total, x)


def _is_first(index: Shape, mask: Mask) -> bool:
    return all(not reduced or i == 0 for i, reduced in zip(index, mask, strict=True))


def accumulate(ufunc: Any, a: Any, axis: Any, dtype: Any, out: Any) -> Any:
    a = asarray(a)
    if rank_of(a) == 0:
        static_error("cannot accumulate on a scalar")
    if _count_axes(axis, a) != 1:
        static_error("accumulate takes exactly one axis")
    cls = working_class(ufunc, a, dtype, out)

    def compute(mask: Mask, x: Any) -> Any:
        if mask[-1]:
            return accumulate_runs(ufunc, x, tuple(k == len(mask) - 1 for k in axes_of(x)), cls)
        return _accumulate_rows(ufunc, x, (*mask[:-1], False), cls)

    return delivered(in_memory_order(compute, mask_of(axis, rank_of(a)), (a,)), out)


def accumulate_runs(ufunc: Any, a: Any, mask: Mask, cls: Any) -> Any:
    """Running totals along some last axes, taken together in C order."""
    totals = allocate(shape_of(a), dtype_of(cls), False)

    def step(total: Any, index: Shape) -> Any:
        x = cast(load(a, index), cls)
        total = x if _is_first(index, mask) else _combined(ufunc, total, x)
        store(totals, index, total)
        return total

    def visit(outer: Shape) -> None:
        run = reduced_shape(shape_of(a), mask)
        fold(run, cast(0, cls), lambda total, inner: step(total, merged(outer, inner, mask)))

    for_each(kept_shape(shape_of(a), mask), visit)
    return totals


def _accumulate_rows(ufunc: Any, a: Any, mask: Mask, cls: Any) -> Any:
    totals = allocate(shape_of(a), dtype_of(cls), False)

    def visit(index: Shape) -> None:
        total = cast(load(a, index), cls)
        if not _is_first(index, mask):
            before = tuple(index[k] - 1 if mask[k] else index[k] for k in axes_of(a))
            total = _combined(ufunc, load(totals, before), total)
        store(totals, index, total)

    for_each(shape_of(a), visit)
    return totals


def reduceat(ufunc: Any, a: Any, indices: Any, axis: Any, dtype: Any, out: Any) -> Any:
    """As in NumPy, a sum of floats is the first of a stretch plus the pairwise sum of the rest."""
    a, starts = asarray(a), asarray(indices)
    if rank_of(a) == 0 or rank_of(starts) != 1 or kind(starts) not in "bui":
        static_error("reduceat takes an array, and integers on one axis")
    cls, along = working_class(ufunc, a, dtype, out), checked_axis(axis, rank_of(a))
    length, count = pick(shape_of(a), along), shape_of(starts)[0]
    for start in starts:
        if not 0 <= start < length:
            raise IndexError(
                f"index {start} out-of-bounds in {ufunc.__name__}.reduceat [0, {length})"
            )

    def total(index: Shape) -> Any:
        number = pick(index, along)
        first = cast(load(starts, (number,)), int)
        stop = cast(load(starts, (number + 1,)), int) if number + 1 < count else length

        def item(offset: int) -> Any:
            return cast(load(a, replaced(index, along, primitive("add", first, offset))), cls)

        rest = primitive("max", primitive("sub", stop, first), 1) - 1
        if ufunc.role == "add" and kind(cls) in "fc":
            return item(0) + pairwise_sum((rest,), lambda j: item(j[0] + 1), 0, rest)
        return fold((rest,), item(0), lambda so_far, j: _combined(ufunc, so_far, item(j[0] + 1)))

    return delivered(tabulate(replaced(shape_of(a), along, count), total), out)
