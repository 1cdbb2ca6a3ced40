"""The methods of `random.Random`. They compute with Python's numbers, and raise as those do."""

from typing import Any

from .. import math
from ..arithmetic.integers import GREATEST, bit_length, overflow
from ..conversion import index
from ..intrinsics import allocate, cast, category, describe, outlined, static_error
from ..numpy.creation import asarray
from ..numpy.dtypes import float64, int64, uint64
from ..numpy.ranges import arange
from ..numpy.searching import bisect
from . import mersenne, subsets
from .streams import stream_of
from .words import words_of

__all__ = [
    "betavariate", "choice", "choices", "expovariate", "gammavariate", "gauss", "getrandbits",
    "lognormvariate", "normalvariate", "paretovariate", "randint", "random", "randrange", "sample",
    "seed", "shuffle", "triangular", "uniform", "vonmisesvariate", "weibullvariate",
]  # fmt: skip


def seed(self: Any, a: Any = None) -> None:
    words = stream_of(self).words
    if a is None:
        return mersenne.forget(words)
    if not isinstance(a, int):
        static_error(f"the seed must be an int or None, not {describe(a)}", "use `int()`")
    size = abs(a) if category(a) == "wide" else cast(abs(int64(a)), uint64)
    return mersenne.seed_with_words(words, words_of(size))


def random(self: Any) -> float:
    return cast(mersenne.next_double(stream_of(self).words), float)


def _bits(self: Any, count: int) -> Any:
    """From 1 to 64 of them."""
    words = stream_of(self).words
    low = cast(mersenne.next32(words), uint64)
    if count <= 32:
        return low >> cast(32 - count, uint64)
    return cast(mersenne.next32(words), uint64) >> cast(64 - count, uint64) << 32 | low


def getrandbits(self: Any, k: int, /) -> int:
    count = index(k)
    if count < 0:
        raise ValueError("number of bits must be non-negative")
    if count > 64:
        overflow()
    return int(_bits(self, count)) if count else 0


def _below(self: Any, count: int) -> int:
    while True:
        value = cast(_bits(self, bit_length(count)), int)
        if value < count:
            return value


def randrange(self: Any, start: int, stop: int | None = None, step: int = 1) -> int:
    if stop is None and step != 1:
        raise TypeError("Missing a non-None stop argument")
    values = range(index(start)) if stop is None else range(index(start), index(stop), index(step))
    if len(values) == 0:
        raise ValueError("empty range for randrange()")
    return values[_below(self, len(values))]


def randint(self: Any, a: int, b: int) -> int:
    if index(b) < index(a):
        raise ValueError("empty range for randrange()")
    if index(b) - index(a) < GREATEST:
        return index(a) + _below(self, index(b) - index(a) + 1)
    while True:  # There are 2 ** 63 values, a count of 64 bits.
        offset = cast(_bits(self, 64), int)
        if offset >= 0:
            return index(a) + offset


def choice(self: Any, seq: Any) -> Any:
    if len(seq) == 0:
        raise IndexError("Cannot choose from an empty sequence")
    return seq[_below(self, len(seq))]


def shuffle(self: Any, x: Any) -> None:
    if category(x) == "array" and x.ndim > 1:
        static_error("`random.shuffle` would duplicate rows of an array", "use `np.random.shuffle`")
    places = range(1, len(x))
    subsets.shuffle(lambda top: _below(self, top + 1), lambda i, j: subsets.swap(x, i, j), places)


def sample(self: Any, population: Any, k: int) -> Any:
    if category(population) == "array":
        static_error("the population must be a sequence, and an array is none", "use `list()`")
    places = _distinct(self, len(population), index(k))
    return [population[int(places[j])] for j in range(index(k))]


@outlined
def _distinct(self: Any, count: int, wanted: int) -> Any:
    """CPython keeps what is left in a list if that is smaller than a set of what is taken."""
    if not 0 <= wanted <= count:
        raise ValueError("Sample larger than population or is negative")
    places = allocate((wanted,), int64, False)
    if count <= 21 + (4 ** math.ceil(math.log(wanted * 3, 4)) if wanted > 5 else 0):
        left = arange(count)
        for j in range(wanted):
            place = _below(self, count - j)
            places[j], left[place] = left[place], left[count - j - 1]
        return places
    seen, found = subsets.position_set(wanted), 0
    while found < wanted:
        places[found] = _below(self, count)
        found += subsets.add_if_new(seen, int(places[found]))
    return places


def choices(
    self: Any, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> Any:
    count = len(population)
    if weights is None and cum_weights is None:
        return [population[math.floor(random(self) * count)] for _ in range(k)]
    if weights is not None and cum_weights is not None:
        static_error("give `weights` or `cum_weights`, not both")
    totals = asarray(cum_weights) if weights is None else asarray(weights).cumsum()
    if len(totals) != count:
        raise ValueError("The number of weights does not match the population")
    total = totals[-1] + 0.0
    if not 0.0 < total < math.inf:
        raise ValueError("Total of weights must be finite and greater than zero")
    return [population[bisect(totals[:-1], random(self) * total, True)] for _ in range(k)]


def uniform(self: Any, a: Any, b: Any) -> Any:
    return a + (b - a) * random(self)


def triangular(self: Any, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
    u = random(self)
    if mode is not None and category((mode - low) * (high - low)) == "python" and high == low:
        return low
    peak = 0.5 if mode is None else (mode - low) / (high - low)
    if u > peak:
        return high + (low - high) * math.sqrt((1.0 - u) * (1.0 - peak))
    return low + (high - low) * math.sqrt(u * peak)


def gauss(self: Any, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
    """The method of Box and Muller, which makes two deviates."""
    words = stream_of(self).words
    if mersenne.has_spare(words):
        return mu + cast(mersenne.take_spare(words), float) * sigma
    angle, radius = random(self) * math.tau, math.sqrt(-2.0 * math.log(1.0 - random(self)))
    mersenne.keep_spare(words, cast(math.sin(angle) * radius, float64))
    return mu + math.cos(angle) * radius * sigma


def normalvariate(self: Any, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
    """The ratio of uniforms, by Kinderman and Monahan."""
    while True:
        top, bottom = random(self) - 0.5, 1.0 - random(self)
        z = 1.7155277699214135 * top / bottom  # 4 * exp(-1 / 2) / sqrt(2)
        if z * z / 4.0 <= -math.log(bottom):
            return mu + z * sigma


def lognormvariate(self: Any, mu: Any, sigma: Any) -> float:
    return math.exp(normalvariate(self, mu, sigma))


def _exponential(self: Any) -> float:
    return -math.log(1.0 - random(self))


def expovariate(self: Any, lambd: Any = 1.0) -> Any:
    return _exponential(self) / lambd


def paretovariate(self: Any, alpha: Any) -> Any:
    return (1.0 - random(self)) ** (-1.0 / alpha)


def weibullvariate(self: Any, alpha: Any, beta: Any) -> Any:
    return alpha * _exponential(self) ** (1.0 / beta)


def vonmisesvariate(self: Any, mu: Any, kappa: Any) -> Any:
    """Fisher's form of the method of Best and Fisher."""
    if kappa <= 1e-6:
        return math.tau * random(self)
    half = 0.5 / kappa
    r = half + math.sqrt(1.0 + half * half)
    while True:
        z = math.cos(math.pi * random(self))
        d, u = z / (r + z), random(self)
        if u < 1.0 - d * d or u <= (1.0 - d) * math.exp(d):
            size = math.acos((1.0 / r + z) / (1.0 + 1.0 / r * z))
            return (mu + size if random(self) > 0.5 else mu - size) % math.tau


@outlined
def gammavariate(self: Any, alpha: Any, beta: Any) -> Any:
    if alpha <= 0.0 or beta <= 0.0:
        raise ValueError("gammavariate: alpha and beta must be > 0.0")
    if alpha == 1.0:
        return _exponential(self) * beta
    return (_humped_gamma(self, alpha) if alpha > 1.0 else _steep_gamma(self, alpha)) * beta


def _humped_gamma(self: Any, shape: Any) -> Any:
    """Cheng's rejection from a log-logistic distribution."""
    root = math.sqrt(2.0 * shape - 1.0)
    while True:
        u = random(self)
        if 1e-7 < u < 0.9999999:
            z, v = u * u * (1.0 - random(self)), math.log(u / (1.0 - u)) / root
            x = shape * math.exp(v)
            level = shape - math.log(4.0) + (shape + root) * v - x
            if level + (1.0 + math.log(4.5)) - 4.5 * z >= 0.0 or level >= math.log(z):
                return x


def _steep_gamma(self: Any, shape: Any) -> Any:
    """Algorithm GS, by Ahrens and Dieter."""
    area = (math.e + shape) / math.e
    while True:
        p = area * random(self)
        x = p ** (1.0 / shape) if p <= 1.0 else -math.log((area - p) / shape)
        if random(self) <= (x ** (shape - 1.0) if p > 1.0 else math.exp(-x)):
            return x


def betavariate(self: Any, alpha: Any, beta: Any) -> Any:
    x = gammavariate(self, alpha, 1.0)
    return x / (x + gammavariate(self, beta, 1.0)) if x else 0.0
