"""`numpy.polynomial`, for power series. The lowest power comes first."""

from . import polynomial, polyutils

__all__ = ["polynomial", "polyutils"]
