"""Softened Lennard-Jones forces, with small vectors for each pair."""

import numpy as np


def kernel(x):
    force = np.zeros_like(x)
    for i in range(len(x)):
        for j in range(i):
            apart = x[i] - x[j]
            near = 1.0 / (np.sum(apart * apart) + 0.5)
            push = 24.0 * near**4 * (2.0 * near**3 - 1.0) * apart
            force[i] += push
            force[j] -= push
    return force
