"""`numpy.random`. Its functions are the methods of a `RandomState` that each thread has."""

from ...sampling.streams import with_words
from .generator import Generator, default_rng
from .legacy import RandomState
from .seeds import MT19937, PCG64, SeedSequence

__all__ = [
    "MT19937", "PCG64", "Generator", "RandomState", "SeedSequence", "beta", "binomial", "chisquare",
    "choice", "default_rng", "dirichlet", "exponential", "f", "gamma", "geometric", "gumbel",
    "hypergeometric", "laplace", "logistic", "lognormal", "logseries", "multinomial",
    "negative_binomial", "noncentral_chisquare", "noncentral_f", "normal", "pareto", "permutation",
    "poisson", "power", "rand", "randint", "randn", "random", "random_sample", "ranf", "rayleigh",
    "sample", "seed", "shuffle", "standard_cauchy", "standard_exponential", "standard_gamma",
    "standard_normal", "standard_t", "triangular", "uniform", "vonmises", "wald", "weibull", "zipf",
]  # fmt: skip

_own = with_words(RandomState, None)

beta = _own.beta
binomial = _own.binomial
chisquare = _own.chisquare
choice = _own.choice
dirichlet = _own.dirichlet
exponential = _own.exponential
f = _own.f
gamma = _own.gamma
geometric = _own.geometric
gumbel = _own.gumbel
hypergeometric = _own.hypergeometric
laplace = _own.laplace
logistic = _own.logistic
lognormal = _own.lognormal
logseries = _own.logseries
multinomial = _own.multinomial
negative_binomial = _own.negative_binomial
noncentral_chisquare = _own.noncentral_chisquare
noncentral_f = _own.noncentral_f
normal = _own.normal
pareto = _own.pareto
permutation = _own.permutation
poisson = _own.poisson
power = _own.power
rand = _own.rand
randint = _own.randint
randn = _own.randn
random = ranf = sample = _own.random
random_sample = _own.random_sample
rayleigh = _own.rayleigh
seed = _own.seed
shuffle = _own.shuffle
standard_cauchy = _own.standard_cauchy
standard_exponential = _own.standard_exponential
standard_gamma = _own.standard_gamma
standard_normal = _own.standard_normal
standard_t = _own.standard_t
triangular = _own.triangular
uniform = _own.uniform
vonmises = _own.vonmises
wald = _own.wald
weibull = _own.weibull
zipf = _own.zipf
