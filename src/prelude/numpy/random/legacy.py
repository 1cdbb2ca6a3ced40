"""`RandomState`, whose streams never change."""

from typing import Any

from ...intrinsics import category, describe, static_error
from ...sampling import continuous, mersenne, streams
from ...sampling.streams import stream_of, with_words
from ..creation import asarray
from ..dtypes import can_cast, int64, uint32
from ..elementwise.driver import operand
from ..reshaping import reshape
from ..searching import vector
from ..shapes import is_scalar
from . import selection
from .distributions import Distributions
from .draws import drawn, not_negative
from .seeds import MT19937, BitGenerator


class RandomState(Distributions):
    _engine, _is_legacy, _name = mersenne, True, "numpy_random"

    def __new__(cls, seed: Any = None) -> Any:
        if isinstance(seed, BitGenerator):
            if not isinstance(seed, MT19937):
                static_error("the only bit generator that a RandomState supports is MT19937")
            return with_words(cls, seed._words)
        state = with_words(cls, mersenne.unseeded())
        state.seed(seed)
        return state

    def seed(self, seed: Any = None) -> None:
        words = stream_of(self).words
        if seed is None:
            return mersenne.forget(words)
        if category(seed) == "wide":
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        numbers = reshape(seed, -1)
        if not (can_cast(numbers, int64) or category(seed) == "numpy") or asarray(seed).ndim > 1:
            static_error(f"a seed must be an integer or a vector of them, not {describe(seed)}")
        if len(numbers) == 0:
            raise ValueError("Seed must be non-empty")
        if numbers.min() < 0 or numbers.max() > 0xFFFFFFFF:
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        if is_scalar(seed) or (category(seed) == "array" and len(numbers) == 1):
            return mersenne.seed_with_number(words, uint32(numbers[0]))
        return mersenne.seed_with_words(words, asarray(numbers, uint32))

    def random_sample(self, size: Any = None) -> Any:
        return drawn(self, streams.uniform, size)

    random = random_sample

    def rand(self, *args: Any) -> Any:
        return self.random_sample(args if len(args) > 0 else None)

    def standard_normal(self, size: Any = None) -> Any:
        return drawn(self, continuous.standard_normal, size)

    def randn(self, *args: Any) -> Any:
        return self.standard_normal(args if len(args) > 0 else None)

    def standard_exponential(self, size: Any = None) -> Any:
        return drawn(self, continuous.standard_exponential, size)

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return drawn(self, continuous.standard_gamma, size, not_negative(shape, "shape"))

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return selection.integers(self, low, high, size, dtype, False)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        is_count = is_scalar(operand(a))
        return selection.choice(self, a if is_count else vector(a, "a"), size, replace, p, 0, True)

    def shuffle(self, x: Any) -> None:
        selection.shuffle(self, x, 0)

    def permutation(self, x: Any) -> Any:
        return selection.permutation(self, x, 0)
