"""A short round trip through places on the globe: nearest neighbours first, then 2-opt."""

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS_KM = 6371.0
SMALLEST_GAIN_KM = 1e-6


def distances(lat: NDArray[np.float64], lon: NDArray[np.float64]) -> NDArray[np.float64]:
    """Kilometres between every two places, from their coordinates in degrees."""
    phi, lam = np.radians(lat), np.radians(lon)
    north = np.sin((phi[:, None] - phi) / 2) ** 2
    east = np.sin((lam[:, None] - lam) / 2) ** 2
    haversine = north + np.outer(np.cos(phi), np.cos(phi)) * east
    angle: NDArray[np.float64] = 2 * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))
    return EARTH_RADIUS_KM * angle


def nearest_first(km: NDArray[np.float64], start: int) -> NDArray[np.int64]:
    tour = np.empty(len(km), np.int64)
    visited = np.zeros(len(km), np.bool_)
    here = start
    for stop in range(len(km)):
        tour[stop] = here
        visited[here] = True
        here = int(np.argmin(np.where(visited, np.inf, km[here])))
    return tour


def untangle(km: NDArray[np.float64], tour: NDArray[np.int64]) -> None:
    """Reverse stretches of the tour, in place, for as long as that shortens it."""
    improved = True
    while improved:
        improved = False
        for i in range(len(tour)):
            for j in range(i + 2, len(tour)):
                a, b, c, d = tour[i - 1], tour[i], tour[j - 1], tour[j]
                if km[a, b] + km[c, d] - km[a, c] - km[b, d] > SMALLEST_GAIN_KM:
                    tour[i:j] = tour[i:j][::-1]
                    improved = True


def plan(
    lat: NDArray[np.float64], lon: NDArray[np.float64], start: int = 0
) -> tuple[NDArray[np.int64], float]:
    """Return the order in which to visit the places, and the trip's length in kilometres."""
    if len(lat) != len(lon):
        raise ValueError(f"{len(lat)} latitudes, but {len(lon)} longitudes")
    km = distances(lat, lon)
    tour = nearest_first(km, start)
    untangle(km, tour)
    return tour, km[tour, np.roll(tour, 1)].sum()
