"""The kernels of threads.py."""

import math

import numpy as np
from pycc import prange


def escape_times(n, limit):
    counts = np.empty((n, n), np.int32)
    for row in prange(n):
        for column in range(n):
            c, z, k = complex(3 * column / n - 2, 2 * row / n - 1), 0j, 0
            while k < limit and z.real * z.real + z.imag * z.imag < 4:
                z, k = z * z + c, k + 1
            counts[row, column] = k
    return counts


def pair_energy(points):
    total = 0.0
    for i in prange(len(points)):
        for j in range(i):
            dx, dy = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
            total += 1 / math.sqrt(dx * dx + dy * dy + 0.01)
    return total


def log_likelihood(x):
    total = 0.0
    for i in prange(x.size):
        total += math.log(1 + math.exp(-x[i]))
    return total


def smoothed(u):
    out = np.zeros_like(u)
    for i in prange(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            out[i, j] = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])
    return out


def row_medians(m):
    out = np.empty(len(m))
    for i in prange(len(m)):
        out[i] = np.sort(m[i])[m.shape[1] // 2]
    return out


def column_squares(m):
    total = np.zeros(m.shape[1])
    for i in prange(len(m)):
        total += m[i] * m[i]
    return total


def dot(x):
    total = 0.0
    for i in prange(x.size):
        total += x[i] * x[i]
    return total


def waves(x):
    return np.sin(x) * np.exp(-x * x) + 0.5 * x


def scaled(x):
    return 2.5 * x + 1


def spread(x):
    return ((x - 0.5) ** 2).sum()


def square(m):
    return m @ m
