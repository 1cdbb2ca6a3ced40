"""What the arithmetic ufuncs do to NumPy scalars of one dtype."""

from typing import Any

from ... import transcendental
from ...arithmetic import complexes, floats, integers
from ...arithmetic.complexes import has_nan, parts
from ...arithmetic.floats import INF, NAN, fabs, is_infinite, is_nan, like
from ...conversion import unchecked
from ...intrinsics import cast, is_constant, libm, make_complex, primitive, type_of
from ..dtypes import bool_, float64, int32, kind, uint8


def add(x: Any, y: Any) -> Any:
    if kind(x) == "c":
        return complexes.add(x, y)
    return x | y if kind(x) == "b" else primitive("add", x, y)


def subtract(x: Any, y: Any) -> Any:
    return complexes.subtract(x, y) if kind(x) == "c" else primitive("sub", x, y)


def multiply(x: Any, y: Any) -> Any:
    if kind(x) != "c":
        return x & y if kind(x) == "b" else primitive("mul", x, y)
    # NumPy's complex loop fuses these same products where the CPU can.
    (a, b), (c, d) = parts(x), parts(y)
    return make_complex(primitive("mul_add", a, c, -(b * d)), primitive("mul_add", a, d, b * c))


def scalar_multiply(x: Any, y: Any) -> Any:
    return complexes.multiply(x, y) if kind(x) == "c" else multiply(x, y)


def divide(x: Any, y: Any) -> Any:
    return complexes.numpy_divide(x, y) if kind(x) == "c" else primitive("div", x, y)


def floor_divide(x: Any, y: Any) -> Any:
    return floats.floor_divmod(x, y)[0] if kind(x) == "f" else primitive("floordiv", x, y)


def remainder(x: Any, y: Any) -> Any:
    return floats.floor_divmod(x, y)[1] if kind(x) == "f" else primitive("mod", x, y)


def divmod(x: Any, y: Any) -> tuple[Any, Any]:
    return floats.floor_divmod(x, y) if kind(x) == "f" else (floor_divide(x, y), remainder(x, y))


def fmod(x: Any, y: Any) -> Any:
    if kind(x) == "f":
        return floats.fmod(x, y)
    rest = primitive("mod", x, y)
    return rest - y if (rest != 0) & ((x < 0) != (y < 0)) else rest


def negative(x: Any) -> Any:
    return complexes.negative(x) if kind(x) == "c" else primitive("neg", x)


def conjugate(x: Any) -> Any:
    return complexes.conjugate(x) if kind(x) == "c" else x


def absolute(x: Any) -> Any:
    if kind(x) != "c":
        return x if kind(x) in "bu" else primitive("abs", x)
    a, b = (fabs(part) for part in parts(x))
    large, small = (a, b) if a > b else (b, a)
    ratio = small if large == 0 else small / large
    size = large * floats.sqrt(primitive("mul_add", ratio, ratio, like(a, 1)))
    return like(a, INF) if (a == INF) | (b == INF) else size


def scalar_absolute(x: Any) -> Any:
    return complexes.modulus(x) if kind(x) == "c" else absolute(x)


def sign(x: Any) -> Any:
    if kind(x) != "c":
        return x if is_nan(x) else like(x, x > 0) - like(x, x < 0)
    (a, b), size = parts(x), complexes.modulus(x)
    if is_infinite(a) & is_infinite(b):
        return make_complex(like(a, NAN), like(a, NAN))
    if is_infinite(a):
        return make_complex(sign(a), like(a, 0))
    if is_infinite(b):
        return make_complex(like(a, 0), sign(b))
    return like(x, 0) if size == 0 else make_complex(a / size, b / size)


def reciprocal(x: Any) -> Any:
    return complexes.numpy_reciprocal(x) if kind(x) == "c" else unchecked(1.0 / x, type_of(x))


def power(x: Any, y: Any) -> Any:
    if kind(x) in "fc":
        return transcendental.power(x, y) if kind(x) == "f" else complexes.numpy_power(x, y)
    if y < 0:
        raise ValueError("Integers to negative integer powers are not allowed.")
    return integers.times_power(like(x, 1), x, y, multiply)


def uniform_power(x: Any, y: Any) -> Any:
    """With one exponent for every element, NumPy has exact forms for 2, 0.5 and -1."""
    if kind(x) != "f":
        return power(x, y)
    if y == 2:
        return x * x
    if y == 0.5:
        return floats.sqrt(x)
    if y == -1:
        return 1 / x
    if is_constant(y) and (y == 3 or y == 4):  # two roundings stay within 2 ULP
        return x * x * (x if y == 3 else x * x)
    return floats.whole_power(x, cast(y, int)) if floats.is_small_whole_constant(y) else power(x, y)


def scalar_power(x: Any, y: Any) -> Any:
    return floats.power(x, y) if kind(x) == "f" else power(x, y)


def float_power(x: Any, y: Any) -> Any:
    if kind(x) == "f" and floats.is_small_whole_constant(y):
        return floats.whole_power(x, cast(y, int))
    return power(x, y)


def lcm(x: Any, y: Any) -> Any:
    return absolute(floor_divide(x, integers.gcd(x, y))) * absolute(y)


def invert(x: Any) -> Any:
    return x ^ like(x, -1)


def bitwise_count(x: Any) -> Any:
    return cast(primitive("popcount", absolute(x)), uint8)


# Order. Complex numbers are ordered by their real parts first.


def equal(x: Any, y: Any) -> Any:
    if kind(x) != "c":
        return x == y
    (a, b), (c, d) = parts(x), parts(y)
    return (a == c) & (b == d)


def not_equal(x: Any, y: Any) -> Any:
    return invert(equal(x, y)) if kind(x) == "c" else x != y


def less(x: Any, y: Any) -> Any:
    if kind(x) != "c":
        return x < y
    (a, b), (c, d) = parts(x), parts(y)
    return ((a < c) & invert(is_nan(b) | is_nan(d))) | ((a == c) & (b < d))


def less_equal(x: Any, y: Any) -> Any:
    return less(x, y) | equal(x, y) if kind(x) == "c" else x <= y


def _exceeds(x: Any, y: Any) -> Any:
    """Between zeros of either sign, NumPy takes the second if real and the first if complex."""
    return less_equal(y, x) if kind(x) == "c" else x > y


def maximum(x: Any, y: Any) -> Any:
    if kind(x) in "ui":
        return primitive("max", x, y)
    return x if isnan(x) | _exceeds(x, y) else y


def minimum(x: Any, y: Any) -> Any:
    if kind(x) in "ui":
        return primitive("min", x, y)
    return x if isnan(x) | _exceeds(y, x) else y


def fmax(x: Any, y: Any) -> Any:
    return x if isnan(y) | _exceeds(x, y) else y


def fmin(x: Any, y: Any) -> Any:
    return x if isnan(y) | _exceeds(y, x) else y


def clip(x: Any, low: Any, high: Any) -> Any:
    return minimum(maximum(x, low), high)


def uniform_clip(x: Any, low: Any, high: Any) -> Any:
    """With scalar bounds, NumPy keeps the sign of a zero that equals one."""
    if kind(x) != "f":
        return clip(x, low, high)
    x = low if (x < low) | is_nan(low) else x
    return high if (x > high) | is_nan(high) else x


# The parts of floats.


def isnan(x: Any) -> Any:
    return has_nan(x) if kind(x) == "c" else cast(kind(x) == "f" and is_nan(x), bool_)


def isinf(x: Any) -> Any:
    if kind(x) == "c":
        return complexes.has_infinity(x)
    return cast(kind(x) == "f" and is_infinite(x), bool_)


def isfinite(x: Any) -> Any:
    if kind(x) == "c":
        return complexes.all_finite(x)
    return cast(kind(x) != "f" or floats.is_finite(x), bool_)


def rounded(how: str, x: Any) -> Any:
    if kind(x) == "c":
        return make_complex(*(primitive(how, part) for part in parts(x)))
    return primitive(how, x) if kind(x) == "f" else x


def frexp(x: Any) -> tuple[Any, Any]:
    fraction, exponent = floats.frexp(x)
    return fraction, cast(exponent, int32)


def nextafter(x: Any, y: Any) -> Any:
    return libm(floats.c_name("nextafter", x), x, y)


def spacing(x: Any) -> Any:
    return nextafter(x, like(x, -INF) if x < 0 else like(x, INF)) - x


def heaviside(x: Any, at_zero: Any) -> Any:
    return at_zero if x == 0 else x if is_nan(x) else like(x, x > 0)


def radians(x: Any) -> Any:
    return x * (like(x, floats.PI) / 180)


def degrees(x: Any) -> Any:
    return x * (180 / like(x, floats.PI))


def round_to(x: Any, scale: float, is_fraction: Any) -> Any:
    """`np.round` scales, rounds and scales back in the precision of `x`."""
    if kind(x) == "c":
        return make_complex(*(round_to(part, scale, is_fraction) for part in parts(x)))
    if kind(x) != "f":
        scaled = round_to(cast(x, float64), scale, False)
        return x if is_fraction else unchecked(scaled, type_of(x))
    if is_fraction:
        return primitive("rint", x * scale) / scale
    return primitive("rint", x / scale) * scale
