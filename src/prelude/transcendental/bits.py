"""The two float formats, and what can be done to a float through its bits."""

from typing import Any

from ..arithmetic.floats import is_single, like
from ..intrinsics import bitcast, dtype_of, primitive


def choose(x: Any, versions: tuple[Any, Any]) -> Any:
    """The first version if `x` has 32 bits, and the second if it has 64."""
    return versions[0] if is_single(x) else versions[1]


def fraction_width(x: Any) -> Any:
    return choose(x, (23, 52))


def bias(x: Any) -> Any:
    return choose(x, (127, 1023))


def integral_from(x: Any) -> Any:
    """2**23 or 2**52, the float whose last place is 1."""
    return choose(x, (8388608.0, 4503599627370496.0))


def to_bits(x: Any) -> Any:
    return bitcast(x, dtype_of(choose(x, ("u4", "u8"))).type)


def from_bits(bits: Any) -> Any:
    return bitcast(bits, dtype_of(choose(bits, ("f4", "f8"))).type)


def shift_left(bits: Any, count: int) -> Any:
    return primitive("shl", bits, like(bits, count))


def shift_right(bits: Any, count: int) -> Any:
    return primitive("shr", bits, like(bits, count))


def power_of_two(code: Any) -> Any:
    """The float whose biased exponent is in the low bits of `code`."""
    return from_bits(shift_left(code, fraction_width(code)))


def upper_half(x: Any) -> Any:
    """The leading 12 or 26 bits of `x`. The product of two such numbers is exact."""
    bits = to_bits(x)
    return from_bits(bits & shift_left(like(bits, -1), choose(x, (12, 27))))


def times_sign(x: Any, source: Any) -> Any:
    """`x`, negated if the sign bit of `source` is set."""
    return from_bits(to_bits(x) ^ (to_bits(source) & to_bits(like(x, -0.0))))
