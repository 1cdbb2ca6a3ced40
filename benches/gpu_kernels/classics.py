"""The five kernels that the tests and the benchmark run."""

import numpy as np
from pycc import gpu

TILE = 16
GROUP = 256
BINS = 256


def saxpy(a, x, y):
    """y += a x"""
    i = gpu.global_id(0)
    if i < x.shape[0]:
        y[i] = a * x[i] + y[i]


def stencil(u, out):
    j, i = gpu.global_id(0), gpu.global_id(1)
    if 0 < i < u.shape[0] - 1 and 0 < j < u.shape[1] - 1:
        out[i, j] = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


def at(a, i, j):
    return a[i, j] if i < a.shape[0] and j < a.shape[1] else np.float32(0)


def matmul(a, b, c):
    left = gpu.shared_array((TILE, TILE), np.float32)
    right = gpu.shared_array((TILE, TILE), np.float32)
    x, y = gpu.local_id(0), gpu.local_id(1)
    j, i = gpu.global_id(0), gpu.global_id(1)
    total = np.float32(0)
    for start in range(0, a.shape[1], TILE):
        left[y, x] = at(a, i, start + x)
        right[y, x] = at(b, start + y, j)
        gpu.barrier()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        gpu.barrier()
    if i < c.shape[0] and j < c.shape[1]:
        c[i, j] = total


def reduce_sum(x, out):
    partial = gpu.shared_array(GROUP, np.float32)
    i, own = gpu.global_id(0), gpu.local_id(0)
    partial[own] = x[i] if i < x.shape[0] else np.float32(0)
    gpu.barrier()
    step = gpu.local_size(0) // 2
    while step > 0:
        if own < step:
            partial[own] += partial[own + step]
        gpu.barrier()
        step //= 2
    if own == 0:
        gpu.atomic_add(out, 0, partial[0])


def histogram(x, counts):
    i = gpu.global_id(0)
    if i < x.shape[0]:
        gpu.atomic_add(counts, int(x[i] * BINS), 1)
