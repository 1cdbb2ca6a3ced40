"""What compiled code can import from the `pycc` package."""

from typing import Any

from ..intrinsics import parallel_range
from ..numba.pycc import *

__all__ = ["prange"]


def prange(*bounds: Any) -> range:
    return parallel_range(range(*bounds))
