"""A filter with a finite impulse response."""

import numpy as np


def kernel(signal, taps):
    out = np.zeros(signal.size - taps.size + 1)
    for n in range(out.size):
        for k in range(taps.size):
            out[n] += taps[k] * signal[n + taps.size - 1 - k]
    return out
