"""`njit` and `jit`, where Numba defines them."""

from ..decorators import *
