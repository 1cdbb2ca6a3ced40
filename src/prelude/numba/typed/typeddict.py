"""Where Numba defines `Dict`."""

from .containers import *
