"""The methods of `random.Random` in which Numba follows NumPy's legacy generator."""

from typing import Any

from ...conversion import index, real
from ...intrinsics import cast, libm
from ...numpy.dtypes import uint32
from ...sampling import continuous, mersenne
from ...sampling.streams import stream_of

__all__ = ["gauss", "lognormvariate", "normalvariate", "seed"]


def seed(generator: Any, a: Any) -> None:
    mersenne.seed_with_number(stream_of(generator).words, cast(index(a), uint32))


def gauss(generator: Any, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
    return continuous.normal(stream_of(generator), real(mu), real(sigma))


normalvariate = gauss


def lognormvariate(generator: Any, mu: Any, sigma: Any) -> Any:
    return libm("exp", gauss(generator, mu, sigma))
