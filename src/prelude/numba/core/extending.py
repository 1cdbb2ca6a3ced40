"""`numba.extending`, by its other name."""

from ..extending import *
