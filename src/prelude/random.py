"""The `random` module. Its functions are the methods of a `Random` that each thread has."""

from typing import Any

from .intrinsics import category, record
from .sampling import mersenne

__all__ = [
    "Random", "betavariate", "choice", "choices", "expovariate", "gammavariate", "gauss",
    "getrandbits", "lognormvariate", "normalvariate", "paretovariate", "randint", "random",
    "randrange", "sample", "seed", "shuffle", "triangular", "uniform", "vonmisesvariate",
    "weibullvariate",
]  # fmt: skip

_MEMBERS = "sampling/python"


def _of_words(words: Any) -> Any:
    return record(__members__=_MEMBERS, _engine=mersenne, _words=words, _era="legacy")


def _random(x: Any = None) -> Any:
    generator = _of_words(mersenne.unseeded())
    generator.seed(x)
    return generator


Random = record(
    __call__=_random, holds=lambda x: category(x) == "other" and x.__members__ == _MEMBERS
)

_own = _of_words("random")

betavariate = _own.betavariate
choice = _own.choice
choices = _own.choices
expovariate = _own.expovariate
gammavariate = _own.gammavariate
gauss = _own.gauss
getrandbits = _own.getrandbits
lognormvariate = _own.lognormvariate
normalvariate = _own.normalvariate
paretovariate = _own.paretovariate
randint = _own.randint
random = _own.random
randrange = _own.randrange
sample = _own.sample
seed = _own.seed
shuffle = _own.shuffle
triangular = _own.triangular
uniform = _own.uniform
vonmisesvariate = _own.vonmisesvariate
weibullvariate = _own.weibullvariate
