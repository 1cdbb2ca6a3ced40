"""Operators on Python's own floats and on int constants beyond 64 bits, with their errors."""

from typing import Any

from ..intrinsics import cast, category, describe, is_constant, static_error
from . import floats, integers


def float_quotient(x: float, y: float) -> float:
    if y == 0:
        raise ZeroDivisionError("float floor division by zero")
    return floats.floor_divmod(x, y)[0]


def float_remainder(x: float, y: float) -> float:
    if y == 0:
        raise ZeroDivisionError("float modulo by zero")
    return floats.floor_divmod(x, y)[1]


def float_power(x: float, y: float) -> float:
    result = floats.power(x, y)
    if not floats.is_finite(result) and floats.is_finite(x) and floats.is_finite(y):
        if x == 0:
            raise ZeroDivisionError("0.0 cannot be raised to a negative power")
        if floats.is_nan(result):
            raise ValueError("a negative number to a fractional power is complex: use complex(x)")
        raise OverflowError("Numerical result out of range")
    return result


def int_power(base: int, exponent: int) -> Any:
    # As in `2 ** -k` for a loop's counter, which is a float for every `k` but 0.
    is_inverse = exponent < 0 if is_constant(exponent) else exponent <= 0
    if is_constant(is_inverse) and is_inverse:
        return float_power(cast(base, float), cast(exponent, float))
    return integers.power(base, exponent)


def inverse_power(base: int, exponent: int) -> float:
    """`base ** -n` as it is written, which is usually a float."""
    if exponent > 0:
        return cast(integers.power(base, exponent), float)
    return float_power(cast(base, float), cast(exponent, float))


def with_wide(symbol: str, a: Any, b: Any) -> Any:
    """The few operations between an int and a wider constant whose results can fit 64 bits."""
    n, wide = (b, a) if category(a) == "wide" else (a, b)
    if symbol == "&" and wide > 0:
        if n < 0:
            integers.overflow()
        return n & (wide & integers.GREATEST)
    if symbol == "%" and category(b) == "wide" and wide > 0:
        if n < 0 and wide != 1 << 63:
            integers.overflow()
        return n & integers.GREATEST
    if symbol == "/" and category(b) == "wide" and wide & (wide - 1) == 0 and wide < 1 << 960:
        return cast(n, float) / cast(wide, float)
    static_error(
        f"`{symbol}` between {describe(n)} and a constant beyond 64 bits",
        "a Python int has 64 bits here: np.uint64 wraps around, and a float has the range",
    )
