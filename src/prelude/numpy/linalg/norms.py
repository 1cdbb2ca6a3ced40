"""Norms of vectors and matrices."""

from collections.abc import Callable
from typing import Any

from ...intrinsics import (
    cast,
    category,
    is_constant,
    load,
    real_part,
    shape_of,
    static_error,
    tabulate,
    type_of,
)
from ..axes import expand_dims, moveaxis
from ..creation import asarray
from ..dtypes import float64, inf, kind, real_class, strong
from ..elementwise import table
from ..reductions.axes import Mask, delivered, over_axes
from ..reductions.ufuncs import reduce, reduce_axes
from ..shapes import Shape, axes_of, checked_axes, rank_of
from ..views import mapped
from .decompositions import svdvals

__all__ = ["matrix_norm", "norm", "vector_norm"]


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = asarray(x)
    axes = axes_of(x) if axis is None else checked_axes(axis, rank_of(x))
    frobenius = len(axes) == 2 and category(ord) == "str" and ord in ("f", "fro")
    if (axis is not None or ord is not None) and len(axes) not in (1, 2):
        static_error(f"a norm is taken over one axis or two, not {len(axes)}")
    if ord is None or frobenius:
        return delivered(_euclidean(x, axes, keepdims), None)
    if len(axes) == 1:
        return delivered(_vector_norm(x, ord, axes, keepdims), None)
    return _matrix_norm(x, ord, axes, keepdims)


def vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    x = asarray(x)
    axes = axes_of(x) if axis is None else checked_axes(axis, rank_of(x))
    return delivered(_vector_norm(x, 2 if ord is None else ord, axes, keepdims), None)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    return norm(x, ord, (-2, -1), keepdims)


def _combine(
    ufunc: Any, term: Callable[[Any], Any], x: Any, axes: Shape, keepdims: bool, initial: Any
) -> Any:
    """The reduction of `term(element)`, which is real. Integers count as floats."""
    cls = strong(x) if kind(x) in ("f", "c") else float64

    def compute(mask: Mask, a: Any) -> Any:
        terms = tabulate(shape_of(a), lambda index: term(cast(load(a, index), cls)))
        return reduce_axes(ufunc, terms, mask, real_class(cls), initial)

    return over_axes(compute, axes, keepdims, x)


def _euclidean(x: Any, axes: Shape, keepdims: bool) -> Any:
    def square(z: Any) -> Any:
        return real_part(table.multiply(table.conjugate(z), z)) if kind(z) == "c" else z * z

    return mapped(table.sqrt, _combine(table.add, square, x, axes, keepdims, None))


def _vector_norm(x: Any, ord: Any, axes: Shape, keepdims: bool) -> Any:
    if category(ord) == "str":
        static_error(f"invalid norm order '{ord}' for vectors")
    if ord == inf:
        return _combine(table.maximum, table.absolute, x, axes, keepdims, 0)
    if ord == -inf:
        return _combine(table.minimum, table.absolute, x, axes, keepdims, None)
    if ord == 0:
        return _combine(table.add, lambda z: cast(z != 0, real_class(z)), x, axes, keepdims, None)
    if ord == 1:
        return _combine(table.add, table.absolute, x, axes, keepdims, None)
    if ord == 2:
        return _euclidean(x, axes, keepdims)

    def raised(z: Any) -> Any:
        return cast(table.power(table.absolute(z), ord), real_class(z))

    sums = _combine(table.add, raised, x, axes, keepdims, None)
    return mapped(lambda total: table.power(total, 1 / cast(ord, type_of(total))), sums)


def _matrix_norm(x: Any, ord: Any, axes: Shape, keepdims: bool) -> Any:
    """The greatest, the least or the sum of some sizes, which lie along these axes."""
    if ord in ("nuc", 2, -2):
        sizes = moveaxis(expand_dims(svdvals(moveaxis(x, axes, (-2, -1))), -1), (-2, -1), axes)
    elif ord in (1, -1):
        sizes = _combine(table.add, table.absolute, x, axes[:1], True, None)
    elif ord in (inf, -inf):
        sizes = _combine(table.add, table.absolute, x, axes[1:], True, None)
    elif is_constant(ord):
        static_error(
            f"there is no matrix norm of order {ord}",
            "the orders are 'fro', 'nuc', 1, -1, 2, -2, np.inf and -np.inf",
        )
    else:
        raise ValueError("Invalid norm order for matrices.")
    if ord == "nuc":
        return reduce(table.add, sizes, axes, None, None, keepdims, None)
    if ord > 0:
        return reduce(table.maximum, sizes, axes, None, None, keepdims, 0)
    return reduce(table.minimum, sizes, axes, None, None, keepdims, None)
