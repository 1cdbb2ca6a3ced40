"""Each function shows one thing. Tests find a line by its text."""

import math

import numpy as np
from pycc import prange
from sibling import doubled


def typed(a, n):
    total = 0.0
    pairs = [(1, a[0])]
    for x in a:
        total += x
    for item in (n, 2.5):
        scaled = doubled(item)
    half = doubled(a)[::2]
    return total, half, len(pairs) + scaled


def memory(a, b):
    gap = a - b
    small = np.zeros(3)
    small[len(a) % 3] = 1.0
    weights = np.exp(gap * gap)
    a[1:] = a[:-1]
    return weights / weights.sum(), small[len(b) % 3]


def stepping(x, steps):
    for _ in range(steps):
        force = -x
        force[0] = 0.0
        x = force[::-1] * 2
    return x


def checks(a, picks, out, n):
    first = a[n]
    for i in range(len(picks)):
        pick = picks[i]
        value = a[pick]
        out[i] = value + first
        n += int(pick)
    return 1 / n


def scale(a):
    for i in range(len(a)):
        a[i] *= 3


def total(a):
    s = 0.0
    for i in range(len(a)):
        s += a[i]
    return s


def previous(a, out):
    for i in range(len(a)):
        out[i] = a[i - 9]


def obstacles(a, out):
    for i in range(len(a)):
        out[i] = math.log10(a[i])
    for j in range(1, len(a)):
        a[j] = a[j - 1] * 0.5 + a[j]
    x = 0.5
    for k in range(len(a)):
        x = x * x + a[k]
    while x > 1:
        x = x / 3
    for m in range(len(a)):
        if a[m] == x:
            return m
    return -1


def shapes_of_loops(a, out):
    for col in range(a.shape[1]):
        for row in range(a.shape[0]):
            a[row, col] += 1
    for i in range(len(out)):
        out[i] = 0.0
    for k in range(3):
        out[k] = a[k, k]


def shared(a):
    for i in prange(len(a)):
        a[i] += 1
    for j in range(1, len(a)):
        a[j] += a[j - 1]
    return np.sqrt(a)


def ratio(x, y):
    return x / y


def as_hinted(a, counts, out):
    for i in range(len(a)):
        out[i] = np.exp(a[i]) + np.sqrt(a[i])
    for j in range(1, len(a)):
        out[j] = a[j - 1] * 0.5 + 1 / a[j]
    n = np.int64(0)
    for count in counts:
        n += count
    return n


def both(doubles, singles):
    scale(doubles)
    scale(singles)


def columns(m, out):
    for j in range(m.shape[1]):
        for i in range(len(m)):
            out[j] += m[i, j]
