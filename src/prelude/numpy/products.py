"""Products of vectors and matrices: their shapes, dtypes and errors."""

from typing import Any

from ..intrinsics import (
    allocate,
    cast,
    dtype_of,
    load,
    shape_of,
    static_error,
    static_range,
    store,
    tabulate,
    view,
)
from .axes import matrix_transpose, moveaxis
from .broadcasting import broadcast_shapes, shape_text, stretch
from .creation import asarray
from .dtypes import can_cast, kind, result_class
from .elementwise import table
from .matrices import multiplied
from .reductions.axes import check_out, converted, delivered
from .reductions.walks import for_each
from .reshaping import ravel
from .shapes import Shape, axes_of, is_known, rank_of, removed, size_of
from .views import is_contiguous, placed

__all__ = ["cross", "dot", "inner", "matmul", "outer", "vdot"]


def matmul(x1: Any, x2: Any, /, out: Any = None) -> Any:
    a, b = asarray(x1), asarray(x2)
    if rank_of(a) == 0 or rank_of(b) == 0:
        static_error("a matrix product needs arrays of at least one dimension", "use `*` to scale")
    _check_aligned("matmul: ", a, b)
    check_out(out)
    if out is not None and not can_cast(result_class(a, b), out, "same_kind"):
        static_error(
            f"cannot cast a product of {dtype_of(result_class(a, b)).name} to {dtype_of(out).name}"
        )
    return delivered(_product(a, b), out)


def _check_aligned(prefix: str, a: Any, b: Any) -> None:
    left, right = rank_of(a) - 1, 0 if rank_of(b) == 1 else rank_of(b) - 2
    if shape_of(a)[left] != shape_of(b)[right]:
        raise ValueError(
            f"{prefix}shapes {shape_text(shape_of(a))} and {shape_text(shape_of(b))} not aligned: "
            f"{shape_of(a)[left]} (dim {left}) != {shape_of(b)[right]} (dim {right})"
        )


def _product(a: Any, b: Any) -> Any:
    """`a @ b` as an array, for operands that are aligned."""
    if rank_of(b) == 1:
        return _without_axis(_product(a, placed(b, (*shape_of(b), 1), (0,))), 1)
    if rank_of(a) == 1:
        return _without_axis(_product(placed(a, (1, *shape_of(a)), (1,)), b), 2)
    cls = result_class(a, b)
    return multiplied(converted(a, cls), converted(b, cls), _batch_shape(a, b))


def _batch_shape(a: Any, b: Any) -> Shape:
    for n, m in zip(shape_of(a)[:-2][::-1], shape_of(b)[:-2][::-1], strict=False):
        if n != m and n != 1 and m != 1:
            raise ValueError(
                "operands could not be broadcast together with shapes "
                f"{shape_text(shape_of(a))} {shape_text(shape_of(b))}"
            )
    return broadcast_shapes(shape_of(a)[:-2], shape_of(b)[:-2])


def _without_axis(a: Any, from_end: int) -> Any:
    """Drop an axis of length 1."""
    axis = rank_of(a) - from_end
    axes = tuple(0 if k == axis else (0, k if k < axis else k - 1, 1) for k in axes_of(a))
    return view(a, removed(shape_of(a), axis), axes)


def dot(a: Any, b: Any, out: Any = None) -> Any:
    result = _dot(asarray(a), asarray(b))
    if out is None:
        return delivered(result, None)
    check_out(out)
    if dtype_of(out) is not dtype_of(result):
        static_error(f"`out` must be an array of {dtype_of(result).name}, like the product")
    if not is_contiguous(out):
        raise ValueError("output array is not acceptable (it must be in C order)")
    return delivered(delivered(result, out), None)


def _dot(a: Any, b: Any) -> Any:
    if rank_of(a) == 0 or rank_of(b) == 0:
        return asarray(table.multiply(a, b))
    _check_aligned("", a, b)
    if rank_of(a) == 1 or rank_of(b) <= 2:
        return _product(a, b)
    # Each row of `a` meets each matrix of `b`.
    shape = (*shape_of(a)[:-1], *(1,) * (rank_of(b) - 1), shape_of(a)[-1])
    return _without_axis(_product(placed(a, shape, (*axes_of(a)[:-1], len(shape) - 1)), b), 2)


def inner(a: Any, b: Any, /) -> Any:
    a, b = asarray(a), asarray(b)
    return dot(a, matrix_transpose(b) if rank_of(a) > 0 and rank_of(b) > 1 else b)


def vdot(a: Any, b: Any, /) -> Any:
    a, b = asarray(a), asarray(b)
    if size_of(a) != size_of(b):
        raise ValueError(
            f"vdot: shapes {shape_text(shape_of(a))} and {shape_text(shape_of(b))} differ in size"
        )
    return dot(table.conjugate(ravel(a)) if kind(a) == "c" else ravel(a), ravel(b))


def outer(a: Any, b: Any, out: Any = None) -> Any:
    a, b = ravel(a), ravel(b)
    column, row = placed(a, (size_of(a), 1), (0,)), placed(b, (1, size_of(b)), (1,))
    return table.multiply(column, row, out=out)


def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: Any = None
) -> Any:
    if axis is not None:
        axisa, axisb, axisc = axis, axis, axis
    a, b = moveaxis(a, axisa, -1), moveaxis(b, axisb, -1)
    n, m = shape_of(a)[-1], shape_of(b)[-1]
    if n not in (2, 3) or m not in (2, 3):
        raise ValueError("incompatible dimensions for cross product\n(dimension must be 2 or 3)")
    cls, batch = result_class(a, b), broadcast_shapes(shape_of(a)[:-1], shape_of(b)[:-1])
    a, b = stretch(converted(a, cls), (*batch, n)), stretch(converted(b, cls), (*batch, m))
    if is_known(n, 2) and is_known(m, 2):
        return tabulate(batch, lambda index: _minor(a, b, index, 0, 1))
    if n == 2 and m == 2:
        raise ValueError(
            "the cross product of two 2-vectors has one dimension fewer, so their length must be "
            "known at build time; write a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]"
        )
    c = allocate((*batch, 3), dtype_of(cls), False)

    def multiply(index: Shape) -> None:
        for k in static_range(3):
            store(c, (*index, k), _minor(a, b, index, (k + 1) % 3, (k + 2) % 3))

    for_each(batch, multiply)
    return moveaxis(c, -1, axisc)


def _minor(a: Any, b: Any, index: Shape, i: int, j: int) -> Any:
    """`a[i] * b[j] - a[j] * b[i]`, leaving out a term for which a 2-vector has no component."""

    def term(left: int, right: int, missing: float) -> Any:
        if (left == 2 and shape_of(a)[-1] == 2) or (right == 2 and shape_of(b)[-1] == 2):
            return cast(missing, dtype_of(a))
        return table.multiply(load(a, (*index, left)), load(b, (*index, right)))

    # Subtracting from -0.0, or subtracting 0.0, keeps the sign of a zero.
    return table.subtract(term(i, j, -0.0), term(j, i, 0.0))
