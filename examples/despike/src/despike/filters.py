"""The source of `despike._filters`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .windows import around

# The standard deviation of a normal distribution whose median absolute deviation is 1.
DEVIATION = 1.4826


def running_median(signal: NDArray[Any], reach: int = 3) -> NDArray[Any]:
    """The median of each sample and of `reach` samples on either side of it."""
    medians = np.empty_like(signal)
    for i in range(len(signal)):
        medians[i] = np.median(around(signal, i, reach))
    return medians


def hampel(signal: NDArray[np.float64], reach: int = 3, sigmas: float = 3.0) -> NDArray[np.float64]:
    """The signal, with the running median in place of each sample that is far from it."""
    cleaned = running_median(signal, reach)
    for i, median in enumerate(cleaned):
        spread = DEVIATION * np.median(np.abs(around(signal, i, reach) - median))
        if abs(signal[i] - median) <= sigmas * spread:
            cleaned[i] = signal[i]
    return cleaned
