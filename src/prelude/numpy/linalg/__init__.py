"""`numpy.linalg`. As in NumPy, factorisations are made in double precision, whatever the dtype."""

from ...intrinsics import LinAlgError
from .decompositions import *
from .norms import *
from .products import *
from .ranks import *
from .systems import *

__all__ = ["LinAlgError"]
