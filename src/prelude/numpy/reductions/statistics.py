"""Means and variances. Each step rounds to the dtype in which NumPy would store it."""

from collections.abc import Callable
from typing import Any

from ...intrinsics import (
    cast,
    dtype_of,
    imag_part,
    is_constant,
    load,
    primitive,
    real_part,
    reinterpret,
    shape_of,
    static_error,
    strides_of,
    tabulate,
    type_of,
)
from ..broadcasting import stretch
from ..creation import asarray
from ..dtypes import float64, int64, kind, result_class
from ..elementwise import table
from ..shapes import Shape, axes_of, checked_axes, is_sequence, pick, rank_of, replaced, size_of
from ..views import copied, placed
from .axes import Mask, converted, count_of, delivered, kept_index, over_axes, over_chosen
from .totals import all as all_true
from .ufuncs import reduce_axes, working_class
from .walks import filled


def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = asarray(a)
    dtype = _mean_dtype(a, dtype)

    def compute(mask: Mask, x: Any, chosen: Any) -> Any:
        return _quotient(x, mask, chosen, dtype, out, _counter(x, mask, chosen))

    return delivered(over_chosen(compute, axis, keepdims, a, where), out)


def _mean_dtype(a: Any, dtype: Any) -> Any:
    return float64 if dtype is None and kind(a) in ("b", "i", "u") else dtype


def _counter(a: Any, mask: Mask, chosen: Any) -> Callable[[Shape], Any]:
    """How many elements go into the result at an index, as a NumPy integer."""
    if chosen is None:
        count = cast(count_of(a, mask), int64)
        return lambda _: count
    counts = reduce_axes(table.add, chosen, mask, int64, None)
    return lambda index: load(counts, index)


def _quotient(
    a: Any, mask: Mask, chosen: Any, dtype: Any, out: Any, divisor: Callable[[Shape], Any]
) -> Any:
    """The sums along some axes, each divided by a NumPy scalar in place."""
    sums = reduce_axes(table.add, a, mask, working_class(table.add, a, dtype, out), None, chosen)
    stored = sums if out is None else converted(sums, type_of(out))
    return tabulate(shape_of(sums), lambda i: cast(load(stored, i) / divisor(i), type_of(stored)))


def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: Any = None,
) -> Any:
    a, ddof = asarray(a), degrees_lost(ddof, correction)
    dtype = _mean_dtype(a, dtype)
    if mean is not None:
        a = asarray(table.subtract(a, mean))

    def compute(mask: Mask, x: Any, chosen: Any) -> Any:
        count = _counter(x, mask, chosen)
        means = _quotient(x, mask, chosen, dtype, None, count) if mean is None else None

        def squared_deviation(index: Shape) -> Any:
            if means is None:
                return squared_size(load(x, index))
            return squared_size(
                table.subtract(load(x, index), load(means, kept_index(index, mask)))
            )

        def freedom(index: Shape) -> Any:
            left = count(index) - ddof
            return primitive("max", left, cast(0, type_of(left)))

        squares = tabulate(shape_of(x), squared_deviation)
        return _quotient(squares, mask, chosen, dtype, out, freedom)

    return delivered(over_chosen(compute, axis, keepdims, a, where), out)


def degrees_lost(ddof: Any, correction: Any) -> Any:
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    return ddof if correction is None else correction


def squared_size(x: Any) -> Any:
    if kind(x) == "c":
        return real_part(x) * real_part(x) + imag_part(x) * imag_part(x)
    return x * x


def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: Any = None,
) -> Any:
    ddof = degrees_lost(ddof, correction)
    return deviation(asarray(var(a, axis, dtype, out, ddof, keepdims, where=where, mean=mean)), out)


def deviation(variance: Any, out: Any) -> Any:
    if kind(variance) not in ("f", "c") and (out is not None or rank_of(variance) > 0):
        static_error(f"cannot store a square root in an array of {dtype_of(variance).name}")
    roots = asarray(table.sqrt(variance))
    return delivered(converted(roots, type_of(variance)), out)


def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    if not is_constant(returned):
        static_error("`returned` must be a constant, since it decides the type of the result")
    a = asarray(a)
    axis = tuple(axis) if is_sequence(axis) else axis
    if weights is None:
        means = asarray(mean(a, axis, None, None, keepdims))
        scale = filled((), cast(size_of(a) / size_of(means), type_of(means)))
    else:
        means, scale = _weighted(a, aligned(asarray(weights), a, axis), axis, keepdims)
    if returned:
        return delivered(means, None), delivered(copied(stretch(scale, shape_of(means))), None)
    return delivered(means, None)


def _weighted(a: Any, weights: Any, axis: Any, keepdims: bool) -> tuple[Any, Any]:
    """The weighted means, and the sums of the weights."""
    cls = result_class(a, weights) if kind(a) in ("f", "c") else result_class(a, weights, float64)

    def sum_weights(mask: Mask, w: Any) -> Any:
        return reduce_axes(table.add, w, mask, cls, None)

    def sum_products(mask: Mask, x: Any, w: Any) -> Any:
        def weighted(i: Shape) -> Any:
            return table.multiply(cast(load(x, i), cls), cast(load(w, i), cls))

        return sum_weights(mask, tabulate(shape_of(x), weighted))

    scale = over_axes(sum_weights, axis, keepdims, weights)
    if not all_true(scale):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    sums = over_axes(sum_products, axis, keepdims, a, stretch(weights, shape_of(a)))
    divisors = stretch(scale, shape_of(sums))
    return tabulate(shape_of(sums), lambda i: load(sums, i) / load(divisors, i)), scale


def aligned(weights: Any, a: Any, axis: Any) -> Any:
    """The weights with the rank of `a`. They are given for all its axes, or for those in `axis`."""
    axes = axes_of(a) if axis is None else checked_axes(axis, rank_of(a))
    if rank_of(weights) != rank_of(a) and rank_of(weights) != len(axes):
        static_error(
            f"the weights have {rank_of(weights)} dimensions, but the array has {rank_of(a)}",
            "give weights of the array's shape, or an `axis` for each of their dimensions",
        )
    if (
        axis is None
        or rank_of(weights) != len(axes)
        or rank_of(weights) == rank_of(a)
        and shape_of(weights) == shape_of(a)
    ):
        axes = axes_of(a)
    if shape_of(weights) != tuple(pick(shape_of(a), k) for k in axes):
        if axis is None:
            raise TypeError(
                "Axis must be specified when shapes of a and weights differ: "
                f"{shape_of(a)} and {shape_of(weights)}"
            )
        raise ValueError(
            f"Shape of weights {shape_of(weights)} must be consistent with shape of a "
            f"{shape_of(a)} along specified axis."
        )
    return _spread(weights, axes, rank_of(a))


def _spread(weights: Any, axes: Shape, rank: int) -> Any:
    """A view in which axis k of the weights is axis `axes[k]`. The others have length 1."""
    shape, strides = (1,) * rank, (0,) * rank
    for k in axes_of(weights):
        shape = replaced(shape, axes[k], shape_of(weights)[k])
    if all(is_constant(axis) for axis in axes):
        return placed(weights, shape, axes)
    for k in axes_of(weights):
        strides = replaced(strides, axes[k], strides_of(weights)[k])
    return reinterpret(weights, dtype_of(weights), shape, strides, 0)
