"""Numba's API, which works whether or not Numba is installed. `rules` has its arithmetic."""

from .core import config
from .decorators import *
from .instances import *
from .special import *
from .threads import *
from .typing import *
from .ufuncs import *

__all__ = ["config"]
