"""Each function tries one group of Numba's rules. The tests run them under Numba, and build them."""

import cmath
import math
import random

import numpy as np
from numba import njit, vectorize

SAMPLE = np.dtype([("level", "u1"), ("gain", "f4")])


@njit
def library(x):
    return (
        *(math.sqrt(x), math.log(x), math.acos(x), math.exp(x * 1000), math.lgamma(x * 0)),
        *(math.floor(x), math.pow(x, 3), math.hypot(x, x), math.atan2(x, 1), math.degrees(x)),
        *(cmath.log(x * 0), np.sqrt(x), np.maximum(x, 1)),
    )


@njit
def builtins(x):
    return (
        *(abs(x), round(x), round(x, 1), int(x), float(x) / float(x), complex(x, x), divmod(x, 2)),
        *(
            min(x, 1),
            max(x, 0.1),
            sum((x, x)),
            pow(x, 3),
            isinstance(x, np.float32),
            np.int8(int(x)),
        ),
    )


@njit
def variables(a, n):
    total, largest = 0, 0
    for x in a:
        total += x
        largest = max(largest, x)
    if n > 100:
        late = 1.5
    for k in range(n / 2):
        total += k
    return total, largest, a[0] if n > 1 else 0, 0 if n else 1j, late


@njit
def stores(n):
    a, samples = np.full(3, n, np.uint8), np.zeros(1, SAMPLE)
    a[1] = -n
    a[2] += n
    samples[0]["level"] = n
    counts, totals = [0] * 2, {0: 0}
    counts[0] += 2.7
    counts[1] = a[0] - a[1]
    totals[0] = a[0] - a[1]
    return a, samples[0]["level"], counts[0], counts[1], totals[0]


@njit
def quotients(a, b):
    return a / b, a // b, a % b, a**-b


@njit(error_model="numpy")
def quiet_quotients(a, b):
    return a / b, a // b, a % b, _inherited(a, b)


@njit
def _inherited(a, b):
    return a / b


@njit
def draws(seed):
    random.seed(seed)
    return random.random(), random.gauss(0.0, 1.0), random.normalvariate(1.0, 2.0)


@vectorize(["f4(f4, f4)", "f8(f8, f8)"])
def _added(a, b):
    return a + b


@njit
def ufunc_loops(x):
    return _added(x, 0.1), _added(x, 1)
