"""Where Numba itself keeps the modules that its top level shows."""

from .. import decorators, types

__all__ = ["decorators", "types"]
