"""What a GPU runs in place of the C library. Operands and results are NumPy scalars."""

from typing import Any

from .. import transcendental
from ..arithmetic.floats import INF, NAN, c_name, copysign, fabs, is_finite, like
from ..intrinsics import cast, static_error
from ..numpy.dtypes import uint64
from ..transcendental.bits import bias, fraction_width, from_bits, shift_left, to_bits
from . import huge_angles


def _fmod(x: Any, y: Any) -> Any:
    """Long division, in which each step is exact."""
    rest, step = fabs(x), fabs(y)
    if not (is_finite(x) and step > 0):
        return like(x, NAN)
    part = step
    while part + part <= rest:
        part += part
    while rest >= step:
        if rest >= part:
            rest -= part
        part *= 0.5
    return copysign(rest, x)


def _remainder(x: Any, y: Any) -> Any:
    step = fabs(y)
    rest = fabs(_fmod(x, step + step))
    if rest + rest > step:
        rest -= step
        if rest + rest >= step:
            rest -= step
    return rest * copysign(like(x, 1), x)


def _power_of_two(x: Any, exponent: int) -> Any:
    code = like(to_bits(x), exponent + bias(x))
    return from_bits(shift_left(code, fraction_width(x)))


def _scalbln(x: Any, exponent: Any) -> Any:
    """A step down stops short of the subnormal numbers, so that only the last one rounds."""
    most = bias(x)
    n, down = max(-3 * most, min(cast(exponent, int), 3 * most)), 2 - most + fraction_width(x)
    while n > most:
        x, n = x * _power_of_two(x, most), n - most
    while n < 1 - most:
        x, n = x * _power_of_two(x, down), n - down
    return x * _power_of_two(x, n)


def _logb(x: Any) -> Any:
    if x == 0 or not is_finite(x):
        return like(x, -INF) if x == 0 else fabs(x)
    lift = 64 if fabs(x) < 1 else 0
    code = cast(to_bits(fabs(x) * _power_of_two(x, lift)), int) >> fraction_width(x)
    return like(x, code - bias(x) - lift)


def _nextafter(x: Any, y: Any) -> Any:
    if not (x < y or x > y):
        return y if x == y else x + y
    if x == 0:
        return copysign(from_bits(to_bits(fabs(x)) + 1), y)
    return from_bits(to_bits(x) + 1 if (x < y) == (x > 0) else to_bits(x) - 1)


def _cexp(x: Any, y: Any) -> tuple[Any, Any]:
    if y == 0:
        return transcendental.exp(x), y
    if fabs(x) == INF and not is_finite(y):
        return (x, y - y) if x > 0 else (like(x, 0), copysign(like(x, 0), y))
    # The modulus may overflow where neither part does.
    size = transcendental.exp(x / 2 if x > 700 else x)
    more = size if x > 700 else like(x, 1)
    return transcendental.cos(y) * size * more, transcendental.sin(y) * size * more


def _ratio(a: Any, b: Any) -> Any:
    """Long division to 63 bits, of which the last stands for any remainder."""
    if a == 0 or b == 0:
        return a / b
    rest, divisor, scale = cast(abs(a), uint64), cast(abs(b), uint64), 1.0
    quotient, rest = rest // divisor, rest % divisor
    while quotient < 1 << 62:
        quotient, rest, scale = quotient + quotient, rest + rest, scale / 2
        if rest >= divisor:
            quotient, rest = quotient + 1, rest - divisor
    size = (quotient | cast(rest != 0, uint64)) * scale
    return size if (a < 0) == (b < 0) else -size


FUNCTIONS = (
    ("acos", transcendental.arccos),
    ("acosh", transcendental.arccosh),
    ("asin", transcendental.arcsin),
    ("asinh", transcendental.arcsinh),
    ("atan", transcendental.arctan),
    ("atan2", transcendental.arctan2),
    ("atanh", transcendental.arctanh),
    ("cbrt", transcendental.cbrt),
    ("cexp", _cexp),
    ("cos", transcendental.cos),
    ("cosh", transcendental.cosh),
    ("erf", transcendental.erf),
    ("erfc", transcendental.erfc),
    ("exp", transcendental.exp),
    ("exp2", transcendental.exp2),
    ("expm1", transcendental.expm1),
    ("fmod", _fmod),
    ("hypot", transcendental.hypot),
    ("log", transcendental.log),
    ("log10", transcendental.log10),
    ("log1p", transcendental.log1p),
    ("log2", transcendental.log2),
    ("logb", _logb),
    ("nextafter", _nextafter),
    ("pow", transcendental.power),
    ("remainder", _remainder),
    ("scalbln", _scalbln),
    ("sin", transcendental.sin),
    ("sinh", transcendental.sinh),
    ("tan", transcendental.tan),
    ("tanh", transcendental.tanh),
)

# What those above leave to the C library.
RARE_CASES = (("cos", huge_angles.cos), ("sin", huge_angles.sin), ("tan", huge_angles.tan))


def _named(name: str, x: Any, functions: tuple[tuple[str, Any], ...]) -> Any:
    if name == "pycc_ratio":
        return _ratio
    for stem, function in functions:
        if c_name(stem, x) == name:
            return function
    static_error(f"this needs the function `{name}` of the CPU's libraries, which a GPU lacks")


def call(name: str, *operands: Any) -> Any:
    return _named(name, operands[0], FUNCTIONS)(*operands)


def call_where(name: str, rare: Any, usual: Any, *operands: Any) -> Any:
    return _named(name, operands[0], RARE_CASES + FUNCTIONS)(*operands) if rare else usual
