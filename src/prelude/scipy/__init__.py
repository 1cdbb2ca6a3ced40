"""The parts of SciPy that compiled code may use. It does not need SciPy to be installed."""

from . import special

__all__ = ["special"]
