"""The functions of `cmath` that Python would have raise at a pole or on overflow."""

from typing import Any

from ...arithmetic.complexes import c_function, numpy_divide
from ...conversion import number
from ...intrinsics import cast
from ...numpy.dtypes import complex64
from .scalars import common_class

__all__ = [
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "exp", "log", "sin", "sinh",
    "sqrt", "tan", "tanh",
]  # fmt: skip


def _unary(name: str) -> Any:
    return lambda z, /: c_function(name, cast(z, common_class(number(z), complex64)))


acos = _unary("cacos")
acosh = _unary("cacosh")
asin = _unary("casin")
asinh = _unary("casinh")
atan = _unary("catan")
atanh = _unary("catanh")
cos = _unary("ccos")
cosh = _unary("ccosh")
exp = _unary("cexp")
sin = _unary("csin")
sinh = _unary("csinh")
sqrt = _unary("csqrt")
tan = _unary("ctan")
tanh = _unary("ctanh")


def log(z: Any, base: Any = None, /) -> Any:
    if base is None:
        return _unary("clog")(z)
    return numpy_divide(log(cast(z, complex)), log(cast(base, complex)))
