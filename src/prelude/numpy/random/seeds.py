"""`SeedSequence`, which hashes some entropy into as many words as are wanted, and what it seeds."""

from typing import Any

from ...containers.lists import list_of
from ...intrinsics import allocate, cast, class_of, immutable, outlined, static_error
from ...sampling import mersenne, pcg
from ...sampling.words import fresh_words, get, joined, put, words_of
from ..creation import empty, zeros
from ..dtypes import int64, strong, uint32, uint64
from ..joining import concatenate
from ..shapes import integer

_POOL = 4


class SeedSequence:
    _entropy: Any
    _spawned: Any

    def __new__(cls, entropy: Any = None, *, spawn_key: Any = ()) -> Any:
        words = fresh_words() if entropy is None else words_of(entropy)
        words = concatenate((words, zeros(max(_POOL - len(words), 0), uint32)))
        if len(spawn_key) > 0:
            words = concatenate((words, words_of(spawn_key)))
        return immutable(cls, ("_entropy", "_spawned"), (words, zeros(1, int64)))

    def generate_state(self, n_words: int, dtype: Any = uint32) -> Any:
        if strong(dtype) not in (uint32, uint64):
            static_error("`dtype` must be uint32 or uint64")
        pool, key, state = _pool(self._entropy), cast(0x8B51F9DD, uint32), empty(n_words, dtype)
        for k in range(len(state)):
            word, key = _hashed(get(pool, k * (state.itemsize // 4) % _POOL), key, 0x58F38DED)
            if strong(dtype) is uint64:
                high, key = _hashed(get(pool, (2 * k + 1) % _POOL), key, 0x58F38DED)
                word = joined(high, word)
            state[k] = word
        return state

    def spawn(self, n_children: int) -> list["SeedSequence"]:
        first, count = int(get(self._spawned, 0)), integer(n_children)
        if count < 0:
            raise OverflowError("can't convert negative value to uint32_t")
        put(self._spawned, 0, first + count)
        return list_of(count, lambda k: SeedSequence(self._entropy, spawn_key=(first + k,)))


def _hashed(word: Any, key: Any, factor: int) -> tuple[Any, Any]:
    """Also gives the key for the next word."""
    word = (word ^ key) * (key * factor)
    return word ^ word >> 16, key * factor


@outlined
def _pool(entropy: Any) -> Any:
    pool, key = allocate((_POOL,), uint32, False), cast(0x43B0D7E5, uint32)
    for k in range(_POOL):
        pool[k], key = _hashed(entropy[k], key, 0x931E8875)
    for source in range(len(entropy)):
        for k in range(_POOL):
            if k != source:
                word = pool[source] if source < _POOL else entropy[source]
                word, key = _hashed(word, key, 0x931E8875)
                mixed = pool[k] * 0xCA01F9DD - word * 0x4973F715
                pool[k] = mixed ^ mixed >> 16
    return pool


class BitGenerator:
    _engine: Any
    _words: Any
    _sequence: SeedSequence

    def __new__(cls, seed: Any = None) -> Any:
        sequence = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
        words = cls._engine.from_seed(sequence.generate_state(*cls._engine.SEED))
        return immutable(cls, ("_words", "_sequence"), (words, sequence))

    def random_raw(self, size: Any) -> Any:
        step = pcg.next64 if self._engine is pcg else mersenne.next32
        result = empty(size, uint64)
        for k in range(result.size):
            result.flat[k] = cast(step(self._words), uint64)
        return result

    def spawn(self, n_children: int) -> list[Any]:
        children = self._sequence.spawn(n_children)
        return list_of(len(children), lambda k: class_of(self)(children[k]))


class PCG64(BitGenerator):
    _engine = pcg


class MT19937(BitGenerator):
    _engine = mersenne
