"""Plan a trip with the compiled module and with its source. Run `pycc build` here first."""

import math
import sys
import time

import fast_route
import numpy as np
import route

PLACES = 600


def main() -> None:
    random = np.random.default_rng(1)
    lat, lon = random.uniform(36, 60, PLACES), random.uniform(-9, 30, PLACES)

    start = time.perf_counter()
    tour, length = fast_route.plan(lat, lon)
    compiled = time.perf_counter() - start
    print(f"A round trip through {PLACES} places in Europe: {length:,.0f} km")

    start = time.perf_counter()
    expected_tour, expected_length = route.plan(lat, lon)
    interpreted = time.perf_counter() - start
    if not (np.array_equal(tour, expected_tour) and math.isclose(length, expected_length)):
        sys.exit(f"CPython found another trip, of {expected_length:,.0f} km")

    print(f"CPython {interpreted * 1e3:6.0f} ms, for the same trip")
    print(f"pycc    {compiled * 1e3:6.0f} ms: {interpreted / compiled:.0f} times as fast")


if __name__ == "__main__":
    main()
