"""Heat one edge of a plate, on a GPU. Run `pycc build` here first."""

import fast_plate
import numpy as np

SIDE, GROUP, STEPS, RATE = 256, 16, 400, 0.2


def main() -> None:
    u = np.zeros((SIDE, SIDE), np.float32)
    u[0] = 100

    # The two arrays stay on the device for all the steps.
    now, then = fast_plate.to_device(u), fast_plate.to_device(u)
    step = fast_plate.diffuse[(SIDE // GROUP, SIDE // GROUP), (GROUP, GROUP)]
    for _ in range(STEPS):
        step(now, RATE, then)
        now, then = then, now
    found = now.copy_to_host()
    print(f"After {STEPS} steps it is {found[10, SIDE // 2]:.1f} degrees ten points from the edge")

    for _ in range(STEPS):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += RATE * (around - 4 * u[1:-1, 1:-1])
    print(f"The plate differs from NumPy's by {abs(found - u).max()}")


if __name__ == "__main__":
    main()
