"""Special functions of NumPy's float64 scalars, with SciPy's values at the edges. None raises."""
