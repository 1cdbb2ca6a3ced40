"""Gauss-Seidel sweeps for Poisson's equation, with the last sweep's greatest change."""


def kernel(p, source, sweeps):
    change = 0.0
    for _ in range(sweeps):
        change = 0.0
        for i in range(1, p.shape[0] - 1):
            for j in range(1, p.shape[1] - 1):
                new = 0.25 * (p[i - 1, j] + p[i + 1, j] + p[i, j - 1] + p[i, j + 1] - source[i, j])
                change = max(change, abs(new - p[i, j]))
                p[i, j] = new
    return change
