"""Arguments from the whole range of a dtype, and from where each algorithm is weakest."""

import mpmath
import numpy as np
from transcendental.programs import BINARY

# Where some function changes its method, overflows or underflows.
SEAMS = [0.5, 0.5**0.5, 0.625, 1, 2**0.5, 2**0.5 - 1, 4, 6, 20, 40, 1e-18, 2**13, 2**28]
SEAMS += [6400, 2**17, 6.5e6, 3e10, np.log(2) / 2, np.pi / 4]


def special_values(dtype):
    limits = np.finfo(dtype)
    whole_from = 1 / limits.eps
    values = [0, 0.5, 1, 1.5, 2, 3, 1 + limits.eps, 1 - limits.epsneg, np.inf, np.nan]
    values += [limits.smallest_subnormal, limits.smallest_normal, limits.max]
    values += [whole_from - 0.5, whole_from + 1, 2 * whole_from - 1, 2 * whole_from + 2]
    values = np.array(values, dtype)
    return np.concatenate([values, -values])


def any_bits(rng, dtype, count):
    return np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)


def neighbours(centres, dtype, reach):
    bits = np.array(centres, dtype).view(dtype.replace("f", "i"))
    return (bits[:, None] + np.arange(-reach, reach + 1, dtype=bits.dtype)).view(dtype).ravel()


@mpmath.workprec(300)
def nearly_quarter_turns(dtype):
    """For each exponent, floats that are extremely close to multiples of pi/2.

    They come from the continued fraction of pi/2 over the last place.
    """
    precision, found = np.finfo(dtype).nmant + 1, []
    for exponent in range(-precision, 45 - precision):
        rest, before, numerator = mpmath.ldexp(mpmath.pi / 2, -exponent), 0, 1
        while numerator < 2**precision:
            found.append(numerator * 2.0**exponent)
            before, numerator = numerator, int(rest) * numerator + before
            rest = 1 / mpmath.frac(rest)
    return np.array(found)


def magnitudes(name, dtype, rng, count):
    limits = np.finfo(dtype)
    ends = np.array([limits.max, limits.smallest_normal, limits.smallest_subnormal], float)
    logs = abs(np.log(ends))
    edges = [*logs, *(logs + np.log(2)), *(logs / np.log(2)), *np.sqrt(logs)]
    yield any_bits(rng, dtype, count)
    for end in (1, 2, 8, 30, 1.5 * logs[2], 4 * ends[1]):
        yield rng.uniform(0, end, count)
    yield 2 ** rng.uniform(-60, 60, count)
    yield 1 + rng.choice([-1, 1], count) * 2 ** rng.uniform(-limits.nmant, 0, count)
    yield rng.choice(edges, count) + rng.uniform(-1, 1, count)
    yield neighbours(SEAMS + edges, dtype, 8)
    if name in ("sin", "cos", "tan"):
        turns = np.rint(2 ** rng.uniform(0, 12 if dtype == "f4" else 36, 4 * count)) * np.pi / 2
        yield nearly_quarter_turns(dtype)
        yield np.arange(count) * np.pi / 2
        # Here the sine's last place is half that of the reduced argument.
        angles = np.arcsin(2.0 ** -rng.integers(1, 8, 4 * count))
        yield turns + rng.choice([-1, 1], 4 * count) * angles


def pairs(name, dtype, rng, count):
    yield any_bits(rng, dtype, count), any_bits(rng, dtype, count)
    yield rng.uniform(-2, 2, count), rng.uniform(-2, 2, count)
    yield rng.uniform(-9, 9, count), rng.integers(-30, 30, count)
    for x in (
        abs(any_bits(rng, dtype, count)),
        rng.uniform(0, 4, count) * np.finfo(dtype).smallest_normal,
        rng.uniform(0.5, 2, count),
        rng.uniform(1.39, 1.44, count),
        1 + rng.choice([-1, 1], count) * 2 ** rng.uniform(-50, 0, count),
    ):
        x = x.astype(dtype)
        # Results of power from zero to infinity; otherwise operands of like size.
        spread = rng.uniform(-1.25, 1.25, count)
        yield x, spread * np.log(np.finfo(dtype).max) / np.log(x) if name == "power" else spread * x


@np.errstate(all="ignore")
def arguments(name, dtype):
    rng = np.random.default_rng(0)
    if name in BINARY:
        columns = zip(*pairs(name, dtype, rng, 20_000), strict=True)
        return [np.concatenate(column).astype(dtype) for column in columns]
    count = 400 if name.startswith("erf") else 10_000  # mpmath is slow
    x = np.concatenate(list(magnitudes(name, dtype, rng, count))).astype(dtype)
    return [np.concatenate([x, -x])]
