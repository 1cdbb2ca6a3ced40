"""Numba's support for NumPy."""
