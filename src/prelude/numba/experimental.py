"""Where Numba keeps `jitclass`."""

from .classes import jitclass

__all__ = ["jitclass"]
