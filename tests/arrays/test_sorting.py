"""Sorting, medians and distinct values."""

import numpy as np
from harness import Row, table

RANDOM = np.random.default_rng(0)
DTYPES = ("?", "u1", "i2", "u8", "i8", "f4", "f8")
LENGTHS = (0, 1, 2, 7, 8, 9, 16, 17, 100, 1001)
VECTORS = [(RANDOM.random(n) * 40).astype(dtype) for dtype in DTYPES for n in LENGTHS]
SPECIAL = np.array([2.0, np.nan, -np.inf, 1.0, np.nan, np.inf, 2.0, 0.0] * 3)
PARTS = (1.0, np.nan, -2.0)
COMPLEX = np.array([complex(x, y) for x in PARTS for y in PARTS] * 2)
BLOCK = RANDOM.integers(0, 9, (3, 11, 4)).astype("f8")
BLOCKS = (BLOCK, BLOCK.T, BLOCK[::-1, ::2], BLOCK[:, :0], np.where(BLOCK == 8, np.nan, BLOCK))
ALONG_AXES = [(block, axis) for block in BLOCKS for axis in range(-4, 4)]

test_sorting = table(
    Row("np.sort(a), np.argsort(a, kind='stable')", *VECTORS, SPECIAL, SPECIAL[::-3], COMPLEX),
    Row("np.sort(a, b), a.argsort(b, stable=True)", *ALONG_AXES),
    Row("np.sort(a, axis=None), np.argsort(a, None, 'stable')", *BLOCKS),
    Row("a.sort(axis=0)", *BLOCKS),
    Row("a[1::2].sort()", SPECIAL),
    Row("np.sort([a, 3, 1.5])", 2),
    Row("np.sort(a, kind='bubble')", SPECIAL, refused="`kind` must be"),
)

test_from_sorted = table(
    Row("np.median(a)", *VECTORS, SPECIAL, *BLOCKS),
    Row("np.median(a, axis=b)", *((block, axis) for block in BLOCKS for axis in (0, 1, -1, 3))),
    Row("np.unique(a)", *VECTORS, SPECIAL, *BLOCKS),
    Row("np.unique(a, return_counts=True)", SPECIAL, refused="return_counts"),
)
