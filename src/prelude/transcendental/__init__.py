"""Real functions of float32 or float64 NumPy scalars of one dtype. None of them raises."""

from typing import Any

from ..intrinsics import dtype_of, libm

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
    "expm1",
    "hypot",
    "log",
    "log10",
    "log1p",
    "log2",
    "power",
    "sin",
    "sinh",
    "tan",
    "tanh",
]


def _call(name: str, *operands: Any) -> Any:
    return libm(f"{name}f" if dtype_of(operands[0]).itemsize == 4 else name, *operands)


def arccos(x: Any) -> Any:
    return _call("acos", x)


def arccosh(x: Any) -> Any:
    return _call("acosh", x)


def arcsin(x: Any) -> Any:
    return _call("asin", x)


def arcsinh(x: Any) -> Any:
    return _call("asinh", x)


def arctan(x: Any) -> Any:
    return _call("atan", x)


def arctan2(x: Any, y: Any) -> Any:
    return _call("atan2", x, y)


def arctanh(x: Any) -> Any:
    return _call("atanh", x)


def cbrt(x: Any) -> Any:
    return _call("cbrt", x)


def cos(x: Any) -> Any:
    return _call("cos", x)


def cosh(x: Any) -> Any:
    return _call("cosh", x)


def erf(x: Any) -> Any:
    return _call("erf", x)


def erfc(x: Any) -> Any:
    return _call("erfc", x)


def exp(x: Any) -> Any:
    return _call("exp", x)


def exp2(x: Any) -> Any:
    return _call("exp2", x)


def expm1(x: Any) -> Any:
    return _call("expm1", x)


def hypot(x: Any, y: Any) -> Any:
    return _call("hypot", x, y)


def log(x: Any) -> Any:
    return _call("log", x)


def log10(x: Any) -> Any:
    return _call("log10", x)


def log1p(x: Any) -> Any:
    return _call("log1p", x)


def log2(x: Any) -> Any:
    return _call("log2", x)


def power(x: Any, y: Any) -> Any:
    return _call("pow", x, y)


def sin(x: Any) -> Any:
    return _call("sin", x)


def sinh(x: Any) -> Any:
    return _call("sinh", x)


def tan(x: Any) -> Any:
    return _call("tan", x)


def tanh(x: Any) -> Any:
    return _call("tanh", x)
