"""Shallow-water waves on a staggered grid, in place."""


def kernel(h, u, v, dt, steps):
    for _ in range(steps):
        u[:, 1:-1] -= 9.81 * dt * (h[:, 1:] - h[:, :-1])
        v[1:-1, :] -= 9.81 * dt * (h[1:, :] - h[:-1, :])
        east = 0.5 * (h[:, 1:] + h[:, :-1]) * u[:, 1:-1]
        north = 0.5 * (h[1:, :] + h[:-1, :]) * v[1:-1, :]
        h[1:-1, 1:-1] -= dt * (
            east[1:-1, 1:] - east[1:-1, :-1] + north[1:, 1:-1] - north[:-1, 1:-1]
        )
