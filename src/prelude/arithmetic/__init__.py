"""Algorithms on single numbers, shared by the operators, `math`, `cmath` and NumPy's ufuncs."""
