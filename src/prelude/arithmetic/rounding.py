"""Python's `round` with a number of digits, which rounds the exact value half to even."""

from ..intrinsics import allocate, cast, is_constant, libm, load, outlined, primitive, store
from ..numpy.dtypes import uint8
from .floats import copysign, divide, exact_product, fabs, frexp, is_finite, is_infinite, ldexp
from .integers import bit_length, overflow

# The greatest power of ten that a float holds exactly.
_EXACT_DIGITS = 22
# A fixed-point number with room for 53 bits times 5 ** 323 or over it, a byte to a digit.
_FRACTION_BYTES = 104
_BYTES = 208


def power_of_ten(n: int) -> float:
    """By repeated multiplication, for `n >= 0`."""
    if is_constant(n) and n <= _EXACT_DIGITS:
        return cast(10**n, float)
    result = 1.0
    while n > 0 and is_finite(result):
        result *= 10.0
        n -= 1
    return result


def round_int(n: int, digits: int) -> int:
    if digits >= 0:
        return n
    if digits < -18:
        if digits == -19 and not -5 * 10**18 <= n <= 5 * 10**18:
            overflow()
        return 0
    unit = 10**-digits
    quotient, twice_rest = n // unit, 2 * (n % unit)
    return (quotient + (twice_rest + (quotient & 1) > unit)) * unit


def round_float(x: float, digits: int) -> float:
    if not -_EXACT_DIGITS <= digits <= _EXACT_DIGITS:
        return _round_far(x, digits)
    if digits < 0:
        return copysign(x - libm("remainder", x, power_of_ten(-digits)), x) if is_finite(x) else x
    scale = power_of_ten(digits)
    scaled, error = exact_product(x, scale)
    whole = primitive("rint", scaled)
    if fabs(scaled - whole) == 0.5 and error != 0:  # only the rounded product is a tie
        whole = copysign(scaled + copysign(0.5, error), x)
    return divide(whole, scale) if fabs(scaled) < 1 << 53 else x


@outlined
def _round_far(x: float, digits: int) -> float:
    """Scale by `10 ** digits` and back in long integer arithmetic."""
    if digits > 323 or x == 0 or not is_finite(x):
        return x
    if digits < -308:
        return copysign(0, x)
    fraction, exponent = frexp(fabs(x))
    bits, shift = _times_power_of_ten(cast(ldexp(fraction, 53), int), digits)
    shift += exponent - 53
    if bit_length(bits) + shift > 53:
        return x
    whole = _drop_bits(bits, -shift)
    if whole == 0:
        return copysign(0, x)
    bits, shift = _times_power_of_ten(whole, -digits)
    excess = primitive("max", bit_length(bits) - 53, -1074 - shift)
    result = ldexp(cast(_drop_bits(bits, excess), float), shift + excess)
    if is_infinite(result):
        raise OverflowError("rounded value too large to represent")
    return copysign(result, x)


def _drop_bits(n: int, count: int) -> int:
    """`n / 2 ** count`, rounded half to even."""
    halves = n >> (count - 1)
    beyond_half = halves << (count - 1) != n
    return (halves >> 1) + (halves & 1 & ((halves >> 1) | beyond_half))


@outlined
def _times_power_of_ten(n: int, power: int) -> tuple[int, int]:
    """`n * 10 ** power` as `bits * 2 ** shift`, with 56 bits or more, odd if any were lost."""
    number = allocate((_BYTES,), uint8, True)
    for k in range(7):
        store(number, (_FRACTION_BYTES + k,), cast(n >> 8 * k, uint8))
    lost, left = 0, primitive("abs", power)
    while left > 0:
        factor, carry = 5 ** primitive("min", left, 20), 0
        left -= 20
        for k in range(_BYTES):
            if power > 0:
                carry += cast(load(number, (k,)), int) * factor
                store(number, (k,), cast(carry, uint8))
                carry >>= 8
            else:
                carry = carry * 256 + cast(load(number, (_BYTES - 1 - k,)), int)
                store(number, (_BYTES - 1 - k,), cast(carry // factor, uint8))
                carry %= factor
        lost |= carry
    bits, last = 0, 0
    for k in range(_BYTES - 1, -1, -1):
        byte = cast(load(number, (k,)), int)
        if bits < 1 << 55:
            bits, last = bits * 256 + byte, k
        else:
            lost |= byte
    return bits | (lost != 0), 8 * (last - _FRACTION_BYTES) + power
