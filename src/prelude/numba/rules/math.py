"""`math` as Numba has it: the C library's results, with no errors, and float32 for float32."""

from typing import Any

from ...arithmetic import floats, integers
from ...arithmetic import gamma as lanczos
from ...arithmetic.floats import like
from ...conversion import number, real
from ...intrinsics import cast, primitive
from ...numpy.dtypes import float32, float64, int32, int64, kind, strong, uint64
from ...transcendental.twins import from_library
from .scalars import common_class, power

__all__ = [
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "copysign", "cos", "cosh",
    "degrees", "erf", "erfc", "exp", "exp2", "expm1", "fabs", "floor", "fmod", "frexp", "gamma",
    "gcd", "hypot", "ldexp", "lgamma", "log", "log1p", "log2", "log10", "nextafter", "pow",
    "radians", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
]  # fmt: skip


def _float(x: Any) -> Any:
    return number(x) if strong(number(x)) is float32 else cast(real(x), float64)


def _floats(x: Any, y: Any) -> tuple[Any, Any]:
    to = float32 if common_class(number(x), number(y)) is float32 else float64
    return cast(real(x), to), cast(real(y), to)


def _unary(name: str) -> Any:
    return lambda x, /: from_library(name, _float(x))


def _binary(name: str) -> Any:
    return lambda x, y, /: from_library(name, *_floats(x, y))


def _rounding(how: str) -> Any:
    def rounded(x: Any, /) -> Any:
        if kind(number(x)) in "bui":
            return cast(number(x), uint64 if kind(number(x)) == "u" else int64)
        return cast(primitive(how, _float(x)), int64)

    return rounded


acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
cos = _unary("cos")
cosh = _unary("cosh")
erf = _unary("erf")
erfc = _unary("erfc")
exp = _unary("exp")
exp2 = _unary("exp2")
expm1 = _unary("expm1")
log1p = _unary("log1p")
log2 = _unary("log2")
log10 = _unary("log10")
sin = _unary("sin")
sinh = _unary("sinh")
tan = _unary("tan")
tanh = _unary("tanh")
atan2 = _binary("atan2")
hypot = _binary("hypot")
nextafter = _binary("nextafter")
ceil = _rounding("ceil")
floor = _rounding("floor")
trunc = _rounding("trunc")


def log(x: Any, base: Any = None, /) -> Any:
    natural = _unary("log")(x)
    return natural if base is None else natural / log(base)


def sqrt(x: Any, /) -> Any:
    return floats.sqrt(_float(x))


def fabs(x: Any, /) -> Any:
    return floats.fabs(_float(x))


def degrees(x: Any, /) -> Any:
    return _float(x) * (180 / floats.PI)


def radians(x: Any, /) -> Any:
    return _float(x) * (floats.PI / 180)


def gamma(x: Any, /) -> Any:
    y = real(x)
    return like(_float(x), floats.divide(1.0, y) if y == 0 else lanczos.gamma(y))


def lgamma(x: Any, /) -> Any:
    y = real(x)
    return like(_float(x), floats.INF if y <= 0 and floats.is_whole(y) else lanczos.log_gamma(y))


def copysign(x: Any, y: Any, /) -> Any:
    return floats.copysign(*_floats(x, y))


def fmod(x: Any, y: Any, /) -> Any:
    return floats.fmod(*_floats(x, y))


def pow(x: Any, y: Any, /) -> Any:
    if kind(number(y)) == "f":
        return floats.power(*_floats(x, y))
    return power(cast(real(x), float64), number(y), float64, False)


def frexp(x: Any, /) -> tuple[Any, Any]:
    fraction, exponent = floats.frexp(_float(x))
    return fraction, cast(exponent, int32)


def ldexp(x: Any, i: Any, /) -> Any:
    return floats.ldexp(_float(x), cast(number(i), int32))


def gcd(x: Any, y: Any, /) -> Any:
    to = strong(x) if strong(x) is strong(y) else common_class(x, y)
    return integers.gcd(cast(x, to), cast(y, to))
