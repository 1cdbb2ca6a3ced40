"""A matrix times a vector, and its transpose times that, accumulating in arrays."""

import numpy as np


def kernel(a, x):
    rows, columns = a.shape
    middle, y = np.zeros(rows), np.zeros(columns)
    for i in range(rows):
        for j in range(columns):
            middle[i] += a[i, j] * x[j]
    for j in range(columns):
        for i in range(rows):
            y[j] += a[i, j] * middle[i]
    return y
