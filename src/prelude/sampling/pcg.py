"""O'Neill's PCG64: a 128-bit congruential generator, whose halves are folded and rotated."""

from typing import Any

from ..intrinsics import allocate, cast, primitive
from ..numpy.dtypes import float64, uint32, uint64
from .words import get, put

# Numbers of 128 bits take two words, the high one first. A half that is left over has a 1 above it.
_STATE, _INCREMENT, _HALF = 0, 2, 4
_FACTOR_HIGH, _FACTOR_LOW = 2549297995355413924, 4865540595714422341
# The length and dtype of what `from_seed` takes.
SEED = (4, uint64)


def from_seed(seed: Any) -> Any:
    """Of its four words, two make the state and two choose the sequence."""
    words = allocate((5,), uint64, True)
    put(words, _INCREMENT, get(seed, 2) << 1 | get(seed, 3) >> 63)
    put(words, _INCREMENT + 1, get(seed, 3) << 1 | 1)
    _increment(words, get(seed, 0), get(seed, 1))
    next64(words)
    return words


def _increment(words: Any, high: Any, low: Any) -> tuple[Any, Any]:
    """Sets the state to this number plus the increment."""
    total = low + get(words, _INCREMENT + 1)
    high = high + get(words, _INCREMENT) + cast(total < low, uint64)
    put(words, _STATE, high)
    put(words, _STATE + 1, total)
    return high, total


def next64(words: Any) -> Any:
    high, low = get(words, _STATE), get(words, _STATE + 1)
    carried = primitive("mul_high", low, cast(_FACTOR_LOW, uint64)) + low * _FACTOR_HIGH
    high, low = _increment(words, high * _FACTOR_LOW + carried, low * _FACTOR_LOW)
    folded, turn = high ^ low, high >> 58
    return folded >> turn | folded << (-turn & 63)


def next32(words: Any) -> Any:
    half = get(words, _HALF)
    if half:
        put(words, _HALF, 0)
        return cast(half, uint32)
    both = next64(words)
    put(words, _HALF, both >> 32 | 1 << 32)
    return cast(both, uint32)


def next_double(words: Any) -> Any:
    return cast(cast(next64(words) >> 11, int), float64) * 2.0**-53
