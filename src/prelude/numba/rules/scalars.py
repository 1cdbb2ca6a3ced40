"""The operators on two numbers that are more than a machine operation."""

from typing import Any

from ...arithmetic import complexes, floats, integers
from ...arithmetic.floats import like
from ...intrinsics import cast, jitted, outlined, primitive, record
from ...numpy.dtypes import float32, float64, int32, int64, kind, strong, uint64

# Numba calls `pow` for a larger exponent.
_MOST_MULTIPLIED = 1 << 16

_sum = jitted(lambda x, y: x + y, record())


def common_class(x: Any, y: Any) -> Any:
    """That in which Numba adds two numbers."""
    return strong(_sum(cast(0, strong(x)), cast(0, strong(y))))


def complex_quotient(z: Any, w: Any) -> Any:
    """This raises under either error model."""
    return like(z, complexes.python_divide(z, w))


def power(x: Any, y: Any, common: Any, raises: bool) -> Any:
    if kind(common) == "c":
        z, w = cast(x, common), cast(y, common)
        return z * z if w == 2 else like(z, _complex_power(cast(z, complex), cast(w, complex)))
    if kind(y) == "f":
        return floats.power(cast(x, common), cast(y, common))
    if kind(x) == "f":
        return _whole_power(cast(x, strong(x)), y)
    if kind(x) == "b" and strong(y) is int32:  # Numba finds no loop nearer than this one.
        return _whole_power(cast(x, float32), y)
    return integer_power(cast(x, common), y, raises)


@outlined
def _complex_power(z: complex, w: complex) -> complex:
    if w == 0 or z == 0:
        is_defined = w.imag == 0 and w.real >= 0
        return complex(w == 0) if is_defined else complex(floats.NAN, floats.NAN)
    return complexes.from_polar(*complexes.power_in_polar(z, w))


def _multiplied(x: Any, n: Any) -> Any:
    """`x ** abs(n)`."""
    size = primitive("abs", cast(n, int64)) if kind(n) == "i" else n
    return integers.times_power(like(x, 1), x, cast(size, uint64), lambda a, b: a * b)


def _whole_power(x: Any, n: Any) -> Any:
    """This too raises under either error model."""
    if not -_MOST_MULTIPLIED <= n <= _MOST_MULTIPLIED:
        return like(x, floats.power(cast(x, float64), cast(n, float64)))
    result = _multiplied(x, n)
    if n >= 0:
        return result
    if result == 0:
        raise ZeroDivisionError("division by zero")
    return 1 / result


def integer_power(x: Any, n: Any, raises: bool) -> Any:
    """A negative exponent gives the whole part of the quotient."""
    if n >= 0 or x == 1 or x == -1:
        return _multiplied(x, n)
    if raises and x == 0:
        raise ZeroDivisionError("0 cannot be raised to a negative power")
    return like(x, integers.LEAST if x == 0 else 0)
