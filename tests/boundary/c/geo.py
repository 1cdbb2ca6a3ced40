"""A library with one function of each kind. */ #error this is text ??/"""

import math

import numpy as np

WEIGHTS = np.linspace(1.0, 2.0, 3)


def root(x):
    """The square root /* of x */, or an error \\"""
    return math.sqrt(x)


def quotient(a, b):
    return a // b


def negative(x):
    return x < 0


def check(x):
    assert x > 0, "not positive"


def weighted(x, count):
    out = np.empty(count)
    for i in range(count):
        out[i] = x[i] * WEIGHTS[i % 3]
    return out


def tail(x):
    return x[1:]


def scale(x, factor):
    for i in range(len(x)):
        x[i] *= factor


def corner(grid):
    return grid[0, -1], (grid.shape[0], True), grid.T


def keywords(int, result, new, I, θ, pair, nothing):
    return int + result + new + I + θ + pair[0] * pair[1]


def turn(z):
    return z * 1j


def crowded(a, b, c, d, e, f, g, z, h, w):
    return a + b + c + d + e + f + g + 10 * z + 100 * h + 1000 * w


def endless(n):
    return endless(n + 1) * 0.5 + 1.0


def greet(n):
    print("hello", n, n / 2)


def halves(x, depth):
    kept = x * 2.0
    if depth > 0:
        return halves(kept[1:], depth - 1) + kept[-1]
    return kept + x[0]


def stages(x, stop):
    """Fails at the stage `stop`, each with other temporaries alive."""
    a, b = np.sort(x), np.zeros(len(x))
    for stage in range(4):
        row = np.cumsum(a + stage)
        a, b = (b + row, a) if stage % 2 else (b[::-1], row)
        b[: len(x) - (stop == stage)] += row
    both = np.concatenate((a, b))
    return both, halves(both, 2 if stop != 4 else 100)[1:], 1 // (stop - 5)
