"""Heat spreading through a plate whose edges are held at their temperatures."""

import numpy as np
from numpy.typing import NDArray
from pycc import gpu


def diffuse(u: NDArray[np.float32], rate: np.float32, out: NDArray[np.float32]) -> None:
    """One step in time, with a work item for each point."""
    j, i = gpu.global_id(0), gpu.global_id(1)
    if 0 < i < u.shape[0] - 1 and 0 < j < u.shape[1] - 1:
        around = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]
        out[i, j] = u[i, j] + rate * (around - 4 * u[i, j])
