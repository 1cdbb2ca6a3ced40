"""Where Numba defines `List`."""

from .containers import *
