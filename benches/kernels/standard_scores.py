"""Scales each column to mean 0 and variance 1, and returns the transpose."""

import numpy as np


def kernel(table):
    mean = table.sum(axis=0) / len(table)
    spread = np.sqrt(((table - mean) ** 2).sum(axis=0) / len(table))
    return ((table - mean) / spread).T.copy()
