"""The `collections` module."""

from ..named_tuples import namedtuple
from .counters import Counter
from .deques import deque
from .mappings import OrderedDict, defaultdict

__all__ = ["Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"]
