"""Implicit vertical mixing: one tridiagonal system in each column of the atmosphere."""

import numpy as np


def kernel(t, mixing):
    nx, ny, nz = t.shape
    out = np.empty_like(t)
    for i in range(nx):
        for j in range(ny):
            upper, right = np.zeros(nz), np.zeros(nz)
            upper[0] = -mixing[i, j, 0] / (1 + mixing[i, j, 0])
            right[0] = t[i, j, 0] / (1 + mixing[i, j, 0])
            for k in range(1, nz):
                below, above = mixing[i, j, k - 1], mixing[i, j, k]
                pivot = 1 + below + above + below * upper[k - 1]
                upper[k] = -above / pivot
                right[k] = (t[i, j, k] + below * right[k - 1]) / pivot
            out[i, j, nz - 1] = right[nz - 1]
            for k in range(nz - 2, -1, -1):
                out[i, j, k] = right[k] - upper[k] * out[i, j, k + 1]
    return out
