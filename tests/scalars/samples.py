"""Edge values and seeded ordinary ones."""

import itertools
import math
import random

import numpy as np

INF, NAN = math.inf, math.nan
LEAST, GREATEST = -(2**63), 2**63 - 1
INTEGER_DTYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
DTYPES = ["?", *INTEGER_DTYPES, "f4", "f8", "c8", "c16"]

_random = random.Random(1)

EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.5, 3.0, 0.1, 710.0, -709.9, 1e-170, 1e200]
EDGES += [1e-310, -5e-324, 1e308, -1.7976931348623157e308, INF, -INF, NAN]
ORDINARY = [_random.uniform(-limit, limit) for limit in (1, 5, 190) for _ in range(20)]
FLOATS = EDGES + ORDINARY
SMALL_INTS = [0, 1, -1, 2, -2, 3, 7, -9, 20, 21, 33, 62, 63, 64, 66]
INTS = [*SMALL_INTS, 2**31, -(2**40) - 5, 2**53 + 1, 10**18 + 9, GREATEST, LEAST]


def pairs(first, second=None):
    return list(itertools.product(first, first if second is None else second))


def drawn(values, count, arity=2):
    chooser = random.Random(count)
    return [tuple(chooser.choice(values) for _ in range(arity)) for _ in range(count)]


FLOAT_PAIRS = pairs(EDGES) + drawn(FLOATS, 200)
COMPLEXES = [complex(*pair) for pair in FLOAT_PAIRS]


def values(dtype):
    """A vector of the dtype's edge values, long enough to reach a vector loop."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([True, False, False, True, True])
    if dtype.kind in "ui":
        limits = np.iinfo(dtype)
        negative = [-1, -6, -15] if limits.min else []
        return np.array([0, 1, 2, 3, 7, 25, 64, limits.max, limits.min, *negative], dtype)
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        usual = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, 2.0, -2.5, 0.3, -0.7, 6.0, 77.7, INF, -INF, NAN]
        return np.array([*usual, limits.max, -limits.smallest_subnormal], dtype)
    parts = [(0, 0), (-0.0, 1), (2, 0), (0.3, -2.5), (-3, 0), (-1.5, 0.25), (2, 1), (INF, 1)]
    parts += [(NAN, 1), (1, NAN), (INF, -INF), (INF, NAN)]
    return np.array([complex(*pair) for pair in parts], dtype)


def crossed(first, second=None):
    """Two vectors that hold every pair of edge values."""
    x, y = np.meshgrid(values(first), values(second or first))
    return x.ravel(), y.ravel()


def ramp(*shape, dtype="f8"):
    return np.arange(1, math.prod(shape) + 1).astype(dtype).reshape(shape)
