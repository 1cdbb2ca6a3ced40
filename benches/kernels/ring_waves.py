"""Burgers' equation on a ring, by the midpoint rule."""

import numpy as np


def slope(u):
    ahead, behind = np.roll(u, -1), np.roll(u, 1)
    return -0.5 * u * (ahead - behind) + 0.4 * (ahead - 2.0 * u + behind)


def kernel(u, dt, steps):
    for _ in range(steps):
        u = u + dt * slope(u + 0.5 * dt * slope(u))
    return u
