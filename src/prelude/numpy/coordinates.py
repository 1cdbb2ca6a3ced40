"""Arrays of indices: of diagonals and triangles, and from or to positions in C order."""

from typing import Any

from ..intrinsics import cast, category, describe, static_error, static_range
from .creation import asarray
from .diagonals import tri
from .dtypes import int64, kind
from .elementwise.driver import map_elements, operand
from .masks import nonzero
from .ranges import arange
from .shapes import Shape, checked_shape, product, rank_of, raveled, unraveled

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "ravel_multi_index",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]


def diag_indices(n: int, ndim: int = 2) -> tuple[Any, ...]:
    return (arange(n),) * ndim


def diag_indices_from(arr: Any) -> tuple[Any, ...]:
    if rank_of(arr) < 2:
        static_error("a diagonal needs an array of at least two dimensions")
    if arr.shape != (len(arr),) * rank_of(arr):
        raise ValueError("All dimensions of input must be of equal length")
    return diag_indices(len(arr), rank_of(arr))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Any, ...]:
    return nonzero(tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Any, ...]:
    return nonzero(~tri(n, m, k - 1, bool))


def tril_indices_from(arr: Any, k: int = 0) -> tuple[Any, ...]:
    return tril_indices(len(_matrix(arr)), k, arr.shape[1])


def triu_indices_from(arr: Any, k: int = 0) -> tuple[Any, ...]:
    return triu_indices(len(_matrix(arr)), k, arr.shape[1])


def _matrix(a: Any) -> Any:
    if category(a) != "array" or rank_of(a) != 2:
        static_error(f"expected an array of two dimensions, not {describe(a)}")
    return a


def _checked(indices: tuple[Any, ...], lengths: Shape) -> tuple[Any, ...]:
    values = tuple(operand(x) for x in indices)
    if any(kind(x) in "fc" for x in values):
        static_error("indices must be integers")

    def is_outside(*index: Any) -> Any:
        return any((k < 0) | (k >= length) for k, length in zip(index, lengths, strict=True))

    if asarray(map_elements(is_outside, *values)).any():
        raise ValueError(f"an index is out of bounds for shape {lengths}")
    return values


def unravel_index(indices: Any, shape: Any) -> tuple[Any, ...]:
    lengths = checked_shape(shape, bool)
    (positions,) = _checked((indices,), (product(lengths),))

    def coordinates(axis: int) -> Any:
        return map_elements(
            lambda at: cast(unraveled(cast(at, int), lengths)[axis], int64), positions
        )

    return tuple(coordinates(axis) for axis in static_range(len(lengths)))


def ravel_multi_index(multi_index: Any, dims: Any) -> Any:
    lengths = checked_shape(dims, bool)
    if len(multi_index) != len(lengths):
        raise ValueError(f"parameter multi_index must be a sequence of length {len(lengths)}")

    def position(*index: Any) -> Any:
        return cast(raveled(tuple(cast(k, int) for k in index), lengths), int64)

    indices = tuple(multi_index[k] for k in static_range(len(lengths)))
    return map_elements(position, *_checked(indices, lengths))
