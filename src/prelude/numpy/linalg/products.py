"""Chains of products, and the stricter forms that the array API gives to some of NumPy's functions."""

from typing import Any

from ...intrinsics import cast, describe, shape_of, static_error
from .. import diagonals, products, reductions
from ..axes import matrix_transpose, moveaxis
from ..creation import asarray
from ..products import dot, matmul
from ..searching import vector
from ..shapes import is_sequence, rank_of
from ..tensors import tensordot, vecdot

__all__ = [
    "cross",
    "diagonal",
    "matmul",
    "matrix_transpose",
    "multi_dot",
    "outer",
    "tensordot",
    "trace",
    "vecdot",
]


def multi_dot(arrays: Any, *, out: Any = None) -> Any:
    """From the left or from the right, whichever takes fewer multiplications."""
    if not is_sequence(arrays) or len(arrays) < 2:
        static_error(f"`multi_dot` takes a list of two arrays or more, not {describe(arrays)}")
    chain = tuple(asarray(a) for a in tuple(arrays))
    if len(chain) == 2:
        return dot(chain[0], chain[1], out)
    if any(rank_of(a) != 2 for a in chain[1:-1]) or any(rank_of(a) not in (1, 2) for a in chain):
        static_error("`multi_dot` takes matrices, of which the first and the last may be vectors")
    first, last = chain[0], chain[-1]
    rows = cast(len(first) if rank_of(first) == 2 else 1, float)
    columns = cast(shape_of(last)[1] if rank_of(last) == 2 else 1, float)
    if rows * sum(a.size for a in chain[1:]) < columns * sum(a.size for a in chain[:-1]):
        return dot(_from_left(chain[:-1]), last, out)
    return dot(first, _from_right(chain[1:]), out)


def _from_left(chain: tuple[Any, ...]) -> Any:
    return chain[0] if len(chain) == 1 else dot(_from_left(chain[:-1]), chain[-1])


def _from_right(chain: tuple[Any, ...]) -> Any:
    return chain[0] if len(chain) == 1 else dot(chain[0], _from_right(chain[1:]))


def outer(x1: Any, x2: Any, /) -> Any:
    return products.outer(vector(x1, "x1"), vector(x2, "x2"))


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    if len(moveaxis(x1, axis, 0)) != 3 or len(moveaxis(x2, axis, 0)) != 3:
        raise ValueError("Both input arrays must be (arrays of) 3-dimensional vectors")
    return products.cross(x1, x2, axis=axis)


def diagonal(x: Any, /, *, offset: int = 0) -> Any:
    return diagonals.diagonal(x, offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: Any = None) -> Any:
    return reductions.trace(x, offset, -2, -1, dtype)
