"""The `collections` module."""

from .counters import Counter
from .deques import deque
from .mappings import OrderedDict, defaultdict

__all__ = ["Counter", "OrderedDict", "defaultdict", "deque"]
