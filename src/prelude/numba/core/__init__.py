"""Where Numba itself keeps the modules that its top level shows."""
