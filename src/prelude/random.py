"""The `random` module. Its functions are the methods of a `Random` that each thread has."""

from .sampling.python import Random
from .sampling.streams import with_words

__all__ = [
    "Random", "betavariate", "choice", "choices", "expovariate", "gammavariate", "gauss",
    "getrandbits", "lognormvariate", "normalvariate", "paretovariate", "randint", "random",
    "randrange", "sample", "seed", "shuffle", "triangular", "uniform", "vonmisesvariate",
    "weibullvariate",
]  # fmt: skip

_own = with_words(Random, None)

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
