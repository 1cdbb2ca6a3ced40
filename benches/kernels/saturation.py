"""The entropy of saturated air, over water or over ice."""

import math

import numpy as np


def kernel(temperature, pressure):
    out = np.empty_like(temperature)
    for j in range(temperature.shape[0]):
        for i in range(temperature.shape[1]):
            t = temperature[j, i]
            if t > 273.15:
                vapour = 611.2 * math.exp(17.62 * (t - 273.15) / (t - 30.03))
            else:
                vapour = 611.2 * math.exp(22.46 * (t - 273.15) / (t - 0.53))
            ratio = 0.622 * vapour / (pressure[j, i] - vapour)
            out[j, i] = 1005 * math.log(t) - 287 * math.log(pressure[j, i]) + 2.5e6 * ratio / t
    return out
