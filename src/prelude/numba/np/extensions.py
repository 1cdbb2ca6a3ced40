"""What Numba adds to NumPy."""

from typing import Any

from ... import numpy as np

__all__ = ["cross2d"]


def cross2d(a: Any, b: Any) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if a.shape[-1] != 2 or b.shape[-1] != 2:
        raise ValueError("Incompatible dimensions for 2D cross product")
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])
