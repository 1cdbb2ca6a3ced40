"""Integers, slices, None and the ellipsis, for load and store."""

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
    ints,
    layouts,
    numbered,
)
from harness import Row, table

SHORT = [numbered(n) for n in range(5)]
BOUNDS = [LEAST, -9, -4, -3, -1, 0, 1, 3, 4, 9, MOST]
STEPS = [LEAST, -5, -2, -1, 0, 1, 2, 3, MOST]
CONSTANTS = ["", "-9", "-2", "0", "2", "9"]


def constant_slices(step):
    parts = (f"a[{start}:{stop}:{step}]" for start, stop in crossed(CONSTANTS, CONSTANTS))
    return Row(", ".join(parts), *SHORT, signature="(f8[::1])", id=f"constant bounds, step {step}")


test_views = table(
    Row("a[b:c:d]", *crossed(SHORT[::4], BOUNDS, BOUNDS, STEPS)),
    Row("a[b:c], a[b:c:-1], a[b:c:2], a[b:c:-3]", *crossed(SHORT, BOUNDS, BOUNDS)),
    Row("a[b:], a[:b], a[b::-1], a[:b:-1], a[b:-1], a[1:b]", *crossed(VECTORS, BOUNDS)),
    Row("a[::b], a[1::b], a[:-2:b]", *crossed(VECTORS, STEPS)),
    *map(constant_slices, ["1", "-1", "2", "-2"]),
    Row("a[-2**70:2**70], a[2**62:-2**62], a[2**70::-1], a[::2**62], a[::-2**70]", *VECTORS),
    Row(
        "a[b[0]:b[1]]", (VECTOR, ints(1, 2**64 - 1, dtype="u8")), (VECTOR, ints(-3, 6, dtype="i1"))
    ),
    Row("a[b:]", (VECTOR, True), (VECTOR, np.array(2))),
    Row("a[slice(1, None)], a[slice(2), slice(None, None, -1)]", *MATRICES),
    Row("a[b]", *crossed(MATRICES, range(-4, 4)), message=True),
    Row("a[:, b]", *crossed(MATRICES, range(-5, 5)), message=True),
    Row("a[b, 1:, c], a[..., b], a[b, ..., c], a[b][c]", *crossed(CUBES, [-1, 0, 3], [0, 2, -6])),
    Row("a[...], a[()], a[None], a[..., None], a[None, ..., None]", *ANY_RANK),
    Row("a[:, None, ::-1, np.newaxis], a[1:-1, ..., ::2], a[None, 0, None]", *MATRICES, *CUBES),
    Row("a[1, ...], a[1, 2, ...], a[..., 1, 2]", MATRIX),
    Row("a[1:, ::-1][::2, 1:][::-1], a.T[1:].T[:, ::-2]", *MATRICES),
    Row(
        "a[b]", *crossed([CUBE], [(1, 2, 3), (-1, -4, 0), (0, 4, 0), (1, 2), (3, 0)]), message=True
    ),
    Row("where = (slice(1, None), b)\nreturn a[where], a[(None,) + where]", (MATRIX, 2)),
    Row("a[b, b]", (MATRIX, np.array(1)), (MATRIX, np.array(3))),
    Row("a[1:, ::-2]", *every_dtype(3, 4)),
    Row("a[0, 0:1]", VECTOR, refused="too many indices"),
    Row("a[..., 0, ...]", MATRIX, refused="single ellipsis"),
    Row("a[1.0:]", VECTOR, refused="integer"),
    Row("a[b, :]", (MATRIX, 1.0), refused="cannot be indexed by float"),
)

SHAPES = [(3, 4), (1, 4), (3, 1), (1, 1), (4, 3), (0, 4)]

test_assignment = table(
    Row("a[...] = b", *crossed(ANY_RANK, [2.5])),
    Row("a[()] = b", (SCALAR, 2.5), (VECTOR, 2.5)),
    Row("a[b:c:d] = 0.5", *crossed(layouts(5), [-9, 1, 4], [-2, 0, 9], [-2, 0, 1, 3])),
    Row("a[:] = b", *crossed(MATRICES, [-numbered(*shape) for shape in SHAPES]), message=True),
    Row("a[:, 1:] = b", *crossed(MATRICES, [-numbered(n) for n in (0, 1, 3, 4)]), message=True),
    Row("a[0] = b", *crossed([MATRIX], [-numbered(*shape) for shape in SHAPES])),
    Row("a[1, ...] = b", *crossed([VECTOR], [-SCALAR, -numbered(1), -numbered(2)])),
    Row("a[b] = c", (CUBE, (1, 2, 3), 0.5), (CUBE, (1, 4, 3), 0.5), (CUBE, (1, 2), 0.5)),
    Row("a[0] = [1, 2.5, True, b]\na[1:, :2] = ((b, 7), (8, 9))\na[2] = range(4)", (MATRIX, 3.5)),
    Row("a[:] = [1, 2, 3]", *VECTORS, numbered(3)),
    Row("a[1:] = b", *((a, numbered(4, dtype="i2")) for a in every_dtype(5))),
    Row("a[1:] = b", *crossed([numbered(4, dtype="i4")], [np.array([-1.9, 0.5, 7.9])])),
    Row("a[:] = b", *crossed([ints(1, 2, dtype="u1")], [255, 256, -1, 2.9, np.nan, np.int16(300)])),
    Row("a[:0] = b", *crossed([ints(1, 2, dtype="i1")], [300, np.int16(300)])),
    Row("a[:] = [1, b]", *crossed([ints(7, 7, dtype="i1")], [127, 128])),
    Row("a[1:] = a[:-1]", *VECTORS, *MATRICES),
    Row("a[:-1] = a[1:]", *VECTORS),
    Row("a[:] = a[::-1]", *VECTORS, *MATRICES),
    Row("a[...] = a.T", *layouts(4, 4), MATRIX),
    Row("a[:] = a[:, 1]", *layouts(4, 4)),
    Row("a[1:] = b[:-1]", (VECTOR, VECTOR), (VECTOR, VECTOR[::-1]), (VECTOR, -VECTOR)),
    Row("a[:2] = [a[1], a[0]]", MATRIX, VECTOR),
    Row("a[1:-1] += a[:-2]\na[::2] *= 2", *VECTORS),
    Row("a[0] = 1.5\na[1:] = b", (MATRIX, numbered(3))),
    Row("a[:] = [[1.0]]", VECTOR, refused="more dimensions"),
    Row("a[:] = 1j", VECTOR, refused="complex"),
)
