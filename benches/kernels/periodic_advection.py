"""Upwind advection with diffusion on a torus."""

import numpy as np


def kernel(q, cx, cy, steps):
    ny, nx = q.shape
    for _ in range(steps):
        new = np.empty_like(q)
        for j in range(ny):
            for i in range(nx):
                around = q[j, (i + 1) % nx] + q[j, i - 1] + q[(j + 1) % ny, i] + q[j - 1, i]
                flow = cx * (q[j, i] - q[j, i - 1]) + cy * (q[j, i] - q[j - 1, i])
                new[j, i] = q[j, i] - flow + 0.01 * (around - 4 * q[j, i])
        q = new
    return q
