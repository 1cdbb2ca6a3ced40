"""Rows cut into stretches, so that a search can look at many elements between two decisions."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import fold, primitive
from .shapes import Shape

Visit = Callable[[Any, int, Callable[[Shape], Shape]], Any]


def stretches_in(length: int, stretch: int) -> int:
    """How many stretches cover a length."""
    return primitive("floordiv", primitive("add", length, primitive("sub", stretch, 1)), stretch)


def fold_stretches(shape: Shape, stretch: int, start: Any, visit: Visit) -> Any:
    """`state = visit(state, length, index)` for each stretch of each row, in C order.

    `index((j,))` is the index of the stretch's element j.
    """
    if len(shape) == 0:
        return visit(start, 1, lambda _: ())

    def step(state: Any, place: Shape) -> Any:
        first = primitive("mul", place[-1], stretch)
        length = primitive("min", primitive("sub", shape[-1], first), stretch)
        return visit(state, length, lambda j: (*place[:-1], primitive("add", first, j[0])))

    return fold((*shape[:-1], stretches_in(shape[-1], stretch)), start, step)
