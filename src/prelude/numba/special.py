"""The names that Numba's compiler treats specially in a function's body."""

from typing import Any, NoReturn

from ..intrinsics import static_error
from ..numpy.iteration import ndindex as pndindex

__all__ = ["literal_unroll", "literally", "objmode", "pndindex", "stencil"]


def literal_unroll(container: Any) -> Any:
    """A loop over items of different types is always unrolled."""
    return container


def literally(obj: Any) -> Any:
    """A constant argument stays a constant wherever the code needs it to."""
    return obj


def objmode(*args: Any, **keywords: Any) -> NoReturn:
    static_error(
        "Numba's `objmode` is not supported, since compiled code never calls the interpreter",
        "do this part in Python, before or after the call, and pass its result as an argument",
    )


def stencil(*args: Any, **keywords: Any) -> NoReturn:
    static_error(
        "Numba's `stencil` is not supported",
        "write it with slices, as in `out[1:-1] = a[:-2] + a[2:]`, which compiles to one loop",
    )
