"""Diagonals and triangles of matrices. Diagonal k holds the elements with `column - row == k`."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    assign,
    cast,
    category,
    dtype_of,
    load,
    primitive,
    read_only,
    shape_of,
    static_error,
    static_range,
    tabulate,
    view,
)
from .creation import asarray, dtype_or, overwrite, zeros
from .reshaping import reshape
from .shapes import (
    LONGEST_AXIS,
    Shape,
    checked_axes,
    checked_shape,
    integer,
    is_scalar,
    other_axes,
    rank_of,
)
from .taking import store_in_turn
from .views import permuted, placed

__all__ = [
    "diag",
    "diagflat",
    "diagonal",
    "eye",
    "fill_diagonal",
    "identity",
    "tri",
    "tril",
    "triu",
]


def _offset(index: Shape) -> int:
    return primitive("sub", index[-1], index[-2])


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None, order: str = "C") -> Any:
    dtype, offset = dtype_or(dtype, float), integer(k)
    shape = checked_shape((N, N if M is None else M), dtype)
    return asarray(
        tabulate(shape, lambda index: cast(_offset(index) == offset, dtype)), None, order
    )


def identity(n: int, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Any:
    dtype, offset = dtype_or(dtype, float), integer(k)
    lengths = tuple(primitive("max", integer(n), 0) for n in (N, N if M is None else M))
    shape = checked_shape(lengths, dtype)
    return tabulate(shape, lambda index: cast(_offset(index) <= offset, dtype))


def tril(m: Any, k: int = 0) -> Any:
    last = integer(k)
    return _triangle(asarray(m), lambda offset: offset <= last)


def triu(m: Any, k: int = 0) -> Any:
    first = integer(k)
    return _triangle(asarray(m), lambda offset: offset >= first)


def _triangle(m: Any, keeps: Callable[[int], bool]) -> Any:
    if rank_of(m) == 0:
        static_error("a triangle needs an array of at least one dimension")
    if rank_of(m) == 1:
        m = placed(m, checked_shape(shape_of(m) * 2, dtype_of(m)), (1,))

    def element(index: Shape) -> Any:
        value = load(m, index)
        return value if keeps(_offset(index)) else cast(0, dtype_of(m))

    return tabulate(shape_of(m), element)


def diag(v: Any, k: int = 0) -> Any:
    v = asarray(v)
    if rank_of(v) == 2:
        return diagonal(v, k)
    if rank_of(v) != 1:
        static_error(f"`diag` needs an array of dimension 1 or 2, not {rank_of(v)}")
    n = shape_of(v)[0] + primitive("abs", _clamped(k))
    result = zeros((n, n), dtype_of(v))
    assign(_diagonal(result, _clamped(k), shape_of(v)[0]), v)
    return result


def diagflat(v: Any, k: int = 0) -> Any:
    return diag(reshape(v, -1), k)


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    a = asarray(a)
    if rank_of(a) < 2:
        static_error("a diagonal needs an array of at least two dimensions")
    axes = checked_axes((axis1, axis2), rank_of(a))
    matrices = permuted(a, other_axes(axes, rank_of(a)) + axes)
    k = _clamped(offset)
    rows = shape_of(matrices)[-2] - primitive("max", -k, 0)
    columns = shape_of(matrices)[-1] - primitive("max", k, 0)
    return read_only(_diagonal(matrices, k, primitive("max", primitive("min", rows, columns), 0)))


def fill_diagonal(a: Any, val: Any, wrap: bool = False) -> None:
    if category(a) != "array" or rank_of(a) < 2:
        static_error("a diagonal needs an array of at least two dimensions")
    shape = shape_of(a)
    if rank_of(a) > 2 and shape != shape[:1] * rank_of(a):
        raise ValueError("All dimensions of input must be of equal length")
    if wrap and rank_of(a) == 2:
        a.flat[:: shape[1] + 1] = val
        return
    target = placed(a, (primitive("min", shape[0], shape[1]),), (0,) * rank_of(a))
    if is_scalar(val):
        overwrite(target, val)
    else:
        store_in_turn(target, shape_of(target), lambda index: index[0], asarray(val, dtype_of(a)))


def _clamped(k: int) -> int:
    return primitive("max", primitive("min", integer(k), LONGEST_AXIS), -LONGEST_AXIS)


def _diagonal(matrices: Any, k: int, length: int) -> Any:
    last = rank_of(matrices) - 2
    outer = tuple((0, axis, 1) for axis in static_range(last))
    row, column = (primitive("max", -k, 0), last, 1), (primitive("max", k, 0), last, 1)
    return view(matrices, (*shape_of(matrices)[:last], length), (*outer, row, column))
