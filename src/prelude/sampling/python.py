"""`random.Random`. It computes with Python's numbers, and raises as those do."""

from typing import Any

from .. import math
from ..arithmetic.integers import GREATEST, bit_length, overflow
from ..containers.lists import list_of
from ..conversion import index
from ..intrinsics import allocate, cast, category, describe, outlined, static_error
from ..numpy.creation import asarray
from ..numpy.dtypes import float64, int64, uint64
from ..numpy.ranges import arange
from ..numpy.searching import bisect
from . import mersenne, subsets
from .streams import stream_of, with_words
from .words import words_of


class Random:
    _engine, _is_legacy, _name = mersenne, True, "random"

    def __new__(cls, x: Any = None) -> Any:
        generator = with_words(cls, mersenne.unseeded())
        generator.seed(x)
        return generator

    def seed(self, a: Any = None) -> None:
        words = stream_of(self).words
        if a is None:
            return mersenne.forget(words)
        if not isinstance(a, int):
            static_error(f"the seed must be an int or None, not {describe(a)}", "use `int()`")
        size = abs(a) if category(a) == "wide" else cast(abs(int64(a)), uint64)
        return mersenne.seed_with_words(words, words_of(size))

    def random(self) -> float:
        return cast(mersenne.next_double(stream_of(self).words), float)

    def _bits(self, count: int) -> Any:
        """From 1 to 64 of them."""
        words = stream_of(self).words
        low = cast(mersenne.next32(words), uint64)
        if count <= 32:
            return low >> cast(32 - count, uint64)
        return cast(mersenne.next32(words), uint64) >> cast(64 - count, uint64) << 32 | low

    def getrandbits(self, k: int, /) -> int:
        count = index(k)
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        if count > 64:
            overflow()
        return int(self._bits(count)) if count else 0

    def _below(self, count: int) -> int:
        while True:
            value = cast(self._bits(bit_length(count)), int)
            if value < count:
                return value

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and step != 1:
            raise TypeError("Missing a non-None stop argument")
        values = (
            range(index(start)) if stop is None else range(index(start), index(stop), index(step))
        )
        if len(values) == 0:
            raise ValueError("empty range for randrange()")
        return values[self._below(len(values))]

    def randint(self, a: int, b: int) -> int:
        if index(b) < index(a):
            raise ValueError("empty range for randrange()")
        if index(b) - index(a) < GREATEST:
            return index(a) + self._below(index(b) - index(a) + 1)
        while True:  # There are 2 ** 63 values, a count of 64 bits.
            offset = cast(self._bits(64), int)
            if offset >= 0:
                return index(a) + offset

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x: Any) -> None:
        if category(x) == "array" and x.ndim > 1:
            static_error(
                "`random.shuffle` would duplicate rows of an array", "use `np.random.shuffle`"
            )
        places = range(1, len(x))
        subsets.shuffle(
            lambda top: self._below(top + 1), lambda i, j: subsets.swap(x, i, j), places
        )

    def sample(self, population: Any, k: int) -> Any:
        if category(population) == "array":
            static_error("the population must be a sequence, and an array is none", "use `list()`")
        places = self._distinct(len(population), index(k))
        return list_of(k, lambda j: population[int(places[j])])

    @outlined
    def _distinct(self, count: int, wanted: int) -> Any:
        """CPython keeps what is left in a list if that is smaller than a set of what is taken."""
        if not 0 <= wanted <= count:
            raise ValueError("Sample larger than population or is negative")
        places = allocate((wanted,), int64, False)
        if count <= 21 + (4 ** math.ceil(math.log(wanted * 3, 4)) if wanted > 5 else 0):
            left = arange(count)
            for j in range(wanted):
                place = self._below(count - j)
                places[j], left[place] = left[place], left[count - j - 1]
            return places
        seen, found = subsets.position_set(wanted), 0
        while found < wanted:
            places[found] = self._below(count)
            found += subsets.add_if_new(seen, int(places[found]))
        return places

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> Any:
        count = len(population)
        if weights is None and cum_weights is None:
            return list_of(k, lambda _: population[math.floor(self.random() * count)])
        if weights is not None and cum_weights is not None:
            static_error("give `weights` or `cum_weights`, not both")
        totals = asarray(cum_weights) if weights is None else asarray(weights).cumsum()
        if len(totals) != count:
            raise ValueError("The number of weights does not match the population")
        total = totals[-1] + 0.0
        if not 0.0 < total < math.inf:
            raise ValueError("Total of weights must be finite and greater than zero")
        return list_of(k, lambda _: population[bisect(totals[:-1], self.random() * total, True)])

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * self.random()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        u = self.random()
        if mode is not None and category((mode - low) * (high - low)) == "python" and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if u > peak:
            return high + (low - high) * math.sqrt((1.0 - u) * (1.0 - peak))
        return low + (high - low) * math.sqrt(u * peak)

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """The method of Box and Muller, which makes two deviates."""
        words = stream_of(self).words
        if mersenne.has_spare(words):
            return mu + cast(mersenne.take_spare(words), float) * sigma
        angle, radius = self.random() * math.tau, math.sqrt(-2.0 * math.log(1.0 - self.random()))
        mersenne.keep_spare(words, cast(math.sin(angle) * radius, float64))
        return mu + math.cos(angle) * radius * sigma

    def normalvariate(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """The ratio of uniforms, by Kinderman and Monahan."""
        while True:
            top, bottom = self.random() - 0.5, 1.0 - self.random()
            z = 1.7155277699214135 * top / bottom  # 4 * exp(-1 / 2) / sqrt(2)
            if z * z / 4.0 <= -math.log(bottom):
                return mu + z * sigma

    def lognormvariate(self, mu: Any, sigma: Any) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def _exponential(self) -> float:
        return -math.log(1.0 - self.random())

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return self._exponential() / lambd

    def paretovariate(self, alpha: Any) -> Any:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: Any, beta: Any) -> Any:
        return alpha * self._exponential() ** (1.0 / beta)

    def vonmisesvariate(self, mu: Any, kappa: Any) -> Any:
        """Fisher's form of the method of Best and Fisher."""
        if kappa <= 1e-6:
            return math.tau * self.random()
        half = 0.5 / kappa
        r = half + math.sqrt(1.0 + half * half)
        while True:
            z = math.cos(math.pi * self.random())
            d, u = z / (r + z), self.random()
            if u < 1.0 - d * d or u <= (1.0 - d) * math.exp(d):
                size = math.acos((1.0 / r + z) / (1.0 + 1.0 / r * z))
                return (mu + size if self.random() > 0.5 else mu - size) % math.tau

    @outlined
    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return self._exponential() * beta
        return (self._humped_gamma(alpha) if alpha > 1.0 else self._steep_gamma(alpha)) * beta

    def _humped_gamma(self, shape: Any) -> Any:
        """Cheng's rejection from a log-logistic distribution."""
        root = math.sqrt(2.0 * shape - 1.0)
        while True:
            u = self.random()
            if 1e-7 < u < 0.9999999:
                z, v = u * u * (1.0 - self.random()), math.log(u / (1.0 - u)) / root
                x = shape * math.exp(v)
                level = shape - math.log(4.0) + (shape + root) * v - x
                if level + (1.0 + math.log(4.5)) - 4.5 * z >= 0.0 or level >= math.log(z):
                    return x

    def _steep_gamma(self, shape: Any) -> Any:
        """Algorithm GS, by Ahrens and Dieter."""
        area = (math.e + shape) / math.e
        while True:
            p = area * self.random()
            x = p ** (1.0 / shape) if p <= 1.0 else -math.log((area - p) / shape)
            if self.random() <= (x ** (shape - 1.0) if p > 1.0 else math.exp(-x)):
                return x

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        x = self.gammavariate(alpha, 1.0)
        return x / (x + self.gammavariate(beta, 1.0)) if x else 0.0
