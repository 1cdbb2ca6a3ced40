"""Making generators. Each is a record of an engine and its words, whose methods are a module's."""

from typing import Any

from ...intrinsics import category, describe, record, static_error
from ...sampling import mersenne, pcg
from ...sampling.words import fresh_words, words_of
from ..creation import zeros
from ..dtypes import uint32, uint64
from ..joining import concatenate
from . import legacy, sequence

_GENERATOR, _STATE, _BITS = "numpy/random/generator", "numpy/random/legacy", "numpy/random/bits"


def _has(x: Any, members: str) -> bool:
    return category(x) == "other" and x.__members__ == members


def bit_generator(engine: Any, seed: Any) -> Any:
    source = seed if _has(seed, sequence.MEMBERS) else _seed_sequence(seed)
    if engine is pcg:
        words = pcg.from_seed(source.generate_state(4, uint64))
    else:
        words = mersenne.from_key(source.generate_state(mersenne.KEY))
    return record(__members__=_BITS, _engine=engine, _words=words, _sequence=source)


def _seed_sequence(entropy: Any = None, *, spawn_key: Any = ()) -> Any:
    words = fresh_words() if entropy is None else words_of(entropy)
    padded = concatenate((words, zeros(max(sequence.POOL - len(words), 0), uint32)))
    return sequence.of_words(
        concatenate((padded, words_of(spawn_key))) if len(spawn_key) else padded
    )


def _pcg64(seed: Any = None) -> Any:
    return bit_generator(pcg, seed)


def _mt19937(seed: Any = None) -> Any:
    return bit_generator(mersenne, seed)


def generator(bit_generator: Any) -> Any:
    if not _has(bit_generator, _BITS):
        static_error(f"expected a PCG64 or an MT19937, not {describe(bit_generator)}")
    return record(
        __members__=_GENERATOR,
        _engine=bit_generator._engine,
        _words=bit_generator._words,
        _era="current",
        _sequence=bit_generator._sequence,
    )


def default_rng(seed: Any = None) -> Any:
    if _has(seed, _GENERATOR):
        return seed
    return generator(seed if _has(seed, _BITS) else _pcg64(seed))


def state_of(words: Any) -> Any:
    return record(__members__=_STATE, _engine=mersenne, _words=words, _era="legacy")


def _random_state(seed: Any = None) -> Any:
    if _has(seed, _BITS):
        if seed._engine is not mersenne:
            static_error("the only bit generator that a RandomState supports is MT19937")
        return state_of(seed._words)
    state = state_of(mersenne.unseeded())
    legacy.seed(state, seed)
    return state


Generator = record(__call__=generator, holds=lambda x: _has(x, _GENERATOR))
RandomState = record(__call__=_random_state, holds=lambda x: _has(x, _STATE))
SeedSequence = record(__call__=_seed_sequence, holds=lambda x: _has(x, sequence.MEMBERS))
PCG64 = record(__call__=_pcg64, holds=lambda x: _has(x, _BITS) and x._engine is pcg)
MT19937 = record(__call__=_mt19937, holds=lambda x: _has(x, _BITS) and x._engine is mersenne)
