"""Seeded arrays of every dtype, in the layouts that change how NumPy walks them."""

import itertools

import numpy as np

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]


def noise(shape, dtype="f8", seed=0):
    """Integers from their whole range, or floats whose sum shows the order of the additions."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    real, imag = (random.normal(size=shape) * 4 ** random.normal(size=shape) for _ in range(2))
    return np.array(real + 1j * imag if dtype.kind == "c" else real, dtype)


def layouts(shape, dtype="f8", seed=0):
    """One shape with its axes in each order: whole, cut from longer rows, stepped and reversed."""
    for order in itertools.permutations(range(len(shape))):
        lengths = [shape[k] for k in order]
        whole = noise(lengths, dtype, seed)
        cut = noise([*lengths[:-1], lengths[-1] + 3], dtype, seed)[..., 1:-2]
        stepped = noise([2 * lengths[0], *lengths[1:]], dtype, seed)[::2]
        for stored in (whole, cut, stepped, whole[::-1], whole[..., ::-1]):
            yield stored.transpose(np.argsort(order))


def in_layouts(*shapes, dtype="f8"):
    return [a for shape in shapes for a in layouts(shape, dtype)]
