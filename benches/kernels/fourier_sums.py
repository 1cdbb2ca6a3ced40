"""The periodogram of unevenly spaced samples."""

import math

import numpy as np


def kernel(times, values, frequencies):
    power = np.empty(frequencies.size)
    for k in range(frequencies.size):
        real = imag = 0.0
        for n in range(times.size):
            phase = frequencies[k] * times[n]
            real += values[n] * math.cos(phase)
            imag += values[n] * math.sin(phase)
        power[k] = (real * real + imag * imag) / times.size
    return power
