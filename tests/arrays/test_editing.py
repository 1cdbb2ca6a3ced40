"""Padding, splitting, inserting and deleting, and going by conditions or coordinates."""

import numpy as np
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
BLOCKS = [np.arange(12).reshape(3, 4) ** 2 % 7 * k for k in (1, 0.25)]
BLOCKS += [BLOCKS[0][:1], BLOCKS[0][:0]]

test_padding = table(
    *(
        Row(f"np.pad(a, ((b, c), (2, b)), '{mode}')", *crossed(MATRICES, [0, 1, 9], [0, 4, -1]))
        for mode in MODES
    ),
    Row("np.pad(a, 1), np.pad(a, (0, 2), constant_values=(7, 2.5))", CUBE, ints(1, 2, dtype="u1")),
    Row("np.pad(a, [[1], [2]], constant_values=((1, 2), (3, np.inf)))", MATRIX),
    Row("np.pad(a, b)", (VECTOR, MOST // 2), raises=MemoryError),
    *(
        Row(f"np.pad(a, ((b, 2), (1, b)), {options})", *crossed(BLOCKS, [0, 2, 11]), ulps=2)
        for options in [
            "'maximum'",
            "'minimum', stat_length=b",
            "'mean', stat_length=(2, 9)",
            "'median'",
            "'linear_ramp', end_values=(5, -1.5)",
            "'reflect', reflect_type='odd'",
            "'symmetric', reflect_type='odd'",
        ]
    ),
    Row(
        "np.pad(a, b), np.pad(a, b, 'empty').shape", *crossed([MATRIX], [ints(1, 2), ints(1, 2, 3)])
    ),
    Row("np.pad(a, 1, mode='blur')", VECTOR, refused="the modes are"),
    Row("np.pad(a, ((1, 1),) * 3)", MATRIX, refused="expected 1 or 2 items"),
    Row("np.pad(a, 1, 'edge', constant_values=1)", MATRIX, refused="does not go with"),
)

test_splitting = table(
    Row("x, y = np.split(a, 2, b)\nreturn x, y", *crossed(MATRICES, [0, 1, 2])),
    Row("tuple(np.array_split(a, 3))", *(numbered(n) for n in range(8))),
    Row("tuple(np.split(a, [b, 5]))", *crossed([VECTOR], [-9, -3, 0, 2, 6, 99])),
    Row("*np.hsplit(a, 2), *np.vsplit(a, (1,)), *np.unstack(a[:, None], axis=1)", MATRIX),
    Row("tuple(np.dsplit(a, [1, b]))", (CUBE, 3)),
    Row("np.trim_zeros(a), np.trim_zeros(a, 'b')", ints(0, 0, 3, 0, 1, 0), ints(0, 0), ints()),
    Row("np.trim_zeros(a), np.trim_zeros(a, 'f', 1)", np.pad(MATRIX, 2), np.zeros((2, 2))),
    Row("np.split(a, b)[-1], len(np.split(a, b))", *crossed([VECTOR], [7, 2, 0, -1])),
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
    Row("np.insert(a, slice(1, b), 9), np.insert(a, a > 4, 0)", *crossed([VECTOR], [0, 2, 9])),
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
    Row(
        "np.choose(a, b, mode='wrap'), a.choose((1, 2.5), mode='clip')", (ints(0, -4, 7, 1), MATRIX)
    ),
    Row("np.choose(a, b), b.compress(a, 1)", *crossed([ints(0, 2, 1, 1), ints(3)], [MATRIX])),
    Row("np.place(a, a > 4, b)", *crossed([MATRIX.T], [0.5, -VECTOR, VECTOR[:0]])),
    Row("np.piecewise(a, [a < 3, a > 8], [lambda x: -x, 0.5, np.sqrt])", MATRIX, ints(4, 9)),
    Row("np.fill_diagonal(a, (1, 2), wrap=True)", numbered(9, 3), MATRIX),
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
    Row("np.ravel_multi_index((a, b), (4, 3), ('wrap', 'clip'), 'F')", *crossed(PLACES, [-1, 3])),
    Row("np.unravel_index(a, (2, 3, 4), order='F'), np.mask_indices(3, np.triu, 1)", ints(7, 23)),
    Row(
        "np.apply_over_axes(np.sum, a, (0, -1)), np.rollaxis(a, 2, b)",
        *crossed([CUBE], [0, 3, -2, 4]),
    ),
    Row("np.vectorize(ramp)(a, b), np.vectorize(ramp, ['f4'])(1, b)", (MATRIX, 2), (MATRIX[:0], 2)),
    Row(
        "np.lib.stride_tricks.as_strided(a, (b, 3), a.strides * 2).copy()",
        *crossed(layouts(7), [0, 5]),
    ),
    Row(
        "np.lib.stride_tricks.as_strided(a, (6, 3), (8, b))",
        *crossed([VECTOR], [8, -8, 3]),
        raises=ValueError,
    ),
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

BYTES = np.arange(48, dtype="u1") * 37

test_bytes_and_bits = table(
    Row(
        "np.frombuffer(a, np.int32, b, c)",
        *crossed([BYTES, BYTES[::2]], [-1, 2, 13], [-1, 0, 1, 8]),
    ),
    Row(
        "np.frombuffer(a.tobytes()).copy(), np.frombuffer(b'abcdef', 'u2', offset=2) + 1", MATRIX.T
    ),
    Row("np.packbits(a), np.packbits(a, 0, 'little')", flags(11, 3), flags(0, 3), ints(0, 5, -1)),
    Row(
        "np.unpackbits(a), np.unpackbits(a, 0, b, 'little')",
        *crossed([BYTES.reshape(2, -1)], [3, 20, -5, -99]),
    ),
)

test_variants = table(
    Row("np.diagflat(a, b), np.row_stack((a, a)), np.stack((a,), 0, a[None])", (MATRIX, -1)),
    Row("np.asarray_chkfinite(a)", VECTOR, VECTOR[:3], np.array([np.inf]), ints(1)),
    Row("np.real_if_close(a).itemsize", np.array([1 + 1e-15j]), np.array([1 + 1e-9j]), VECTOR),
    Row(
        "np.r_['0,2', a, a], np.r_['1,2,0', a, a], np.r_['-1', b, b], np.c_['0', a, 1]",
        (VECTOR, MATRIX),
    ),
    Row(
        "np.logspace(a, 2, 3, base=[[2], [3]], axis=1), np.logspace(0, a, 4, axis=-1)",
        ints(0, 1),
        ulps=4,
    ),
    Row(
        "np.geomspace(a, 8, 4, axis=1), np.geomspace(1j, 8j, 4, False, 'c16')",
        ints(1, 2),
        rtol=1e-14,
    ),
)
