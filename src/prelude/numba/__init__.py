"""Numba's API, which works whether or not Numba is installed. `rules` has its arithmetic."""

from .decorators import *
from .special import *
from .types import *
from .typing import *
