"""The words of an engine, and those that seed it."""

from typing import Any

from ..intrinsics import (
    allocate,
    array_of,
    as_state,
    cast,
    category,
    describe,
    dtype_of,
    entropy,
    load,
    static_error,
    static_range,
    store,
)
from ..numpy.creation import asarray
from ..numpy.dtypes import kind, uint32, uint64
from ..numpy.joining import concatenate
from ..numpy.reshaping import reshape
from ..numpy.shapes import is_scalar


def get(words: Any, position: int) -> Any:
    return load(words, (position,))


def put(words: Any, position: int, value: Any) -> None:
    store(as_state(words), (position,), cast(value, dtype_of(words)))


def joined(high: Any, low: Any) -> Any:
    return cast(high, uint64) << 32 | cast(low, uint64)


def fresh_words() -> Any:
    """128 bits from the operating system."""
    first, second = entropy(), entropy()
    if first | second == 0:
        raise RuntimeError("the operating system has no entropy to seed a generator with")
    halves = (first, first >> 32, second, second >> 32)
    return array_of(tuple(cast(half, uint32) for half in halves), (4,), uint32)


def words_of(seed: Any) -> Any:
    """A natural number in base 2 ** 32, lowest digit first, or several, one after another."""
    if category(seed) == "tuple" and len(seed) > 0:
        return concatenate(tuple(words_of(item) for item in seed))
    if category(seed) == "wide" and seed > 0:
        count = sum(seed >> 32 * k > 0 for k in static_range(4))
        digits = tuple(cast(seed >> 32 * k & 0xFFFFFFFF, uint32) for k in static_range(count))
        return array_of(digits, (count,), uint32)
    if is_scalar(seed) and seed < 0:
        raise ValueError("expected non-negative integer")
    numbers = reshape(asarray(seed), -1)
    if kind(numbers) in "fc":
        static_error(f"a seed must be an integer or a sequence of them, not {describe(seed)}")
    words, count = allocate((2 * len(numbers),), uint32, False), 0
    for number in numbers:
        if number < 0:
            raise ValueError("expected non-negative integer")
        high = cast(number, uint64) >> 32
        put(words, count, number)
        put(words, count + 1, high)
        count += 2 if high else 1
    return words[:count]
