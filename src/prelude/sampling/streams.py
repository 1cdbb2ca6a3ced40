"""Streams, and the uniform numbers that all samplers start from."""

from typing import Any

from ..intrinsics import cast, immutable, primitive, record, thread_local
from ..numpy.dtypes import float32, float64, uint32, uint64
from . import mersenne

# The bits of a word that no integer has used yet lie below a 1, so this holds none.
NO_BITS = cast(1, uint64)


def with_words(cls: Any, words: Any) -> Any:
    """A generator. With None for its words, it uses those that the running thread has."""
    return immutable(cls, ("_words",), (words,))


def stream_of(generator: Any) -> Any:
    words = generator._words
    if words is None:
        words = thread_local(generator._name, mersenne.LENGTH, uint32)
    era = "legacy" if generator._is_legacy else "current"  # A string stays constant in any call.
    return record(engine=generator._engine, words=words, era=era)


def is_legacy(stream: Any) -> bool:
    return stream.era == "legacy"


def uniform(stream: Any, cls: Any = float64) -> Any:
    """At least 0, and below 1."""
    if cls is float32:
        return cast(stream.engine.next32(stream.words) >> 8, float32) * 2.0**-24
    return stream.engine.next_double(stream.words)


def _bits(stream: Any, width: int, spare: Any) -> tuple[Any, Any]:
    """A uint64 of this many random bits, and the bits that are still spare."""
    if width == 64:
        return stream.engine.next64(stream.words), spare
    if width == 32:
        return cast(stream.engine.next32(stream.words), uint64), spare
    if spare == NO_BITS:
        spare = cast(stream.engine.next32(stream.words), uint64) | 1 << 32
    return spare & (1 << width) - 1, spare >> width


def _by_mask(stream: Any, top: Any, width: int, spare: Any) -> tuple[Any, Any]:
    mask = ~cast(0, uint64) >> primitive("clz", top)
    while True:
        value, spare = _bits(stream, width, spare)
        if value & mask <= top:
            return value & mask, spare


def _by_product(stream: Any, top: Any, width: int, spare: Any) -> tuple[Any, Any]:
    """Lemire's method: the upper half of a product, unless the lower half shows a bias."""
    count, most = top + 1, ~cast(0, uint64) >> 64 - width
    while True:
        value, spare = _bits(stream, width, spare)
        lower = value * count & most
        if lower >= count or lower >= (most - top) % count:
            if width < 64:
                return value * count >> width, spare
            return primitive("mul_high", value, count) if count else value, spare


def bounded(stream: Any, top: Any, width: int, spare: Any, is_masked: bool) -> tuple[Any, Any]:
    """A uint64 from 0 to `top` for a dtype of this width, and the bits that are still spare."""
    method = _by_mask if is_masked else _by_product
    if top == 0:
        return top, spare
    if width == 64 and top <= 0xFFFFFFFF:
        return method(stream, top, 32, spare)
    return method(stream, top, width, spare)


def up_to(stream: Any, top: Any, is_masked: bool) -> int:
    return cast(bounded(stream, cast(top, uint64), 64, NO_BITS, is_masked)[0], int)
