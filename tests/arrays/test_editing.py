"""Padding, splitting, inserting and deleting, and going by conditions or coordinates."""

from arrays.samples import (
    CUBE,
    MATRICES,
    MATRIX,
    MOST,
    VECTOR,
    crossed,
    flags,
    ints,
    layouts,
    numbered,
)
from harness import Row, table

MODES = ["constant", "edge", "reflect", "symmetric", "wrap"]

test_padding = table(
    *(
        Row(f"np.pad(a, ((b, c), (2, b)), '{mode}')", *crossed(MATRICES, [0, 1, 9], [0, 4, -1]))
        for mode in MODES
    ),
    Row("np.pad(a, 1), np.pad(a, (0, 2), constant_values=(7, 2.5))", CUBE, ints(1, 2, dtype="u1")),
    Row("np.pad(a, [[1], [2]], constant_values=((1, 2), (3, np.inf)))", MATRIX),
    Row("np.pad(a, b)", (VECTOR, MOST // 2), raises=MemoryError),
    Row("np.pad(a, 1, mode='mean')", VECTOR, refused="the modes are"),
    Row("np.pad(a, ((1, 1),) * 3)", MATRIX, refused="expected 1 or 2 items"),
    Row("np.pad(a, 1, 'edge', constant_values=1)", MATRIX, refused="does not go with"),
)

test_splitting = table(
    Row("x, y = np.split(a, 2, b)\nreturn x, y", *crossed(MATRICES, [0, 1, 2])),
    Row("tuple(np.array_split(a, 3))", *(numbered(n) for n in range(8))),
    Row("tuple(np.split(a, [b, 5]))", *crossed([VECTOR], [-9, -3, 0, 2, 6, 99])),
    Row("*np.hsplit(a, 2), *np.vsplit(a, (1,)), *np.unstack(a[:, None], axis=1)", MATRIX),
    Row("np.split(a, b)[0]", (VECTOR, 7), refused="known at build time"),
)

PLACES = [ints(), ints(2), ints(3, 0, 3), ints(-1, 1, 2), ints(0, 1, 9)]

test_inserting_and_deleting = table(
    Row("np.delete(a, b, c)", *crossed(layouts(3, 4), [0, -1, 3, 4], [0, 1])),
    Row("np.delete(a, b)", *crossed([VECTOR], [*PLACES, flags(7), flags(3)])),
    Row("np.delete(a, np.s_[::2], 1), np.delete(a, [0, 5])", MATRIX),
    Row("np.insert(a, b, 0.5, c)", *crossed(layouts(3, 4), [0, -1, 4, 5], [0, 1])),
    Row(
        "np.insert(a, 1, b, axis=1), np.insert(a, 2, b)", *crossed([MATRIX], [numbered(3), VECTOR])
    ),
    Row("np.insert(a, b, [0.5, 1.5, 2.5])", *crossed([VECTOR], PLACES)),
    Row("np.insert(a, b, 9)", *crossed([VECTOR], [ints(1, dtype="u1"), ints(1, 3, dtype="u1")])),
    Row("np.insert(a, (1, 3), 9, axis=1)", MATRIX),
)

test_conditions = table(
    Row("np.select([a < 3, a > 8, a > 4], [a, -a, 1], 0.5)", MATRIX, numbered(9, dtype="i2")),
    Row("np.select([a < 3], [a, a])", MATRIX, refused="one boolean condition for each"),
    Row("np.choose(a, [b, 0, -b])", *crossed([ints(0, 2, 1, 2), ints(0, 3, 0, 0)], [MATRIX])),
    Row("np.compress(b, a, 1), np.extract(a > 4, a)", *crossed([MATRIX], [flags(4), flags(9)])),
    Row("np.putmask(a, a > 4, b)", *crossed([MATRIX.T], [0.5, -VECTOR, VECTOR[:0]])),
    Row("np.fill_diagonal(a, b)", *crossed([*MATRICES, CUBE, numbered(2, 2, 2)], [0, numbered(2)])),
    Row("np.put_along_axis(a, b[:, None], 0.5, 1)", *crossed([MATRIX], PLACES)),
    Row("np.take(a, [2, 0], 0, a[:2])", MATRIX),
)

test_coordinates = table(
    Row(
        "np.triu_indices(a, b), np.tril_indices(a, b, 3), np.diag_indices(a)",
        *crossed([0, 4], [-1, 0, 1]),
    ),
    Row(
        "a[np.triu_indices_from(a, 1)], np.tril_indices_from(a), np.diag_indices_from(a)",
        MATRIX,
        MATRIX[:, 1:],
    ),
    Row("np.unravel_index(b, a.shape)", *crossed([CUBE], [0, 59, 60, -1, ints(7, 33), ints(61)])),
    Row("np.ravel_multi_index((a, b), (4, 3))", *crossed(PLACES, [2, 3])),
    Row("np.fromfunction(ramp, (a, 3)), np.fromfunction(ramp, (2, a), dtype=int)", 4),
    Row(
        "np.apply_along_axis(np.sum, b, a), np.apply_along_axis(ramp, b, a, 2)",
        *crossed([CUBE, CUBE[:0]], [0, 1, -1]),
    ),
    Row(
        "np.lib.stride_tricks.sliding_window_view(a, (2, b))",
        *crossed(layouts(3, 4), [0, 3, 5, -1]),
    ),
    Row("sliding_window_view(a, 3, axis=b).mean(-1)", *crossed([MATRIX], [0, -1])),
    preamble="""
    from numpy.lib.stride_tricks import sliding_window_view
    def ramp(i, j): return 10 * i + j
    """,
)
