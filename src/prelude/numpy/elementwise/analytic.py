"""Kernels of the exponential and circular ufuncs that are more than one call."""

from collections.abc import Callable
from typing import Any

from ... import transcendental
from ...arithmetic import complexes
from ...arithmetic.complexes import c_function, parts
from ...arithmetic.floats import LN2, fabs
from ...intrinsics import make_complex, primitive
from ..dtypes import kind

_LOG2_E = 1.4426950408889634
_LOG10_E = 0.4342944819032518


def either(real: Callable[[Any], Any], complex_name: str) -> Callable[[Any], Any]:
    """Like NumPy, leave complex arguments to the C library."""
    return lambda x: c_function(complex_name, x) if kind(x) == "c" else real(x)


def _scaled(z: Any, factor: float) -> Any:
    return make_complex(*(part * factor for part in parts(z)))


def exp(z: Any) -> Any:
    if kind(z) != "c":
        return transcendental.exp(z)
    x, y = parts(z)
    if x == 0:  # a phase factor, which is the usual case
        return make_complex(transcendental.cos(y), transcendental.sin(y))
    return c_function("cexp", z)


def exp2(x: Any) -> Any:
    return c_function("cexp", _scaled(x, LN2)) if kind(x) == "c" else transcendental.exp2(x)


def log2(x: Any) -> Any:
    return _scaled(c_function("clog", x), _LOG2_E) if kind(x) == "c" else transcendental.log2(x)


def log10(x: Any) -> Any:
    return _scaled(c_function("clog", x), _LOG10_E) if kind(x) == "c" else transcendental.log10(x)


def expm1(z: Any) -> Any:
    if kind(z) != "c":
        return transcendental.expm1(z)
    x, y = parts(z)
    half = transcendental.sin(y / 2)
    return make_complex(
        transcendental.expm1(x) * transcendental.cos(y) - 2 * half * half,
        transcendental.exp(x) * transcendental.sin(y),
    )


def log1p(z: Any) -> Any:
    if kind(z) != "c":
        return transcendental.log1p(z)
    x, y = parts(z)
    size = complexes.modulus(make_complex(x + 1, y))
    return make_complex(transcendental.log(size), transcendental.arctan2(y, x + 1))


def logaddexp(x: Any, y: Any) -> Any:
    rise = transcendental.log1p(transcendental.exp(-fabs(x - y)))
    return x + LN2 if x == y else primitive("max", x, y) + rise


def logaddexp2(x: Any, y: Any) -> Any:
    rise = _LOG2_E * transcendental.log1p(transcendental.exp2(-fabs(x - y)))
    return x + 1 if x == y else primitive("max", x, y) + rise
