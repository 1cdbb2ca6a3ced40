"""Samplers of counts, which are int64.

The common ones are inline, so that what depends only on their parameters is hoisted out of a loop.
"""

from typing import Any

from ..arithmetic.floats import sqrt
from ..intrinsics import cast, outlined
from ..numpy.dtypes import float64, greatest, int64
from ..special.elementary import exp, expm1, floor, log, log1p, power
from . import ziggurats
from .counts import log_factorial, whole
from .streams import is_legacy, uniform, up_to

ZERO, ONE = cast(0, int64), cast(1, int64)


def poisson(stream: Any, lam: Any) -> Any:
    if lam >= 10:
        return _large_poisson(stream, lam)
    if lam == 0:
        return ZERO
    count, product, limit = ZERO, uniform(stream), exp(-lam)
    while product > limit:
        count, product = count + 1, product * uniform(stream)
    return count


def _large_poisson(stream: Any, lam: Any) -> Any:
    """Hörmann's transformed rejection with a squeeze."""
    b = 0.931 + 2.53 * sqrt(lam)
    a = -0.059 + 0.02483 * b
    while True:
        u, v = uniform(stream) - 0.5, uniform(stream)
        margin = 0.5 - abs(u)
        k = whole((2 * a / margin + b) * u + lam + 0.43)
        if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return k
        if k < 0 or (margin < 0.013 and v > margin):
            continue
        height = log(v) + log(1.1239 + 1.1328 / (b - 3.4)) - log(a / (margin * margin) + b)
        if height <= -lam + k * log(lam) - log_factorial(k):
            return k


def binomial(stream: Any, n: Any, p: Any) -> Any:
    return _successes(stream, n, p) if is_legacy(stream) else thrifty_binomial(stream, n, p)


def thrifty_binomial(stream: Any, n: Any, p: Any) -> Any:
    """It draws nothing where there can be no success."""
    return ZERO if n == 0 or p == 0 else _successes(stream, n, p)


def _successes(stream: Any, n: Any, p: Any) -> Any:
    rarer = p if p <= 0.5 else 1.0 - p
    count = _few_successes(stream, n, rarer) if rarer * n <= 30 else _many(stream, n, rarer)
    return count if p <= 0.5 else n - count


def _few_successes(stream: Any, n: Any, p: Any) -> Any:
    """By inversion. A search that runs far into the tail starts again."""
    q = 1.0 - p
    none, most = exp(n * (log(q) if is_legacy(stream) else log1p(-p))), n * p
    most = min(n, whole(most + 10.0 * sqrt(most * q + 1)))
    count, mass, u = ZERO, none, uniform(stream)
    while u > mass:
        count += 1
        if count > most:
            count, mass, u = ZERO, none, uniform(stream)
        else:
            u, mass = u - mass, (n - count + 1) * p * mass / (count * q)
    return count


def _many(stream: Any, n: Any, p: Any) -> Any:
    """BTPE, by Kachitvichyanukul and Schmeiser: a triangle, two parallelograms and two tails."""
    q, peak = 1.0 - p, n * p + p
    mode = whole(peak)
    triangle = floor(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    middle, c = mode + 0.5, 0.134 + 20.5 / (15.3 + mode)
    left, right = middle - triangle, middle + triangle
    slopes = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = (slope * (1.0 + slope / 2.0) for slope in slopes)
    body = triangle * (1.0 + 2.0 * c)
    with_left = body + c / left_rate
    while True:
        u, v = uniform(stream) * (with_left + c / right_rate), uniform(stream)
        if u <= triangle:
            return whole(middle - triangle * v + u)
        if u <= body:
            x = left + (u - triangle) / c
            k, v = whole(x), v * c + 1.0 - abs(mode - x + 0.5) / triangle
            is_possible = v <= 1.0
        elif u <= with_left:
            k, v = whole(left + log(v) / left_rate), v * (u - body) * left_rate
            is_possible = k >= 0
        else:
            k, v = whole(right - log(v) / right_rate), v * (u - with_left) * right_rate
            is_possible = 0 <= k <= n
        if is_possible and _is_under_binomial(k, v, n, p, mode):
            return k


def _is_under_binomial(k: Any, height: Any, n: Any, p: Any, mode: Any) -> Any:
    """Whether a height is at most the mass at `k`, as a share of that at the mode."""
    q, distance = 1.0 - p, abs(k - mode)
    variance = n * p * q
    if not 20 < distance < variance / 2.0 - 1:
        odds, share = p / q, cast(1, float64)
        for j in range(min(k, mode) + 1, max(k, mode) + 1):
            step = odds * (n + 1) / j - odds
            share = share * step if mode < k else share / step
        return not height > share
    slack = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1 / 6) / variance + 0.5)
    bell, level = -distance * distance / (2 * variance), log(height)
    if level < bell - slack or level > bell + slack:
        return level < bell
    x, f, z, w = (cast(count + 1, float64) for count in (k, mode, n - mode, n - k))
    exact = (mode + 0.5) * log(f / x) + (n - mode + 0.5) * log(z / w)
    exact += (k - mode) * log(w * p / (x * q))
    return not level > exact + _stirling(f) + _stirling(z) + _stirling(x) + _stirling(w)


def _stirling(x: Any) -> Any:
    square = x * x
    series = 462.0 - (132.0 - (99.0 - 140.0 / square) / square) / square
    return (13680.0 - series / square) / x / 166320.0


def geometric(stream: Any, p: Any) -> Any:
    if p >= 1 / 3:
        count, mass, total, u = ONE, p, p, uniform(stream)
        while u > total:
            mass *= 1.0 - p
            count, total = count + 1, total + mass
        return count
    if is_legacy(stream):
        trials = -floor(-log1p(-uniform(stream)) / log(1.0 - p))
        return whole(trials)
    trials = -floor(ziggurats.exponential(stream, float64) / log1p(-p))
    return whole(trials) if trials < 2.0**63 else cast(greatest(int64), int64)


def zipf(stream: Any, a: Any) -> Any:
    """Devroye's rejection from a Pareto distribution."""
    if a >= 1025:
        return ONE
    excess, most = a - 1.0, cast(2.0**63, float64)
    b = power(cast(2, float64), excess)
    least = 0.0 if is_legacy(stream) else power(most, -excess)
    while True:
        u, v = uniform(stream), uniform(stream)
        k = floor(power(u * least + (1.0 - u), -1.0 / excess))
        if 1.0 <= k <= most:
            t = power(1.0 + 1.0 / k, excess)
            if v * k * (t - 1.0) / (b - 1.0) <= t / b:
                return whole(k)


def logseries(stream: Any, p: Any) -> Any:
    """Kemp's second accelerated method."""
    rate = log(1.0 - p) if is_legacy(stream) else log1p(-p)
    while True:
        v = uniform(stream)
        if v >= p:
            return ONE
        x = rate * uniform(stream)
        q = 1.0 - exp(x) if is_legacy(stream) else -expm1(x)
        if v > q * q:
            return ONE if v >= q else ONE + 1
        k = whole(1 + log(v) / log(q))
        if k >= 1:
            return k


@outlined
def hypergeometric(stream: Any, good: Any, bad: Any, taken: Any) -> Any:
    if taken > 10 if is_legacy(stream) else 10 <= taken <= good + bad - 10:
        return _large_hypergeometric(stream, good, bad, taken)
    return (_rarer_in_turn if is_legacy(stream) else _good_in_turn)(stream, good, bad, taken)


def _rarer_in_turn(stream: Any, good: Any, bad: Any, taken: Any) -> Any:
    left, turns = min(good, bad), taken
    while left > 0 and turns > 0:
        left -= whole(uniform(stream) + left / (good + bad - taken + turns))
        turns -= 1
    return taken - (bad - left) if good > bad else good - left


def _good_in_turn(stream: Any, good: Any, bad: Any, taken: Any) -> Any:
    """It takes the smaller part: the sample or the rest."""
    urn, left = good + bad, good
    is_rest = taken > urn // 2
    turns = urn - taken if is_rest else taken
    while turns > 0 and 0 < left < urn:
        urn, turns = urn - 1, turns - 1
        left -= up_to(stream, urn, True) < left
    if left == urn:
        left -= turns
    return left if is_rest else good - left


def _large_hypergeometric(stream: Any, good: Any, bad: Any, taken: Any) -> Any:
    """Stadlober's ratio of uniforms, for the rarer colour in the smaller part."""
    urn, rare, common = good + bad, min(good, bad), max(good, bad)
    part, p = min(taken, urn - taken), rare / urn
    size, q = (taken, 1.0 - p) if is_legacy(stream) else (part, common / urn)
    centre = part * p + 0.5
    spread = sqrt(cast(urn - part, float64) * size * p * q / (urn - 1) + 0.5)
    end = min(min(part, rare) + 1.0, floor(centre + 16 * spread))

    def weight(k: Any) -> Any:
        some = log_factorial(k) + log_factorial(rare - k) + log_factorial(part - k)
        return some + log_factorial(common - part + k)

    at_mode = weight(whole(cast(part + 1, float64) * (rare + 1) / (urn + 2)))
    while True:
        u, v = uniform(stream), uniform(stream)
        x = centre + (1.7155277699214135 * spread + 0.8989161620588988) * (v - 0.5) / u
        if not 0.0 <= x < end:
            continue
        t = at_mode - weight(whole(x))
        if u * (4.0 - u) - 3.0 <= t or (u * (u - t) < 1 and 2.0 * log(u) <= t):
            found = part - whole(x) if good > bad else whole(x)
            return good - found if part < taken else found
