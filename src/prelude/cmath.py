"""The `cmath` module.

Finite arguments take the formulas of Kahan's "Branch Cuts for Complex Elementary Functions", as
in CPython. The others have the values of C's Annex G, which the C library supplies. Where C
leaves a sign open, CPython's is positive.
"""

from typing import Any

from . import math
from .arithmetic import complexes, floats
from .arithmetic.complexes import all_finite, has_infinity, parts
from .arithmetic.floats import LN2, copysign, divide, fabs, is_finite, is_infinite, is_nan
from .conversion import construct, number, real
from .intrinsics import imag_part, libm, make_complex, outlined, primitive, real_part

__all__ = [
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "e", "exp", "inf", "infj",
    "isclose", "isfinite", "isinf", "isnan", "log", "log10", "nan", "nanj", "phase", "pi", "polar",
    "rect", "sin", "sinh", "sqrt", "tan", "tanh", "tau",
]  # fmt: skip

e = math.e
inf = math.inf
nan = math.nan
pi = math.pi
tau = math.tau
infj = make_complex(0.0, inf)
nanj = make_complex(0.0, nan)

_LARGE = floats.LARGEST / 4
_LOG_LARGE = 708.3964185322641
_ROOT_LARGE = 6.703903964971298e153
_ROOT_SMALL = 1.4916681462400413e-154
_LN10 = 2.302585092994046
# Takes every subnormal number into the normal range.
_LIFT = 9007199254740992.0


def _complex(z: Any) -> complex:
    return construct(complex, number(z))


def _times_i(z: Any) -> complex:
    x, y = parts(_complex(z))
    return make_complex(-y, x)


def _over_i(z: complex) -> complex:
    x, y = parts(z)
    return make_complex(y, -x)


def _unsigned_nan(z: complex) -> complex:
    return make_complex(nan, imag_part(z)) if is_nan(real_part(z)) else z


def _finite_result(x: float, y: float) -> complex:
    math.check_range(is_infinite(x) | is_infinite(y))
    return make_complex(x, y)


def _is_large(x: float, y: float) -> bool:
    return fabs(x) > _LARGE or fabs(y) > _LARGE


def _is_subnormal(x: float, y: float) -> bool:
    return fabs(x) < floats.SMALLEST_NORMAL and fabs(y) < floats.SMALLEST_NORMAL


def _log_of_half(x: float, y: float) -> float:
    return libm("log", libm("hypot", x / 2, y / 2))


def sqrt(z: Any, /) -> complex:
    z = _complex(z)
    return make_complex(*_sqrt(*parts(z))) if all_finite(z) else libm("csqrt", z)


@outlined
def _sqrt(x: float, y: float) -> tuple[float, float]:
    if x == 0 and y == 0:
        return 0.0, y
    down, up = (_LIFT, 1 / (1 << 27)) if _is_subnormal(x, y) else (0.125, 2.0)
    larger = up * floats.sqrt(fabs(x) * down + libm("hypot", x * down, y * down))
    smaller = divide(fabs(y), 2 * larger)
    return (larger, copysign(smaller, y)) if x >= 0 else (smaller, copysign(larger, y))


def exp(z: Any, /) -> complex:
    z = _complex(z)
    x, y = parts(z)
    if not all_finite(z):
        math.check_domain(is_infinite(y) and x > -inf)
        return libm("cexp", z if is_finite(y) else make_complex(x, fabs(y)))
    # One factor of e is applied last, since the cosine may bring the result back into range.
    x, factor = (x - 1, e) if x > _LOG_LARGE else (x, 1.0)
    size = libm("exp", x)
    return _finite_result(size * libm("cos", y) * factor, size * libm("sin", y) * factor)


def log(z: Any, base: Any = None, /) -> complex:
    if base is None:
        math.check_domain(complexes.is_zero(_complex(z)))
        return _log(_complex(z))
    # With a base, CPython takes the logarithm of zero to be minus infinity.
    unit = log(base)
    math.check_domain(complexes.is_zero(unit))
    return _log(_complex(z)) / unit


def log10(z: Any, /) -> complex:
    x, y = parts(log(z))
    return make_complex(x / _LN10, y / _LN10)


@outlined
def _log(z: complex) -> complex:
    x, y = parts(z)
    size = complexes.modulus(z)
    if _is_large(x, y):
        result = _log_of_half(x, y) + LN2
    elif _is_subnormal(x, y):
        result = libm("log", libm("hypot", x * _LIFT, y * _LIFT)) - 53 * LN2
    elif 0.71 <= size <= 1.73:
        large, small = primitive("max", fabs(x), fabs(y)), primitive("min", fabs(x), fabs(y))
        result = libm("log1p", (large - 1) * (large + 1) + small * small) / 2
    else:
        result = libm("log", size)
    return make_complex(result, libm("atan2", y, x))


@outlined
def _hyperbolic(z: complex, odd: bool) -> complex:
    x, y = parts(z)
    if not all_finite(z):
        math.check_domain(is_infinite(y) and not is_nan(x))
        z = z if is_finite(y) and (odd or not is_nan(x)) else make_complex(fabs(x), fabs(y))
        return libm("csinh", z) if odd else libm("ccosh", z)
    x, factor = (x - copysign(1, x), e) if fabs(x) > _LOG_LARGE else (x, 1.0)
    first, second = libm("cosh", x), libm("sinh", x)
    if odd:
        first, second = second, first
    return _finite_result(libm("cos", y) * first * factor, libm("sin", y) * second * factor)


def cosh(z: Any, /) -> complex:
    return _hyperbolic(_complex(z), False)


def sinh(z: Any, /) -> complex:
    return _hyperbolic(_complex(z), True)


def tanh(z: Any, /) -> complex:
    return _tanh(_complex(z))


@outlined
def _tanh(z: complex) -> complex:
    x, y = parts(z)
    if not all_finite(z):
        math.check_domain(is_infinite(y) and is_finite(x))
        if is_finite(y):
            return libm("ctanh", z)
        return make_complex(copysign(1, x), 0.0) if is_infinite(x) else make_complex(nan, nan)
    if fabs(x) > _LOG_LARGE:
        vanishing = 4 * libm("sin", y) * libm("cos", y) * libm("exp", -2 * fabs(x))
        return make_complex(copysign(1, x), vanishing)
    tanh_x, tan_y, sech_x = libm("tanh", x), libm("tan", y), divide(1.0, libm("cosh", x))
    below = 1 + (tanh_x * tan_y) * (tanh_x * tan_y)
    return make_complex(
        divide(tanh_x * (1 + tan_y * tan_y), below), divide(tan_y, below) * sech_x * sech_x
    )


def cos(z: Any, /) -> complex:
    return cosh(_times_i(z))


def sin(z: Any, /) -> complex:
    return _over_i(sinh(_times_i(z)))


def tan(z: Any, /) -> complex:
    return _over_i(tanh(_times_i(z)))


def acos(z: Any, /) -> complex:
    z = _complex(z)
    x, y = parts(z)
    if not all_finite(z):
        x, height = parts(libm("cacos", z))
        return make_complex(x, fabs(height) if is_nan(y) else height)
    if _is_large(x, y):
        return make_complex(libm("atan2", fabs(y), x), copysign(_log_of_half(x, y) + 2 * LN2, -y))
    (a, b), (c, d) = _sqrt(1 - x, -y), _sqrt(1 + x, y)
    return make_complex(2 * libm("atan2", a, c), libm("asinh", c * b - d * a))


def acosh(z: Any, /) -> complex:
    z = _complex(z)
    x, y = parts(z)
    if not all_finite(z):
        return make_complex(nan, nan) if x == 0 and is_nan(y) else libm("cacosh", z)
    if _is_large(x, y):
        return make_complex(_log_of_half(x, y) + 2 * LN2, libm("atan2", y, x))
    (a, b), (c, d) = _sqrt(x - 1, y), _sqrt(x + 1, y)
    return make_complex(libm("asinh", a * c + b * d), 2 * libm("atan2", b, c))


def asinh(z: Any, /) -> complex:
    z = _complex(z)
    x, y = parts(z)
    if not all_finite(z):
        return libm("casinh", _unsigned_nan(z))
    if _is_large(x, y):
        return make_complex(copysign(_log_of_half(x, y) + 2 * LN2, x), libm("atan2", y, fabs(x)))
    (a, b), (c, d) = _sqrt(1 + y, -x), _sqrt(1 - y, x)
    return make_complex(libm("asinh", a * d - c * b), libm("atan2", y, a * c - b * d))


def atanh(z: Any, /) -> complex:
    z = _complex(z)
    x, y = parts(z)
    if not all_finite(z):
        return libm("catanh", _unsigned_nan(z))
    return -_right_atanh(-x, -y) if x < 0 else _right_atanh(x, y)


@outlined
def _right_atanh(x: float, y: float) -> complex:
    height = fabs(y)
    if x > _ROOT_LARGE or height > _ROOT_LARGE:
        half = libm("hypot", x / 2, y / 2)
        return make_complex(x / 4 / half / half, copysign(pi / 2, y))
    if x == 1 and height < _ROOT_SMALL:
        math.check_domain(height == 0)
        ratio = floats.sqrt(height) / floats.sqrt(libm("hypot", height, 2.0))
        return make_complex(-libm("log", ratio), copysign(libm("atan2", 2.0, -height) / 2, y))
    return make_complex(
        libm("log1p", divide(4 * x, (1 - x) * (1 - x) + y * y)) / 4,
        -libm("atan2", -2 * y, (1 - x) * (1 + x) - y * y) / 2,
    )


def asin(z: Any, /) -> complex:
    return _over_i(asinh(_times_i(z)))


def atan(z: Any, /) -> complex:
    return _over_i(atanh(_times_i(z)))


def phase(z: Any, /) -> float:
    x, y = parts(_complex(z))
    return libm("atan2", y, x)


def polar(z: Any, /) -> tuple[float, float]:
    return complexes.python_absolute(_complex(z)), phase(z)


def rect(r: Any, phi: Any, /) -> complex:
    r, phi = real(r), real(phi)
    if not is_finite(phi):
        math.check_domain(is_infinite(phi) and r != 0 and not is_nan(r))
        return 0j if r == 0 else make_complex(fabs(r) if is_infinite(r) else nan, nan)
    if phi == 0:
        return make_complex(r, 0.0 if is_nan(r) else phi * copysign(1, r))
    return make_complex(r * libm("cos", phi), r * libm("sin", phi))


def isnan(z: Any, /) -> bool:
    return complexes.has_nan(_complex(z))


def isinf(z: Any, /) -> bool:
    return has_infinity(_complex(z))


def isfinite(z: Any, /) -> bool:
    return all_finite(_complex(z))


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    return math.are_close(_complex(a), _complex(b), real(rel_tol), real(abs_tol), has_infinity)
