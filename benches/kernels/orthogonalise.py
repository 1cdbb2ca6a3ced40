"""The modified Gram-Schmidt process, on columns."""

import numpy as np


def kernel(a):
    q = a.copy()
    for k in range(q.shape[1]):
        q[:, k] /= np.sqrt(np.sum(q[:, k] * q[:, k]))
        for j in range(k + 1, q.shape[1]):
            q[:, j] -= np.sum(q[:, k] * q[:, j]) * q[:, k]
    return q
