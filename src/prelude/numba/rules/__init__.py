"""What Numba does otherwise than Python and NumPy."""
