"""Heat in a block, updated in place from its own neighbours."""


def kernel(t, steps):
    for _ in range(steps):
        t[1:-1, 1:-1, 1:-1] += 0.1 * (
            t[2:, 1:-1, 1:-1]
            + t[:-2, 1:-1, 1:-1]
            + t[1:-1, 2:, 1:-1]
            + t[1:-1, :-2, 1:-1]
            + t[1:-1, 1:-1, 2:]
            + t[1:-1, 1:-1, :-2]
            - 6.0 * t[1:-1, 1:-1, 1:-1]
        )
