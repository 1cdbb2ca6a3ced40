"""Which axes a reduction removes, the order in which it visits them, and where its result goes.

A *mask* has one bool for each axis, true where the axis is reduced. Its items are constants unless
the axis, or the order of the axes in memory, is only known at run time.

NumPy visits the axes from the longest stride to the shortest, and rounding depends on that. So
`over_axes` rearranges the operand until C order is that order, hands it to a computation, and
rearranges the result back. The computation keeps each reduced axis, with length 1.
"""

from collections.abc import Callable
from typing import Any

from ...intrinsics import (
    assign,
    cast,
    category,
    describe,
    dtype_of,
    is_constant,
    layout_of,
    load,
    primitive,
    reinterpret,
    shape_of,
    static_error,
    static_range,
    strides_of,
    tabulate,
    view,
)
from ..broadcasting import fits, stretch
from ..creation import asarray
from ..dtypes import kind
from ..shapes import (
    Shape,
    axes_of,
    checked_axes,
    integers,
    is_among,
    is_scalar,
    pick,
    product,
    rank_of,
)
from ..views import inverse, permuted, transposed, window

Mask = tuple[bool, ...]


def mask_of(axis: Any, rank: int) -> Mask:
    if axis is None:
        return (True,) * rank
    if category(axis) == "list":
        static_error("`axis` must be an integer, a tuple of integers or None, not a list")
    axes = checked_axes(axis, rank)
    return tuple(len(axes) == rank or is_among(k, axes) for k in static_range(rank))


def lenient_axis(axis: Any, a: Any) -> Any:
    """NumPy lets a ufunc reduce an array of rank 0 along axis 0 or -1."""
    if category(axis) == "array" and rank_of(axis) > 0 or is_scalar(axis) and kind(axis) == "f":
        static_error(
            f"the second argument of a reduction is its axis, which cannot be {describe(axis)}",
            "`np.maximum`, `np.minimum` and `+` take two operands",
        )
    if rank_of(a) > 0 or axis is None or category(axis) == "tuple":
        return axis
    checked_axes(axis, 1)
    return None


def is_fixed(mask: Mask) -> bool:
    return all(is_constant(reduced) for reduced in mask)


def is_everything(mask: Mask) -> bool:
    return is_fixed(mask) and all(mask)


def is_trailing(mask: Mask) -> bool:
    """Whether it is known at build time that no kept axis follows a reduced one."""
    return is_fixed(mask) and all(mask[k] or not mask[k - 1] for k in static_range(len(mask))[1:])


def kept_shape(shape: Shape, mask: Mask) -> Shape:
    return tuple(1 if mask[k] else shape[k] for k in static_range(len(mask)))


def reduced_shape(shape: Shape, mask: Mask) -> Shape:
    return tuple(shape[k] if mask[k] else 1 for k in static_range(len(mask)))


def kept_index(index: Shape, mask: Mask) -> Shape:
    """Where in the result the element at `index` goes."""
    return tuple(0 if mask[k] else index[k] for k in static_range(len(mask)))


def merged(outer: Shape, inner: Shape, mask: Mask) -> Shape:
    """One index from an index of the kept shape and one of the reduced shape."""
    return tuple(_merged(outer[k], inner[k], mask[k]) for k in static_range(len(mask)))


def _merged(outer: int, inner: int, reduced: bool) -> int:
    if is_constant(reduced):
        return inner if reduced else outer
    # One of them is 0, and unlike a choice, a sum leaves the loop's addresses evenly spaced.
    return primitive("add", outer, inner)


def count_of(a: Any, mask: Mask) -> int:
    """How many elements go into each element of the result."""
    return product(reduced_shape(shape_of(a), mask))


def check_keepdims(keepdims: Any) -> None:
    if not is_constant(keepdims):
        static_error("`keepdims` must be a constant, since it decides the rank of the result")


def over_axes(compute: Callable[..., Any], axis: Any, keepdims: Any, *operands: Any) -> Any:
    """The array that `compute(mask, *operands)` gives in the first operand's memory order."""
    check_keepdims(keepdims)
    rank = rank_of(operands[0])
    mask = mask_of(axis, rank)
    remaining = 0 if axis is None else rank - len(integers(axis))
    result = in_memory_order(compute, mask, operands)
    if remaining <= 1 and layout_of(result) in ("rows", "strided"):
        result = reinterpret(result, dtype_of(result), shape_of(result), None, 0)
    if not keepdims:
        return _dropped(result, mask, remaining)
    # An order of the axes that is found at run time hides which lengths are 1.
    is_plain = layout_of(operands[0]) in ("C", "F")
    return (
        result if is_plain else window(result, (0,) * rank, kept_shape(shape_of(operands[0]), mask))
    )


def over_chosen(compute: Callable[..., Any], axis: Any, keepdims: Any, a: Any, where: Any) -> Any:
    """`over_axes` for `compute(mask, a, chosen)`. `chosen` has the shape of `a`, or is None for all."""
    if where is True:
        return over_axes(lambda mask, x: compute(mask, x, None), axis, keepdims, a)
    chosen = asarray(where)
    if dtype_of(chosen).kind != "b":
        static_error(f"`where` must be boolean, not {describe(where)}")
    if rank_of(chosen) > rank_of(a):
        static_error("`where` has more dimensions than the array")
    if not fits(shape_of(chosen), shape_of(a)):
        raise ValueError(
            f"`where` with shape {shape_of(chosen)} could not be broadcast to the shape "
            f"{shape_of(a)} of the array"
        )
    return over_axes(compute, axis, keepdims, a, stretch(chosen, shape_of(a)))


def in_memory_order(compute: Callable[..., Any], mask: Mask, operands: tuple[Any, ...]) -> Any:
    a = operands[0]
    if layout_of(a) == "F":
        return transposed(compute(mask[::-1], *(transposed(x) for x in operands)))
    if _is_in_order(a, mask):
        return compute(mask, *operands)
    order = _memory_order(a)
    ordered = mask if is_everything(mask) else tuple(pick(mask, k) for k in order)
    result = compute(ordered, *(_rearranged(x, order, layout_of(a)) for x in operands))
    if is_everything(mask):
        return result
    return _rearranged(result, inverse(order), layout_of(a))


def _is_in_order(a: Any, mask: Mask) -> bool:
    """Whether it is known at build time that C order will do."""
    if layout_of(a) == "C" or rank_of(a) <= 1:
        return True
    if layout_of(a) != "rows":
        return False
    return rank_of(a) == 2 or (is_trailing(mask) and not mask[-2])


def _rearranged(a: Any, order: Shape, layout: str) -> Any:
    """`permuted(a, order)`, keeping it known that the last axis of "rows" stays last."""
    return permuted(a, (*order[:-1], len(order) - 1) if layout == "rows" else order)


def _memory_order(a: Any) -> Shape:
    """The axes from outermost to innermost, as NumPy's iterator sorts them."""
    spans = tuple(
        0 if shape_of(a)[k] == 1 else primitive("abs", strides_of(a)[k]) for k in axes_of(a)
    )
    if layout_of(a) == "rows":
        return (*_sorted(axes_of(a)[:-1], spans), rank_of(a) - 1)
    return _sorted(axes_of(a), spans)


def _sorted(axes: Shape, spans: Shape) -> Shape:
    if len(axes) == 0:
        return ()
    return _sunk(axes[0], _sorted(axes[1:], spans), spans)


def _sunk(axis: int, inner: Shape, spans: Shape) -> Shape:
    """Insert an axis after the last one with a longer stride. One with no stride stays first."""
    if len(inner) == 0:
        return (axis,)
    span = pick(spans, axis)
    sinks = span != 0 and any(pick(spans, other) > span for other in inner)
    first, second = (inner[0], axis) if sinks else (axis, inner[0])
    return (first, *_sunk(second, inner[1:], spans))


def _dropped(result: Any, mask: Mask, remaining: int) -> Any:
    shape = _without(shape_of(result), mask, remaining)
    if is_fixed(mask):
        axes = tuple(0 if mask[k] else (0, _kept_before(k, mask), 1) for k in axes_of(result))
        return view(result, shape, axes)
    if layout_of(result) == "C":
        return reinterpret(result, dtype_of(result), shape, None, 0)
    strides = _without(strides_of(result), mask, remaining)
    return reinterpret(result, dtype_of(result), shape, strides, 0)


def _without(values: Shape, mask: Mask, remaining: int) -> Shape:
    """The values of the kept axes."""
    kept: Shape = ()
    for place in static_range(remaining):
        value = values[place]
        for k in static_range(len(mask))[place + 1 :]:
            if not mask[k] and _kept_before(k, mask) == place:
                value = values[k]
        kept = (*kept, value)
    return kept


def _kept_before(axis: int, mask: Mask) -> int:
    return sum(0 if reduced else 1 for reduced in mask[:axis])


def converted(a: Any, cls: Any) -> Any:
    """`a`, cast unsafely where it has another dtype."""
    if dtype_of(a) is dtype_of(cls):
        return a
    if layout_of(a) == "F":
        return transposed(converted(transposed(a), cls))
    return tabulate(shape_of(a), lambda index: cast(load(a, index), cls))


def check_out(out: Any) -> None:
    if out is not None and category(out) != "array":
        static_error(f"`out` must be an array, not {describe(out)}")


def delivered(result: Any, out: Any) -> Any:
    """What the caller gets: `out` filled with the array `result`, or a scalar for rank 0."""
    if out is None:
        return load(result, ()) if rank_of(result) == 0 else result
    check_out(out)
    if rank_of(out) != rank_of(result):
        static_error(f"`out` has {rank_of(out)} dimensions, but the result has {rank_of(result)}")
    if shape_of(out) != shape_of(result):
        raise ValueError(
            f"output operand with shape {shape_of(out)} doesn't match the shape "
            f"{shape_of(result)} of the result"
        )
    assign(out, converted(result, dtype_of(out)))
    return out
