"""Ufuncs of `scipy.special`, for real arguments."""

from .. import transcendental
from ..intrinsics import static_error
from ..numpy.dtypes import float32, float64, kind, strong
from ..numpy.elementwise.loops import Operands
from ..numpy.elementwise.ufunc import unary

__all__ = ["erf", "erfc", "expit"]


def _real(name: str, operands: Operands) -> Operands:
    """Unlike NumPy, SciPy takes integers of every width as float64."""
    if kind(operands[0]) == "c":
        static_error(f"scipy.special.{name} is not supported for complex numbers")
    return (float32 if strong(operands[0]) is float32 else float64,)


erf = unary("erf", _real, transcendental.erf)
erfc = unary("erfc", _real, transcendental.erfc)
expit = unary("expit", _real, transcendental.expit)
