"""NumPy. Each module lists its public names in `__all__`."""

from . import fft, lib, linalg, polynomial, random
from .axes import *
from .bytewise import *
from .calculus import *
from .choosing import *
from .coordinates import *
from .covariance import *
from .creation import *
from .diagonals import *
from .dtypes import *
from .elements import *
from .elementwise import *
from .fitting import *
from .grids import *
from .histograms import *
from .iteration import *
from .joining import *
from .lockstep import *
from .masks import *
from .padding import *
from .polynomials import *
from .products import *
from .quantiles import *
from .ranges import *
from .reductions import *
from .repeating import *
from .reshaping import *
from .searching import *
from .sets import *
from .signals import *
from .sorting import *
from .splitting import *
from .taking import *
from .tensors import *
from .vectorizing import *

__all__ = ["fft", "lib", "linalg", "polynomial", "random"]
