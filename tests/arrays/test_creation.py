"""New arrays: from a shape, from other values, and as ranges, grids and matrices."""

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
    numbered,
)
from harness import Row, table
from harness.operands import DTYPES

LENGTHS = [0, 1, 3, -1, 2**55, 2**58, 2**62, MOST, LEAST]
SHAPES = [(2, 3), (0, 3), (2, -1), (2**30, 2**28), (2**40, 2**40), (0, 2**62)]
NAMES = [np.dtype(dtype).name for dtype in DTYPES]

test_from_a_shape = table(
    Row("np.zeros(a)", *LENGTHS),
    Row("np.ones(a)", *LENGTHS),
    Row("np.zeros((a, b))", *SHAPES),
    Row("np.full([a, b], 7, np.int32)", *SHAPES),
    Row("np.empty((a, b), np.float32).shape", (2, 3), (2, -1), (2**40, 2**40)),
    Row("np.zeros((a, b), np.int8)", (0, 2**57), raises=MemoryError),
    Row("np.zeros(()), np.ones((), int), np.full((), a), np.zeros(np.uint8(3), bool)", 1.5),
    Row("np.zeros(a[0]), np.zeros((a[0], a[1]), complex)", ints(2, 3, dtype="u1")),
    Row("np.zeros(np.array([2, a]))", 3),
    *(Row(f"np.zeros(a, np.{name}), np.ones((2, a), '{name}')", 3) for name in NAMES),
    Row("np.full(2, a)", True, 3, 2.5, 1j, np.float32(0.1), np.uint8(7)),
    Row("np.full(2, a, np.uint8)", 255, 256, -1, 2.9, np.int16(300)),
    Row("np.full((2, 3), a), np.full((2, 2), [1, 2.5], dtype=int)", numbered(3), numbered(2)),
    Row("np.zeros((a, 3), order='F').strides, np.ones((a, 3), order='F').strides", 2),
    Row("x = np.ndarray((a, 2), np.int32)\nx[:] = 4\nreturn x, isinstance(x, np.ndarray)", 3),
    Row("isinstance(a, np.ndarray), np.ndarray(shape=2, dtype=float).shape", 1.5),
    Row("np.zeros_like(a), np.ones_like(a), np.full_like(a, 2.5)", *ANY_RANK),
    Row("np.zeros_like(a), np.full_like(a, 2.5), np.empty_like(a).itemsize", *every_dtype(2)),
    Row("np.ones_like(a, bool), np.zeros_like(a, shape=(2, b)), np.zeros_like(b)", (VECTOR, 3)),
    Row("np.zeros_like(a).strides, np.copy(a).strides", MATRIX.T, signature="(f8[::1, :])"),
    Row("np.zeros(2.0)", refused="integer"),
    Row("np.zeros(a)", ints(2, 3), refused="write a tuple"),
    Row("np.zeros(2, order='K')", refused="`order` must be"),
)

test_from_values = table(
    Row("a.copy(), np.copy(a), np.array(a), np.asarray(a), np.asanyarray(a)", *ANY_RANK),
    Row("np.ascontiguousarray(a), np.asfortranarray(a)", *ANY_RANK),
    Row("a.copy('F').strides, np.array(a, order='C').strides, a.copy().strides", MATRIX.T),
    Row("np.asarray(a, float), np.asarray(a, np.float32), np.array(a, copy=None)", *VECTORS),
    Row("np.array(a, ndmin=3), np.array(1, ndmin=1), np.array([1, 2], ndmin=1)", *VECTORS),
    Row("x = a.copy()\na[0] = -1\nreturn x + 1", VECTOR),
    Row(
        "np.array(a), np.array([a, a]), np.array((a, 1))",
        True,
        2,
        0.5,
        1j,
        np.float32(2),
        np.uint8(3),
    ),
    Row("np.array([[a, 2], (3, 4.5)]), np.array([[[a]], [[True]]])", 1),
    Row("np.array([]), np.array([[], []]), np.array((), int), np.array([2**63])"),
    Row("np.array([a, b, c])", (np.int16(1), np.uint16(2), np.float32(3))),
    Row("np.array([1, a], np.int8)", 127, 128, -2.9, np.nan, np.int16(300)),
    Row("np.array(a, np.int8)", 128, np.int16(300)),
    Row("np.array([a, b])", *crossed(VECTORS[::5], [VECTOR, numbered(7, dtype="c8")])),
    Row("np.array([[a, range(7)], [a + 1, a]]), np.array([b, 1])", (VECTOR, SCALAR)),
    Row("np.array(range(a, b, c))", (0, 5, 1), (9, -3, -4), (MOST - 3, MOST, 2)),
    Row("np.array(range(a, b), np.uint8)", (250, 256), (250, 257), (-1, 2), (300, 300)),
    Row("np.array(a.shape), np.array(b)", (CUBE, ((1, 2.5), (3, 4)))),
    Row("np.array([[1, 2], [a]])", 3),
    Row("np.array([[1, 2], 3])", refused="number of dimensions"),
    Row("np.array([None])", refused="cannot make an array"),
    Row("np.array(a, copy=False)", VECTOR, refused="np.asarray"),
)

REALS = [0.0, -0.0, 0.1, 1.0, -2.7, 1e-3, 13.3]
STEPS = [0.1, -0.3, 1 / 3, 0.0, np.inf, -np.inf, np.nan, 1e-300]
COUNTS = [0, 1, 2, 7, 50, -1]

test_ranges = table(
    Row("np.arange(a)", 0, 5, -2, 2**58, 2**62, 2.5, np.inf, np.int32(3), np.float32(3)),
    Row("np.arange(a, b), np.arange(stop=b)", *crossed([-3, 0, 4], [-5, 4, 9])),
    Row("np.arange(a, b, c)", *crossed([-7, 0, 8], [-7, 1, 20], [-3, -1, 0, 1, 7, MOST // 2])),
    Row("np.arange(a, b, c)", *crossed(REALS, REALS, STEPS), (0.0, 1e-300, 1e300)),
    Row("np.arange(a, b, c, np.float32)", *crossed(REALS, REALS, STEPS[:3])),
    Row("np.arange(a, b, c, dtype=int)", (0.0, 5.0, 0.5), (-3.0, 3.0, 0.5), (0.5, 9.0, 1.5)),
    Row("np.arange(a, b, dtype=np.uint8)", (250, 260), (255, 256), (255, 257), (-1, 2), (300, 0)),
    Row("np.arange(a, 2, 0.25), np.arange(3, dtype=complex)", np.float32(0.1), np.uint64(1)),
    Row("np.arange(1j)", refused="real numbers"),
    Row("np.linspace(a, b, c)", *crossed(REALS, [*REALS, 5e-324, np.inf], COUNTS)),
    Row("np.linspace(a, b, c, d, retstep=True)", *crossed([0, 3], [10], COUNTS, [True, False])),
    Row("np.linspace(a, 1)", np.float32(0.1), np.int8(-7), 2 + 3j),
    Row("np.linspace(-a, a, 9, dtype=int), np.linspace(0, a, 9, False, dtype='f4')", 2.5),
    Row(
        "np.linspace(a, b, 4, axis=c)",
        *crossed([numbered(2, 1)], [numbered(3), -numbered(3)], range(-1, 4)),
    ),
    Row("np.logspace(a, 2, 5), np.logspace(0, a, 4, base=2.0)", -1.5, ulps=2),
)

GRIDS = [(0, 3, 1), (1, 8, 3), (5, 0, -2), (3, 3, 1), (3, 0, 1), (0, 3, 0), (0.5, 2.0, 0.4)]

test_grids = table(
    Row("np.meshgrid(a, b)", *crossed(VECTORS[::3], [ints(1, 2), ints()])),
    Row("np.meshgrid(a, [1, 2], b), np.meshgrid(a, b, 1.5, indexing='ij')", (VECTOR, MATRIX)),
    Row("np.meshgrid(a), tuple(np.meshgrid(a, a, sparse=True, copy=False))", VECTOR),
    Row("x, y = np.meshgrid(a, a)\nx[0, 0] = -1\nreturn x * y", VECTOR),
    Row("np.meshgrid(a, indexing='yx')", VECTOR, refused="`indexing` must be"),
    Row("np.mgrid[a:b:c, :2]", *GRIDS),
    Row("np.ogrid[a:b:c, :2], np.mgrid[a:b:c]", *GRIDS),
    Row(
        "np.mgrid[-1:a:b], np.mgrid[0:a:b, 1:3], np.ogrid[:2, 0:a:b]", *crossed([0.7], [0j, 1j, 6j])
    ),
    Row("np.mgrid[3]", refused="indexed by slices"),
    Row(
        "np.indices((a, b)), np.indices((a,), float), np.indices((a, b), sparse=True)", *SHAPES[:3]
    ),
)

OFFSETS = [-9, -2, -1, 0, 1, 3, 9]

test_diagonals = table(
    Row("np.eye(a), np.identity(a, int), np.eye(a, dtype=bool, order='F')", 0, 1, 4, -1, 2**40),
    Row("np.eye(a, b, c)", *crossed([0, 3], [2, 5, -1], OFFSETS)),
    Row("np.tri(a, b, c), np.tri(a, dtype=int)", *crossed([0, 3], [2, 5, -1], OFFSETS)),
    Row("np.triu(a, b), np.tril(a, b)", *crossed([*VECTORS, *MATRICES, CUBE], OFFSETS)),
    Row("np.triu(a), np.diag(a[0])", *every_dtype(3, 3)),
    Row("np.diag(a, b)", *crossed([*VECTORS, *MATRICES], OFFSETS), (VECTOR, 2**40)),
    Row("a.diagonal(b), np.diagonal(a, b, -1, 0)", *crossed(CUBES, OFFSETS)),
    Row("np.diagonal(a, 1, b, c)", *crossed([CUBE], range(-1, 4), range(3))),
    Row("np.diag(a)[0] = 1.0", MATRIX, refused="read-only"),
    Row("np.diag(a)", CUBE, refused="dimension 1 or 2"),
)
