"""Integer algorithms. With Python ints they raise OverflowError beyond 64 bits."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import cast, is_constant, outlined, primitive

LEAST = -(1 << 63)
GREATEST = (1 << 63) - 1


def overflow() -> None:
    raise OverflowError("the result does not fit in a 64-bit int")


def absolute(n: int) -> int:
    if n == LEAST:
        overflow()
    return primitive("abs", n)


def bit_length(n: int) -> int:
    return 64 - primitive("clz", primitive("abs", n))


def shift_left(n: int, count: int) -> int:
    _check_count(count)
    shifted = primitive("shl", n, count)
    if primitive("shr", shifted, count) != n:
        overflow()
    return shifted


def shift_right(n: int, count: int) -> int:
    _check_count(count)
    return primitive("shr", n, count)


def _check_count(count: int) -> None:
    if count < 0:
        raise ValueError("negative shift count")


def times_power(result: Any, x: Any, n: Any, times: Callable[[Any, Any], Any]) -> Any:
    """`result * x ** n` by squaring, unrolled for a constant `n`. No square goes unused."""
    if is_constant(n):
        if n % 2 == 1:
            result = times(result, x)
        return result if n <= 1 else times_power(result, times(x, x), n // 2, times)
    while True:
        if n & 1:
            result = times(result, x)
        n //= 2
        if n == 0:
            return result
        x = times(x, x)


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        if base == 0:
            raise ZeroDivisionError("0.0 cannot be raised to a negative power")
        raise ValueError("an int to a negative power is a float: convert the base with float()")
    if is_constant(base) and base == 2:
        return shift_left(1, exponent)
    if is_constant(base) and base == -1:
        return 1 - 2 * (exponent & 1)
    return times_power(1, base, exponent, lambda x, y: x * y)


def gcd(a: Any, b: Any) -> Any:
    """For any one dtype. The least signed integer, which has no opposite, may come back."""
    while b != 0:
        a, b = b, primitive("mod", a, b)
    return primitive("abs", a)


@outlined
def modular_power(base: int, exponent: int, modulus: int) -> int:
    if modulus == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    size = absolute(modulus)
    base %= size
    if exponent < 0:
        base = _modular_inverse(base, size)
    result = times_power(
        1 % size, base, absolute(exponent), lambda x, y: _modular_product(x, y, size)
    )
    return result % modulus


def _modular_inverse(n: int, modulus: int) -> int:
    a, b, x, y = n, modulus, 1, 0
    while b != 0:
        a, b, x, y = b, a % b, y, x - a // b * y
    if a != 1:
        raise ValueError("base is not invertible for the given modulus")
    return x % modulus


def _modular_product(a: int, b: int, modulus: int) -> int:
    if modulus <= 1 << 48:
        return _short_modular_product(a, b, modulus)
    high = _short_modular_product(_short_modular_product(a, b >> 32, modulus), 1 << 32, modulus)
    total = high - (modulus - _short_modular_product(a, b & 0xFFFFFFFF, modulus))
    return total + modulus if total < 0 else total


def _short_modular_product(a: int, b: int, modulus: int) -> int:
    """For `b` up to 48 bits, floats find the quotient so nearly that the rest fits 64 bits."""
    ratio = primitive("div", cast(a, float) * cast(b, float), cast(modulus, float))
    multiple = primitive("mul", cast(ratio + 0.5, int), modulus)
    rest = primitive("sub", primitive("mul", a, b), multiple)
    return rest + modulus if rest < 0 else rest
