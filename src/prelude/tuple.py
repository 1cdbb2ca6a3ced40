"""The methods of tuples, which lists have too."""

from .sequences import count
from .sequences import position_of as index

__all__ = ["count", "index"]
