"""What to do instead of a name that compiled code cannot use."""

_OUTSIDE = "do that in the Python code that calls this function"
_FILES = "read and write files in the Python code that calls this function, and pass arrays"

# Modules, or names in them, and the advice for each.
ADVICE = (
    ("numpy.load numpy.loadtxt numpy.genfromtxt numpy.fromfile numpy.memmap", _FILES),
    ("numpy.save numpy.savez numpy.savez_compressed numpy.savetxt", _FILES),
    ("open os pathlib csv json pickle h5py netCDF4 scipy.io", _FILES),
    ("matplotlib input numpy.set_printoptions numpy.printoptions", _OUTSIDE),
    ("logging.basicConfig time.sleep", _OUTSIDE),
    ("pandas xarray", "pass the columns as arrays, as in `frame['x'].to_numpy()`"),
    ("tqdm", "loop over the iterable itself, and `print` the progress"),
    ("multiprocessing threading concurrent joblib", "`pycc.prange` runs a loop on threads"),
    ("statistics", "NumPy has `np.mean`, `np.median` and `np.std(..., ddof=1)`"),
    ("numpy.ma", "keep a boolean mask beside the array, or use NaN and `np.nanmean` and its kin"),
    ("numpy.matrix numpy.asmatrix numpy.mat", "use an array with two axes, and `@`"),
    ("numpy.emath", "convert the operand first, as in `np.sqrt(x + 0j)`"),
    ("numpy.testing", "write `assert np.allclose(a, b)`"),
    ("numpy.array2string numpy.array_str", "`str(a)` and f-strings are supported"),
    ("numpy.float16 numpy.half numpy.longdouble numpy.float128", "use float32 or float64"),
    ("numpy.seterr", "compiled code issues no floating-point warnings, so leave this out"),
    ("numpy.polynomial.Polynomial", "use `np.poly1d`, or `np.polynomial.polynomial.polyval`"),
    ("numpy.float numpy.float_", "NumPy 2 does not have it either: write `float`"),
    ("numpy.int", "NumPy 2 does not have it either: write `int`"),
    ("numpy.complex numpy.complex_", "NumPy 2 does not have it either: write `complex`"),
    ("numpy.NaN numpy.NAN", "NumPy 2 does not have it either: write `np.nan`"),
    ("numpy.Inf numpy.Infinity numpy.infty", "NumPy 2 does not have it either: write `np.inf`"),
    ("numpy.trapz", "write `np.trapezoid`"),
    ("numpy.product", "write `np.prod`"),
    ("numpy.in1d", "write `np.isin`"),
    (
        "numpy.random.multivariate_normal",
        'use `np.random.default_rng().multivariate_normal(..., method="cholesky")`',
    ),
    ("types", "use a dataclass, a NamedTuple or a dict"),
    ("scipy.linalg", "`np.linalg` has `solve`, `inv`, `cholesky`, `eigh`, `qr`, `svd` and more"),
    ("scipy.fft scipy.fftpack", "use `np.fft`"),
    ("scipy.interpolate", "`np.interp` interpolates linearly; else pass the coefficients in"),
    ("scipy.stats", "`scipy.special.ndtr` and `ndtri` are the normal distribution and its inverse"),
    (
        "scipy.integrate scipy.optimize",
        "export the function that SciPy calls, and run the solver on that in Python",
    ),
)
