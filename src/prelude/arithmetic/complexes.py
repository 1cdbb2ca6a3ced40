"""Complex arithmetic. Python and NumPy divide and raise to powers in different ways."""

from typing import Any

from ..intrinsics import (
    cast,
    dtype_of,
    imag_part,
    is_constant,
    libm,
    make_complex,
    outlined,
    real_part,
)
from .floats import NAN, c_name, divide, fabs, is_finite, is_infinite, is_nan, like
from .integers import times_power

# Both multiply out whole exponents up to about this size.
_WHOLE_POWERS = 100


def parts(z: Any) -> tuple[Any, Any]:
    return real_part(z), imag_part(z)


def add(z: Any, w: Any) -> Any:
    return make_complex(real_part(z) + real_part(w), imag_part(z) + imag_part(w))


def subtract(z: Any, w: Any) -> Any:
    return make_complex(real_part(z) - real_part(w), imag_part(z) - imag_part(w))


def multiply(z: Any, w: Any) -> Any:
    (a, b), (c, d) = parts(z), parts(w)
    return make_complex(a * c - b * d, a * d + b * c)


def negative(z: Any) -> Any:
    return make_complex(-real_part(z), -imag_part(z))


def conjugate(z: Any) -> Any:
    return make_complex(real_part(z), -imag_part(z))


def is_zero(z: Any) -> Any:
    return (real_part(z) == 0) & (imag_part(z) == 0)


def has_nan(z: Any) -> Any:
    return is_nan(real_part(z)) | is_nan(imag_part(z))


def has_infinity(z: Any) -> Any:
    return is_infinite(real_part(z)) | is_infinite(imag_part(z))


def all_finite(z: Any) -> Any:
    return is_finite(real_part(z)) & is_finite(imag_part(z))


def modulus(z: Any) -> Any:
    x, y = parts(z)
    return libm(c_name("hypot", x), x, y)


def c_function(name: str, z: Any, *others: Any) -> Any:
    """A complex function of libm, at double precision."""
    return like(z, libm(name, cast(z, complex), *(cast(w, complex) for w in others)))


def _smith(z: Any, w: Any) -> tuple[Any, Any, Any]:
    """`z / w` as two numerators over a real denominator that does not overflow (Smith, 1962)."""
    (a, b), (c, d) = parts(z), parts(w)
    if fabs(c) >= fabs(d):
        ratio = divide(d, c)
        return a + b * ratio, b - a * ratio, c + d * ratio
    ratio = divide(c, d)
    return a * ratio + b, b * ratio - a, c * ratio + d


def _is_whole(w: Any, limit: int) -> Any:
    x, y = parts(w)
    return y == 0 and -limit <= x <= limit and x == cast(x, int)


def python_absolute(z: complex) -> float:
    size = modulus(z)
    if is_infinite(size) and all_finite(z):
        raise OverflowError("absolute value too large")
    return size


def python_divide(z: complex, w: complex) -> complex:
    if is_zero(w):
        raise ZeroDivisionError("complex division by zero")
    x, y, denominator = _smith(z, w)
    return make_complex(divide(x, denominator), divide(y, denominator))


def python_power(z: complex, w: complex) -> complex:
    if _is_whole(w, _WHOLE_POWERS):
        n = cast(real_part(w), int)
        result = times_power(1 + 0j, z, n if n > 0 else -n, multiply)
        if n < 0:
            if is_zero(result):
                _zero_to_negative_power()
            result = python_divide(1 + 0j, result)
    else:
        result = _polar_power(z, w)
    if has_infinity(result):
        raise OverflowError("complex exponentiation")
    return result


def _zero_to_negative_power() -> None:
    raise ZeroDivisionError("0.0 to a negative or complex power")


@outlined
def _polar_power(z: complex, w: complex) -> complex:
    c, d = parts(w)
    if is_zero(z):
        if d != 0 or c < 0:
            _zero_to_negative_power()
        return 0j
    length, phase = power_in_polar(z, w)
    if is_infinite(phase):  # CPython takes the cosine's domain error for its own
        _zero_to_negative_power()
    return from_polar(length, phase)


def power_in_polar(z: complex, w: complex) -> tuple[float, float]:
    """The length and the phase of `z ** w`, where `z` is not zero."""
    c, d = parts(w)
    size, angle = modulus(z), libm("atan2", imag_part(z), real_part(z))
    length, phase = libm("pow", size, c), angle * c
    if d != 0:
        length = divide(length, libm("exp", angle * d))
        phase += d * libm("log", size)
    return length, phase


def from_polar(length: float, phase: float) -> complex:
    return make_complex(length * libm("cos", phase), length * libm("sin", phase))


def numpy_divide(z: Any, w: Any) -> Any:
    x, y, denominator = _smith(z, w)
    if is_zero(w):
        x, y, denominator = real_part(z), imag_part(z), like(x, 0)
    scale = 1 / denominator
    return make_complex(x * scale, y * scale)


def numpy_reciprocal(z: Any) -> Any:
    x, y = parts(z)
    if fabs(y) <= fabs(x):
        ratio = y / x
        return make_complex(1 / (x + y * ratio), -ratio / (x + y * ratio))
    ratio = x / y
    return make_complex(ratio / (x * ratio + y), -1 / (x * ratio + y))


def numpy_power(z: Any, w: Any) -> Any:
    return _numpy_power(z, w) if is_constant(w) else _shared_numpy_power(z, w)


@outlined
def _shared_numpy_power(z: Any, w: Any) -> Any:
    return _numpy_power(z, w)


def _numpy_power(z: Any, w: Any) -> Any:
    one = like(z, 1)
    if is_zero(w):
        return one
    if is_zero(z):
        return like(z, 0) if real_part(w) > 0 else cast(make_complex(NAN, NAN), dtype_of(z))
    if not _is_whole(w, _WHOLE_POWERS - 1):
        return c_function("cpow", z, w)
    n = cast(real_part(w), int)
    if 1 <= n <= 3:
        return z if n == 1 else multiply(z, z if n == 2 else multiply(z, z))
    result = times_power(one, z, n if n > 0 else -n, multiply)
    return result if n > 0 else numpy_divide(one, result)
