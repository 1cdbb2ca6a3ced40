"""A Gaussian estimate of a density."""

import math

import numpy as np


def kernel(grid, samples, width):
    density = np.empty(grid.size)
    for i in range(grid.size):
        total = 0.0
        for sample in samples:
            z = (grid[i] - sample) / width
            total += math.exp(-0.5 * z * z)
        density[i] = total / (samples.size * width * math.sqrt(2 * math.pi))
    return density
