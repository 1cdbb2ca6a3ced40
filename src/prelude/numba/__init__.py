"""Numba's API, which works whether or not Numba is installed. `rules` has its arithmetic."""

from .decorators import *
from .instances import *
from .special import *
from .threads import *
from .typing import *
from .ufuncs import *
