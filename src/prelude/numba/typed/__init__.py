"""Numba's typed containers."""

from .containers import *
