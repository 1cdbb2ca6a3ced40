"""Fourth-order horizontal smoothing of a weather model's field, with limited fluxes."""

import numpy as np


def kernel(q, strength):
    bend = 4.0 * q[1:-1, 1:-1] - (q[2:, 1:-1] + q[:-2, 1:-1] + q[1:-1, 2:] + q[1:-1, :-2])
    east = bend[1:, 1:-1] - bend[:-1, 1:-1]
    east = np.where(east * (q[2:-1, 2:-2] - q[1:-2, 2:-2]) > 0, 0.0, east)
    north = bend[1:-1, 1:] - bend[1:-1, :-1]
    north = np.where(north * (q[2:-2, 2:-1] - q[2:-2, 1:-2]) > 0, 0.0, north)
    return q[2:-2, 2:-2] - strength * (east[1:] - east[:-1] + north[:, 1:] - north[:, :-1])
