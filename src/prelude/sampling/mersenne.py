"""MT19937, the Mersenne Twister of Matsumoto and Nishimura.

Its words are the key, the tempered key, and a few cells. A whole key is made and tempered at once,
in loops that vectorise, so a draw is one load. Words that are all zero seed themselves when drawn on.
"""

from typing import Any

from ..intrinsics import allocate, bitcast, cast, outlined, primitive, shape_of
from ..numpy.dtypes import float64, uint32, uint64
from .words import fresh_words, get, joined, put

KEY = 624
_LAG = 397
# How many tempered words are unused; whether there is a key; a normal deviate that is left over.
_LEFT, _IS_SEEDED, _HAS_SPARE, _SPARE = 2 * KEY, 2 * KEY + 1, 2 * KEY + 2, 2 * KEY + 3
LENGTH = 2 * KEY + 5
# The length and dtype of what `from_seed` takes.
SEED = (KEY, uint32)


def unseeded() -> Any:
    return allocate((LENGTH,), uint32, True)


def forget(words: Any) -> None:
    """The next draw takes a seed from the operating system."""
    for cell in (_LEFT, _IS_SEEDED, _HAS_SPARE):
        put(words, cell, 0)


def _spread(word: Any, factor: int) -> Any:
    return (word ^ word >> 30) * factor


@outlined
def seed_with_number(words: Any, number: Any) -> None:
    for k in range(KEY):
        put(words, k, number)
        number = _spread(number, 1812433253) + cast(k + 1, uint32)
    forget(words)
    put(words, _IS_SEEDED, 1)


@outlined
def seed_with_words(words: Any, seed: Any) -> None:
    """`seed` is not empty."""
    seed_with_number(words, cast(19650218, uint32))
    (length,) = shape_of(seed)
    stirs, place = primitive("max", KEY, length), 1
    for k in range(stirs + KEY - 1):
        word, before = get(words, place), get(words, place - 1)
        if k < stirs:
            j = primitive("mod", k, length)
            word = (word ^ _spread(before, 1664525)) + get(seed, j) + cast(j, uint32)
        else:
            word = (word ^ _spread(before, 1566083941)) - cast(place, uint32)
        put(words, place, word)
        place += 1
        if place == KEY:
            put(words, 0, word)
            place = 1
    put(words, 0, 0x80000000)


def from_seed(key: Any) -> Any:
    """As NumPy's `MT19937` has it, the last word of the key is the first draw."""
    words = unseeded()
    words[:KEY] = key
    put(words, 0, 0x80000000)
    put(words, 2 * KEY - 1, _tempered(get(words, KEY - 1)))
    put(words, _LEFT, 1)
    put(words, _IS_SEEDED, 1)
    return words


def _tempered(word: Any) -> Any:
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


def _twist(words: Any, k: int, following: int, far: int) -> None:
    mixed = get(words, k) & 0x80000000 | get(words, following) & 0x7FFFFFFF
    word = get(words, far) ^ mixed >> 1 ^ -(mixed & 1) & 0x9908B0DF
    put(words, k, word)
    put(words, KEY + k, _tempered(word))


@outlined
def _refill(words: Any) -> None:
    if not get(words, _IS_SEEDED):
        seed_with_words(words, fresh_words())
    for k in range(KEY - _LAG):
        _twist(words, k, k + 1, k + _LAG)
    for k in range(KEY - _LAG, KEY - 1):
        _twist(words, k, k + 1, k + _LAG - KEY)
    _twist(words, KEY - 1, 0, _LAG - 1)


def next32(words: Any) -> Any:
    left = cast(get(words, _LEFT), int)
    if left == 0:
        _refill(words)
        left = KEY
    put(words, _LEFT, left - 1)
    return get(words, 2 * KEY - left)


def next64(words: Any) -> Any:
    return joined(next32(words), next32(words))


def next_double(words: Any) -> Any:
    high, low = cast(next32(words) >> 5, int), cast(next32(words) >> 6, int)
    return cast(high << 26 | low, float64) * 2.0**-53


def has_spare(words: Any) -> Any:
    return get(words, _HAS_SPARE) != 0


def take_spare(words: Any) -> Any:
    put(words, _HAS_SPARE, 0)
    return bitcast(joined(get(words, _SPARE), get(words, _SPARE + 1)), float64)


def keep_spare(words: Any, value: Any) -> None:
    put(words, _HAS_SPARE, 1)
    put(words, _SPARE, bitcast(value, uint64) >> 32)
    put(words, _SPARE + 1, bitcast(value, uint64))
