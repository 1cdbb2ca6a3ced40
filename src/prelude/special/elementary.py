"""The C library's functions, on NumPy's floats."""

from typing import Any

from ..arithmetic.floats import c_name
from ..intrinsics import libm, primitive


def exp(x: Any) -> Any:
    return libm(c_name("exp", x), x)


def expm1(x: Any) -> Any:
    return libm(c_name("expm1", x), x)


def log(x: Any) -> Any:
    return libm(c_name("log", x), x)


def log1p(x: Any) -> Any:
    return libm(c_name("log1p", x), x)


def power(x: Any, y: Any) -> Any:
    return libm(c_name("pow", x), x, y)


def floor(x: Any) -> Any:
    return primitive("floor", x)
