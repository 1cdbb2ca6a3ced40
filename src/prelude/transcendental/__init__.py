"""Real functions of float32 or float64 NumPy scalars of one dtype. None of them raises.

Each is straight-line code with no tables, so a loop that inlines it can be vectorised. All are
within 2 ULP of the true value whether or not `mul_add` is fused, and give C99's special values.
The exception is a huge angle, which goes to the C library and so gives just what NumPy gives.

Most of them reduce the argument to a short interval, where a polynomial from `coefficients` holds.
The result is then summed from a *head*, which is exact or nearly so, and a small *tail*, in which
rounding errors hardly count. The order of the additions matters, and so do the parentheses.
"""

from .arcs import arccos, arcsin, arctan, arctan2
from .error_function import erf, erfc
from .exponential import exp, exp2, expit, expm1
from .hyperbolic import arccosh, arcsinh, arctanh, cosh, sinh, tanh
from .logarithm import log, log1p, log2, log10
from .powers import cbrt, hypot, power
from .trigonometric import cos, sin, tan

__all__ = [
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "cbrt",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expit",
    "expm1",
    "hypot",
    "log",
    "log1p",
    "log2",
    "log10",
    "power",
    "sin",
    "sinh",
    "tan",
    "tanh",
]
