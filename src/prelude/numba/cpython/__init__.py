"""Numba's support for Python's own types."""
