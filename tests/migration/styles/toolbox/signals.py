import numpy as np
from numba import njit

from . import weights

GAIN = 3.0


@njit(cache=True)
def clamp(x, low, high):
    return min(max(x, low), high)


def smooth(x):
    out = np.zeros(len(x))
    for i in range(len(x)):
        for k, weight in enumerate(weights.WINDOW):
            out[i] += GAIN * weight * x[clamp(i + k - 2, 0, len(x) - 1)]
    return out
