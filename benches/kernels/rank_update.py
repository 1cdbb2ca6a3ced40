"""Adds a multiple of a Gram matrix to a lower triangle, in place."""


def kernel(c, a, alpha):
    for i in range(c.shape[0]):
        for j in range(i + 1):
            for k in range(a.shape[1]):
                c[i, j] += alpha * a[i, k] * a[j, k]
