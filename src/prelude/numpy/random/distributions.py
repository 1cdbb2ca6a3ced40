"""What `Generator` and `RandomState` have in common."""

from typing import Any

from ...arithmetic.floats import is_finite, sqrt
from ...arithmetic.summation import exact_total
from ...intrinsics import allocate, cast, load, shape_of, store
from ...sampling import continuous, discrete, streams
from ...sampling.streams import is_legacy, stream_of
from ..creation import asarray
from ..dtypes import float64, int64
from ..reductions.walks import for_each
from ..searching import vector
from ..shapes import Shape, checked_shape, integers
from ..views import subarray
from .draws import (
    LARGEST_POISSON_MEAN,
    checked,
    drawn,
    element,
    holds,
    not_negative,
    parameter,
    positive,
    probability,
    result_shape,
)


class Distributions:
    _is_legacy: bool

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        start = parameter(low)
        span = parameter(high) - start
        if not holds(is_finite, span):
            raise OverflowError("Range exceeds valid bounds")
        if not self._is_legacy:
            not_negative(span, "high - low")
        return drawn(
            self, lambda s, start, span: start + span * streams.uniform(s), size, start, span
        )

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, continuous.normal, size, parameter(loc), not_negative(scale, "scale"))

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return drawn(
            self, continuous.lognormal, size, parameter(mean), not_negative(sigma, "sigma")
        )

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, continuous.laplace, size, parameter(loc), not_negative(scale, "scale"))

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, continuous.gumbel, size, parameter(loc), not_negative(scale, "scale"))

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, continuous.logistic, size, parameter(loc), not_negative(scale, "scale"))

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        scales = not_negative(scale, "scale")
        return drawn(
            self, lambda s, scale: scale * continuous.standard_exponential(s), size, scales
        )

    def rayleigh(self, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, continuous.rayleigh, size, not_negative(scale, "scale"))

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return drawn(self, _gamma, size, not_negative(shape, "shape"), not_negative(scale, "scale"))

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return drawn(self, continuous.beta, size, positive(a, "a"), positive(b, "b"))

    def chisquare(self, df: Any, size: Any = None) -> Any:
        return drawn(self, continuous.chisquare, size, positive(df, "df"))

    def noncentral_chisquare(self, df: Any, nonc: Any, size: Any = None) -> Any:
        parameters = positive(df, "df"), not_negative(nonc, "nonc")
        return drawn(self, continuous.noncentral_chisquare, size, *parameters)

    def f(self, dfnum: Any, dfden: Any, size: Any = None) -> Any:
        return drawn(self, continuous.f, size, positive(dfnum, "dfnum"), positive(dfden, "dfden"))

    def noncentral_f(self, dfnum: Any, dfden: Any, nonc: Any, size: Any = None) -> Any:
        parameters = positive(dfnum, "dfnum"), positive(dfden, "dfden"), not_negative(nonc, "nonc")
        return drawn(self, continuous.noncentral_f, size, *parameters)

    def standard_cauchy(self, size: Any = None) -> Any:
        return drawn(self, continuous.standard_cauchy, size)

    def standard_t(self, df: Any, size: Any = None) -> Any:
        return drawn(self, continuous.standard_t, size, positive(df, "df"))

    def pareto(self, a: Any, size: Any = None) -> Any:
        return drawn(self, continuous.pareto, size, positive(a, "a"))

    def weibull(self, a: Any, size: Any = None) -> Any:
        return drawn(self, continuous.weibull, size, not_negative(a, "a"))

    def power(self, a: Any, size: Any = None) -> Any:
        return drawn(self, continuous.power, size, positive(a, "a"))

    def wald(self, mean: Any, scale: Any, size: Any = None) -> Any:
        return drawn(self, continuous.wald, size, positive(mean, "mean"), positive(scale, "scale"))

    def vonmises(self, mu: Any, kappa: Any, size: Any = None) -> Any:
        return drawn(self, continuous.vonmises, size, parameter(mu), not_negative(kappa, "kappa"))

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        corners = parameter(left), parameter(mode), parameter(right)
        if not holds(lambda x, y, z: not (x > y or y > z or x == z), *corners):
            raise ValueError("left > mode, mode > right or left == right")
        return drawn(self, continuous.triangular, size, *corners)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        means = checked(lam, lambda x: 0 <= x <= LARGEST_POISSON_MEAN, "lam < 0, too large or NaN")
        return drawn(self, discrete.poisson, size, means, cls=int64)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        parameters = not_negative(n, "n", int64), probability(p, "p")
        return drawn(self, discrete.binomial, size, *parameters, cls=int64)

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        def is_modest(n: Any, p: Any) -> Any:
            return (1 - p) / p * (n + 10 * sqrt(n)) <= LARGEST_POISSON_MEAN

        def sample(stream: Any, n: Any, p: Any) -> Any:
            return discrete.poisson(stream, _gamma(stream, n, (1 - p) / p))

        parameters = positive(n, "n"), probability(p, "p")
        if not self._is_legacy and not holds(is_modest, *parameters):
            raise ValueError("n too large or NaN, or p too small")
        return drawn(self, sample, size, *parameters, cls=int64)

    def geometric(self, p: Any, size: Any = None) -> Any:
        chances = checked(p, lambda x: 0 < x <= 1, "p <= 0, p > 1 or p contains NaNs")
        return drawn(self, discrete.geometric, size, chances, cls=int64)

    def logseries(self, p: Any, size: Any = None) -> Any:
        chances = checked(p, lambda x: 0 <= x < 1, "p < 0, p >= 1 or p is NaN")
        return drawn(self, discrete.logseries, size, chances, cls=int64)

    def zipf(self, a: Any, size: Any = None) -> Any:
        exponents = checked(a, lambda x: x > 1, "a <= 1 or a is NaN")
        return drawn(self, discrete.zipf, size, exponents, cls=int64)

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        good, bad = not_negative(ngood, "ngood", int64), not_negative(nbad, "nbad", int64)
        fewest = int(self._is_legacy)
        taken = checked(nsample, lambda n: n >= fewest, f"nsample < {fewest}", int64)
        if not holds(lambda x, y, n: x + y >= n, good, bad, taken):
            raise ValueError("ngood + nbad < nsample")
        if not self._is_legacy and not holds(lambda x, y: max(x, y) < 10**9, good, bad):
            raise ValueError("both ngood and nbad must be less than 1000000000")
        return drawn(self, discrete.hypergeometric, size, good, bad, taken, cls=int64)

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        stream, trials = stream_of(self), not_negative(n, "n", int64)
        chances = asarray(probability(pvals, "pvals"))
        if is_legacy(stream):
            chances, trials = vector(chances, "pvals"), int64(int(trials))
        elif shape_of(chances)[-1] == 0:
            raise ValueError(
                "pvals must have at least 1 dimension and the last must be greater than 0"
            )
        outer, count = shape_of(chances)[:-1], shape_of(chances)[-1]

        def check(place: Shape) -> None:
            if exact_total(subarray(chances, place)[:-1]) > 1.0 + 1e-12:
                raise ValueError("sum(pvals[:-1]) > 1.0")

        for_each(outer, check)
        shape = result_shape(size, int64, (trials, allocate(outer, bool, False)))
        result = allocate(checked_shape((*shape, count), int64), int64, True)

        def deal(place: Shape) -> None:
            left, share = element(trials, shape, place), cast(1, float64)
            for k in range(count):
                p = element(chances, shape_of(result), (*place, k))
                some = (
                    left if k == count - 1 else discrete.thrifty_binomial(stream, left, p / share)
                )
                store(result, (*place, k), some)
                left, share = left - some, share - p
                if left <= 0:
                    break

        for_each(shape, deal)
        return result

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        stream, weights = stream_of(self), asarray(vector(alpha, "alpha"), float64)
        if (weights <= 0 if is_legacy(stream) else weights < 0).any():
            raise ValueError("alpha <= 0" if is_legacy(stream) else "alpha < 0")
        shape = () if size is None else integers(size)
        result = allocate(checked_shape((*shape, len(weights)), float64), float64, True)
        if not is_legacy(stream) and len(weights) > 0 and weights.max() < 0.1:
            rests = weights[::-1].cumsum()[::-1]
            if rests[0] > 0:
                for_each(
                    shape, lambda at: _break_stick(stream, weights, rests, subarray(result, at))
                )
        else:
            for_each(shape, lambda at: _share_gammas(stream, weights, subarray(result, at)))
        return result


def _gamma(stream: Any, shape: Any, scale: Any) -> Any:
    return scale * continuous.standard_gamma(stream, shape)


def _share_gammas(stream: Any, weights: Any, row: Any) -> None:
    total = cast(0, float64)
    for k in range(len(weights)):
        store(row, (k,), continuous.standard_gamma(stream, weights[k]))
        total += load(row, (k,))
    row *= 1 / total


def _break_stick(stream: Any, weights: Any, rests: Any, row: Any) -> None:
    """For weights so small that all their gamma deviates may underflow."""
    stick = cast(1, float64)
    for k in range(len(weights) - 1):
        share = continuous.beta(stream, weights[k], rests[k + 1])
        row[k], stick = stick * share, stick * (1.0 - share)
        if rests[k + 1] == 0:
            break
    row[-1] = stick
