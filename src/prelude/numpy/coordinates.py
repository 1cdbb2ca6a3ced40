"""Arrays of indices: of diagonals and triangles, and from or to positions in C order."""

from typing import Any

from ..intrinsics import cast, category, describe, static_error, static_range
from .axes import broadcast_arrays
from .creation import asarray, is_fortran, ones
from .diagonals import tri
from .dtypes import int64, kind
from .elementwise.driver import map_elements, operand
from .masks import nonzero
from .ranges import arange
from .shapes import checked_shape, is_sequence, product, rank_of, raveled, unraveled
from .taking import brought_in, check_mode

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "mask_indices",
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


def mask_indices(n: int, mask_func: Any, k: int = 0) -> tuple[Any, ...]:
    return nonzero(mask_func(ones((n, n), int), k))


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


def positions_on(indices: Any, length: int, mode: str) -> Any:
    """Positions on an axis. They must be on it, unless the mode brings them there."""
    values = operand(indices)
    if kind(values) in "fc":
        static_error("indices must be integers")
    check_mode(mode)
    if (mode == "raise" or length == 0) and asarray((values < 0) | (values >= length)).any():
        raise ValueError(f"an index is out of bounds for a length of {length}")
    return map_elements(lambda k: cast(brought_in(cast(k, int), length, mode), int64), values)


def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple[Any, ...]:
    lengths = checked_shape(shape, bool)
    if is_fortran(order):
        return unravel_index(indices, lengths[::-1])[::-1]
    positions = positions_on(indices, product(lengths), "raise")

    def coordinates(axis: int) -> Any:
        return map_elements(
            lambda at: cast(unraveled(cast(at, int), lengths)[axis], int64), positions
        )

    return tuple(coordinates(axis) for axis in static_range(len(lengths)))


def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C") -> Any:
    lengths, step = checked_shape(dims, bool), -1 if is_fortran(order) else 1
    modes = mode if is_sequence(mode) else (mode,) * len(lengths)
    if len(multi_index) != len(lengths) or len(modes) != len(lengths):
        raise ValueError(f"multi_index and mode must be sequences of length {len(lengths)}")

    def position(*index: Any) -> Any:
        return cast(raveled(tuple(cast(k, int) for k in index)[::step], lengths[::step]), int64)

    axes = static_range(len(lengths))
    indices = broadcast_arrays(*(multi_index[k] for k in axes))
    return map_elements(position, *(positions_on(indices[k], lengths[k], modes[k]) for k in axes))
