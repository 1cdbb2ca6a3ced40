"""NumPy. Each module lists its public names in `__all__`."""

from . import linalg
from .axes import *
from .creation import *
from .diagonals import *
from .dtypes import *
from .elements import *
from .elementwise import *
from .grids import *
from .iteration import *
from .joining import *
from .masks import *
from .products import *
from .ranges import *
from .reductions import *
from .repeating import *
from .reshaping import *
from .sorting import *
from .taking import *

__all__ = ["linalg"]
