"""`numpy.polynomial`. The lowest degree comes first."""

from . import chebyshev, legendre, polynomial, polyutils

__all__ = ["chebyshev", "legendre", "polynomial", "polyutils"]
