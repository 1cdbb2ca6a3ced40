"""`numba.types`, by its other name."""

from ..types import *
