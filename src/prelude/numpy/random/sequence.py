"""The methods of `SeedSequence`, which hashes some words of entropy into as many as are wanted."""

from typing import Any

from ...intrinsics import allocate, cast, outlined, record, static_error
from ...sampling.words import get, joined, put, words_of
from ..creation import empty, zeros
from ..dtypes import int64, strong, uint32, uint64
from ..joining import concatenate
from ..shapes import integer

__all__ = ["generate_state", "spawn"]

MEMBERS = "numpy/random/sequence"
POOL = 4


def of_words(entropy: Any) -> Any:
    return record(__members__=MEMBERS, _entropy=entropy, _spawned=zeros(1, int64))


def _hashed(word: Any, key: Any, factor: int) -> tuple[Any, Any]:
    """Also gives the key for the next word."""
    word = (word ^ key) * (key * factor)
    return word ^ word >> 16, key * factor


@outlined
def _pool(entropy: Any) -> Any:
    pool, key = allocate((POOL,), uint32, False), cast(0x43B0D7E5, uint32)
    for k in range(POOL):
        pool[k], key = _hashed(entropy[k], key, 0x931E8875)
    for source in range(len(entropy)):
        for k in range(POOL):
            if k != source:
                word = pool[source] if source < POOL else entropy[source]
                word, key = _hashed(word, key, 0x931E8875)
                mixed = pool[k] * 0xCA01F9DD - word * 0x4973F715
                pool[k] = mixed ^ mixed >> 16
    return pool


def generate_state(self: Any, n_words: int, dtype: Any = uint32) -> Any:
    if strong(dtype) not in (uint32, uint64):
        static_error("`dtype` must be uint32 or uint64")
    pool, key, state = _pool(self._entropy), cast(0x8B51F9DD, uint32), empty(n_words, dtype)
    for k in range(len(state)):
        word, key = _hashed(get(pool, k * (state.itemsize // 4) % POOL), key, 0x58F38DED)
        if strong(dtype) is uint64:
            high, key = _hashed(get(pool, (2 * k + 1) % POOL), key, 0x58F38DED)
            word = joined(high, word)
        state[k] = word
    return state


def spawn(self: Any, n_children: int) -> Any:
    first, count = int(get(self._spawned, 0)), integer(n_children)
    if count < 0:
        raise OverflowError("can't convert negative value to uint32_t")
    put(self._spawned, 0, first + count)
    return [of_words(concatenate((self._entropy, words_of(first + k)))) for k in range(count)]
