"""sin, cos and tan of angles that are too large to subtract multiples of pi/2 from in floats.

An angle is m 2**e for an integer m. The bits of 1/(2 pi) before the e-th add only whole turns, so
m times the next 192 bits gives the fraction of a turn (Payne and Hanek's method).
"""

from typing import Any

from ..arithmetic.floats import fabs, is_finite, like
from ..intrinsics import array_of, cast, load, primitive, static_range
from ..numpy.dtypes import int64, uint64
from ..transcendental.bits import bias, choose, fraction_width, times_sign, to_bits
from ..transcendental.coefficients import HALF_PI
from ..transcendental.operations import mul_add
from ..transcendental.trigonometric import shifted_sine

# 1/(2 pi), with the point after the first word.
TURNS = (
    0x0000000000000000, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410,
    0x7F9458EAF7AEF158, 0x6DC91B8E909374B8, 0x01924BBA82746487, 0x3F877AC72C4A69CF,
    0xBA208D7D4BAED121, 0x3A671C09AD17DF90, 0x4E64758E60D4CE7D, 0x272117E2EF7E4A0E,
    0xC7FE25FFF7816603, 0xFBCBC462D6829B47, 0xDB4D9FB3C9F2C26D, 0xD3D18FD9A797FA8B,
    0x5D49EEB1FAF97C5E, 0xCF41CE7DE294A4BA, 0x9AFED7EC47E35742, 0x1580CC11BF1EDAEA,
)  # fmt: skip


def _window(position: int) -> Any:
    """64 bits of `TURNS`."""
    table = array_of(tuple(cast(it, uint64) for it in TURNS), (20,), uint64)
    word, shift = position >> 6, cast(position & 63, uint64)
    return load(table, (word,)) << shift | load(table, (word + 1,)) >> (64 - shift)


def _reduced(size: Any) -> tuple[Any, Any]:
    """The nearest number of quarter turns modulo 4, and the angle that is left."""
    bits, width = cast(to_bits(size), uint64), fraction_width(size)
    m = bits & ((1 << width) - 1) | 1 << width
    start = cast(bits >> width, int) - bias(size) - width + 64
    first, second, third = tuple(_window(start + 64 * k) for k in static_range(3))
    low = m * second + primitive("mul_high", m, third)
    high = m * first + primitive("mul_high", m, second) + cast(low < m * second, uint64)
    quarters = (high + (1 << 61)) >> 62
    high, low = high << 2 | low >> 62, low << 2
    is_negative = cast(high, int64) < 0
    if is_negative:
        high, low = ~high, ~low
    head = like(size, high)
    tail = like(size, cast(high - cast(head, uint64), int64)) + like(size, low) * 2.0**-64
    large, small, _ = choose(size, HALF_PI)
    angle = mul_add(head, large, mul_add(head, small, tail * large)) * 2.0**-64
    return cast(quarters, int), -angle if is_negative else angle


def _sine(x: Any, more_quarters: int) -> Any:
    """`sin(abs(x) + more_quarters * pi/2)`."""
    if not is_finite(x):
        return x - x
    quarters, angle = _reduced(fabs(x))
    return shifted_sine(angle, like(to_bits(x), quarters + more_quarters))


def sin(x: Any) -> Any:
    return times_sign(_sine(x, 0), x)


def cos(x: Any) -> Any:
    return _sine(x, 1)


def tan(x: Any) -> Any:
    return sin(x) / cos(x)
