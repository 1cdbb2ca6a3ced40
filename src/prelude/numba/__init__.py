"""Numba's API, which works whether or not Numba is installed. `rules` has its arithmetic."""

from . import types
from .decorators import *
from .types import *

__all__ = ["types"]
