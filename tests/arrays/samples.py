"""Arrays of every dtype and layout, whose elements can be told apart."""

import itertools
import math

import numpy as np
from harness.operands import DTYPES

LEAST, MOST = -(2**63), 2**63 - 1


def numbered(*shape, dtype="f8"):
    """Values that count up in C order. Floats include a NaN and a negative zero."""
    count = np.arange(1, math.prod(shape) + 1)
    kind = np.dtype(dtype).kind
    values = (count % 3 != 0 if kind == "b" else count).astype(dtype)
    if kind == "c":
        values.imag = -count
    if kind in "fc":
        values[3:4], values[5:6] = np.nan, -0.0
    return values.reshape(shape).copy()


def spaced(a, steps):
    """The same values, in a larger block of memory with these steps."""
    block = np.zeros([n * abs(step) + 1 for n, step in zip(a.shape, steps)], a.dtype)
    part = block[tuple(slice(None, None, step) for step in steps)][tuple(map(slice, a.shape))]
    part[...] = a
    return part


def layouts(*shape, dtype="f8"):
    """One array in C order, Fortran order, padded rows, reversed, with gaps, and rotated."""
    a = numbered(*shape, dtype=dtype)
    if not shape:
        return [a]
    rank = len(shape)
    rotated = np.moveaxis(np.moveaxis(a, 0, -1).copy(), -1, 0)
    steps = [(1,) * rank, (-1,) * rank, (2, -3, 1, 2)[:rank]]
    return [a, np.asfortranarray(a), *(spaced(a, each) for each in steps), rotated]


def samples(rank, dtype="f8"):
    """Every layout of a usual shape, of shapes with an axis of length 1, and of empty ones."""
    usual = (3, 4, 5, 2)[:rank] if rank != 1 else (7,)
    shapes = [usual]
    shapes += [(*usual[:k], n, *usual[k + 1 :]) for n in (1, 0) for k in range(rank)]
    return [a for shape in shapes for a in layouts(*shape, dtype=dtype)]


def every_dtype(*shape):
    return [numbered(*shape, dtype=dtype) for dtype in DTYPES]


def crossed(*choices):
    """The tuples of arguments for every combination."""
    return list(itertools.product(*choices))


def ints(*values, dtype="i8"):
    return np.array(values, dtype)


def flags(*shape, seed=0):
    return np.asarray(np.random.default_rng(seed).random(shape) < 0.5)


SCALAR, VECTOR, MATRIX, CUBE = numbered(), numbered(7), numbered(3, 4), numbered(3, 4, 5)
VECTORS, MATRICES, CUBES = samples(1), samples(2), samples(3)
ANY_RANK = [SCALAR, *VECTORS, *MATRICES, *CUBES]
