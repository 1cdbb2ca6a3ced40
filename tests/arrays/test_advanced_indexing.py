"""Masks and integer arrays, and the functions that find or take elements."""

import numpy as np
from arrays.samples import (
    ANY_RANK,
    CUBE,
    CUBES,
    LEAST,
    MATRICES,
    MATRIX,
    MOST,
    SCALAR,
    VECTOR,
    VECTORS,
    crossed,
    every_dtype,
    flags,
    ints,
    layouts,
    numbered,
    samples,
)
from harness import Row, table

INDICES = [ints(0), ints(2, 0, -1, 2), ints(), ints(0, 7), ints(-8), ints(MOST), ints(LEAST, 0)]
GRID = ints(0, 2, 1, -1, 2, 0).reshape(2, 3)
PAIRS = [
    (ints(0, 2, -1), ints(1, 1, 3)),
    (ints(1), ints(0, 3)),
    (ints(0, 1), ints(0, 1, 2)),
    (ints(), ints(9)),
    (ints(0, 1), ints(0, 9)),
]
MIXTURES = [
    ":, b, c",
    "b, :, c",
    "b, ..., c",
    ":, b, ..., c",
    ":, b, None, c",
    "0, :, c",
    "1:, 0, c",
    "b[:, None], ::-2, c",
    "None, b, c, 1:",
    "b[:, None, None], c[:, None], c",
]
MASKED = [(a, flags(*a.shape, seed=seed)) for a in ANY_RANK for seed in (0, 2)]
TRIPLES = [(a, *pair) for a in (*layouts(3, 4, 5), numbered(3, 4, 0)) for pair in PAIRS]

test_loads = table(
    Row("a[b, c]", *((MATRIX, *pair) for pair in PAIRS), message=True, id="messages"),
    Row("a[b]", *crossed([*VECTORS, *MATRICES], INDICES), (VECTOR, GRID)),
    Row("a[:, b]", *crossed(MATRICES, INDICES), (CUBE, GRID.T)),
    Row("a[b]", *((VECTOR, ints(3, 0, dtype=dtype)) for dtype in ("i1", "u1", "i4", "u8"))),
    Row("a[b], a[c]", *((a, ints(2, 0), flags(5)) for a in every_dtype(5))),
    Row("a[b, c]", *((a, *pair) for a in MATRICES for pair in PAIRS)),
    *(Row(f"a[{index}]", *TRIPLES) for index in MIXTURES),
    Row(
        "a[[2, 0]], a[[[0], [b]], [1, 2]], a[(0, 1), (1, b)], a[range(2)]", (MATRIX, 2), (MATRIX, 3)
    ),
    Row("a[[]], a[:, []], a[[True, False, True]]", MATRIX, numbered(4, 4)),
    Row("a[b], a[:, b]", *crossed([MATRIX, numbered(3, 0)], [np.array(1), np.array(4)])),
    Row("a[b]", *MASKED),
    Row(
        "a[b]", *crossed([MATRIX], [flags(3, 5), flags(2, 4), flags(0, 4), flags(4)]), message=True
    ),
    Row("a[b], a[:, c], a[..., 1:, d]", *crossed(CUBES, [flags(3, 4)], [flags(4, 5)], [flags(5)])),
    Row("a[b, :, c]", *crossed([CUBE], [ints(1, 0, 1, dtype="?")], [ints(1, 4), ints(1, 2, 3)])),
    Row("a[b], a[:, b], a[0, b, [1, 2][:1]]", (MATRIX, True), (MATRIX, False)),
    Row("a[a > 2], a[~np.isnan(a)].sum(), a[np.nonzero(a > 2)]", *MATRICES),
    Row("a[np.ix_(b, c)], np.ix_([0, 1], c)", (MATRIX, ints(2, 0), flags(4))),
    Row("x = a[b]\na[0] = -1.0\nb[0] = 99\nreturn x + 1", (VECTOR, ints(0, 1))),
    Row("a[b]", (VECTOR, VECTOR), refused="integer or boolean"),
    Row("a[b]", (VECTOR, flags(2, 2)), refused="too many indices"),
)

ORDER = ints(3, 0, 2, 1)
BITS = ints(1, 0, 1, 1, 0, dtype="?")

test_stores = table(
    Row("a[b] = 0.5", *crossed([*VECTORS, *MATRICES], INDICES)),
    Row("a[b] = c", *crossed(VECTORS, INDICES[:4], [-numbered(n) for n in (1, 4)])),
    Row(
        "a[b] = c",
        *crossed([MATRIX], [ints(2, 0)], [-numbered(4), -numbered(2, 1), -CUBE[:1, :2, :4]]),
    ),
    *(Row(f"a[{index}] = -a[{index}]", *TRIPLES) for index in MIXTURES[1::3]),
    Row("a[b] += 1", (VECTOR, ints(1, 1, 2, -6))),
    Row("a[[0, 2], [1, 1]] = [7, b]", (numbered(3, 4, dtype="u1"), 9), (GRID.T.astype("u1"), 256)),
    Row("a[b] = c", (ORDER, ints(0, 1), np.array([2.9, -1.5]))),
    Row("a[a] = b", (ORDER, ints(100, 200, 300, 400))),
    Row("a[b] = c", (ORDER, ORDER, ORDER[::-1]), (ORDER, ints(1, 2, 3, 0), ORDER)),
    Row("a[b] = 0.5", *MASKED, (MATRIX, flags(3, 5)), (MATRIX, flags(0, 4))),
    Row("a[b] = c", *crossed(layouts(5), [BITS], [-numbered(n) for n in range(5)]), message=True),
    Row("a[b] *= 2", *((a, flags(*a.shape)) for a in MATRICES)),
    Row("a[b] = c\na[:, d] = 0.5", (MATRIX, BITS[:3], -numbered(4), flags(4))),
    Row("a[a > 2] = a[0]\na[np.isnan(a)] = -1", *layouts(7)),
    Row("a[a[::-1]] = False", BITS),
    Row("a[b] = a[:3].copy()\nreturn a", (numbered(5), BITS)),
    Row("a[b] = 1\na[[0]] = 0", *((a, BITS) for a in every_dtype(5))),
    Row("a[b] = 0.5", (MATRIX, True), (MATRIX, False)),
    Row("a[a > 0] = a", MATRIX, refused="0 or 1 dimensions"),
)

MODES = "np.take(a, b, mode='wrap'), a.take(b, -1, mode='clip')"

test_functions = table(
    Row("np.nonzero(a), np.where(a)", *VECTORS, *samples(2, "?"), *samples(3, "i1")),
    Row("np.argwhere(a), np.flatnonzero(a)", SCALAR, 0 * SCALAR, *VECTORS, *samples(3, "?")),
    Row("a.nonzero()", *(np.arange(80_000).reshape(2, -1) % n == 0 for n in (1, 65, 79_999))),
    Row("a.nonzero()", np.array([0, 1j, 1, -0.0, np.nan])),
    Row("np.nonzero(a)", SCALAR, refused="at least one dimension"),
    Row("np.take(a, b)", *crossed([SCALAR, *VECTORS, *MATRICES], INDICES)),
    Row("np.take(a, b, c)", *crossed(CUBES, [*INDICES, GRID], range(-4, 4))),
    Row("np.take(a, b, axis=c)", *crossed([*VECTORS, *MATRICES], [0, -3, 7], [0, -1])),
    Row("a.take(b, axis=1), np.take([1, 2, 3], b), a.take([[1], [0]])", (CUBE, GRID)),
    Row(MODES, *crossed(layouts(3, 4), [ints(-13, -1, 0, 5, 12, 40), ints()])),
    Row("np.take(a, 0, mode='nearest')", VECTOR, refused="`mode` must be"),
    Row(
        "np.take_along_axis(a, b, c)",
        *crossed(layouts(2, 3), [GRID, GRID % 2, GRID[:1], GRID.T, GRID[:, :0]], [0, -1, 2]),
    ),
    Row("np.take_along_axis(a, b, None)", (MATRIX, ints(11, -2))),
    Row(
        "np.put(a, b, c)",
        *crossed(layouts(3, 4), [ints(0, -1, 5), ints()], [VECTOR[:2], VECTOR[:0]]),
    ),
    Row("a.put(b, 0.5, 'wrap')", (MATRIX, ints(13, -14)), (numbered(0, 2), ints(0))),
    Row("a.put([b], 0.5)", (MATRIX, 12)),
)
