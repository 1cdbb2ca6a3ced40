"""Functions for pycc to compile. Each one is listed in pycc.toml."""

import numpy as np
from numpy.typing import NDArray


def rms_error(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    """The root of the mean squared difference."""
    return float(np.sqrt(((a - b) ** 2).mean()))
