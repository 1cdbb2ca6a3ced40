"""Layer normalisation."""

import numpy as np


def kernel(x, gain, shift):
    rows, width = x.shape
    centred = x - (x.sum(axis=1) / np.float32(width)).reshape(rows, 1)
    variance = (centred * centred).sum(axis=1) / np.float32(width)
    return centred / np.sqrt(variance + np.float32(1e-5)).reshape(rows, 1) * gain + shift
