"""Float sums agree with NumPy's to the bit, whatever the shape, the layout and the axes."""

import numpy as np
from harness import Row, table
from harness.operands import in_layouts, noise

LENGTHS = [*range(20), 63, 64, 65, 127, 128, 129, 136, 255, 257, 1000, 8192, 8193, 20011]
MATRICES = [(0, 3), (3, 0), (1, 1), (150, 1), (1, 150), (40, 3), (3, 40), (37, 141)]
# Rows that fill NumPy's buffer several at a time, one at a time, and not at all.
LARGE_MATRICES = [(300, 70), (5, 4096), (3, 5000), (2, 9000), (9000, 1)]
CUBES = [(9, 10, 11), (20, 1, 30), (20, 30, 1), (1, 20, 30), (140, 1, 1), (2, 0, 3)]
LARGE_CUBES = [(3, 130, 70), (40, 30, 9)]
STRETCHED = [
    np.broadcast_to(noise(shape).transpose(order), (20, 30, 25))
    for shape, order in [
        ((20, 1, 25), (0, 1, 2)),
        ((25, 1, 20), (2, 1, 0)),
        ((30, 20, 1), (1, 0, 2)),
    ]
]


def vectors(dtype):
    return [noise(n, dtype, n) for n in LENGTHS] + in_layouts((9000,), dtype=dtype)


def matrices(dtype="f8"):
    return in_layouts(*MATRICES, *LARGE_MATRICES, dtype=dtype)


def cubes(dtype="f8"):
    return in_layouts(*CUBES, *LARGE_CUBES, dtype=dtype)


def contiguous(shapes, dtype="f8"):
    return [noise(shape, dtype) for shape in shapes]


test_arguments = table(
    *(Row("a.sum()", *vectors(dtype), id=f"vector {dtype}") for dtype in ("f4", "f8", "c8", "c16")),
    Row("a.sum(), a.sum(0), a.sum(-1)", *matrices(), *matrices("c8")),
    Row("a.sum(), a.sum(0), a.sum(1), a.sum(2)", *cubes(), *STRETCHED),
    Row("a.sum((0, 1)), a.sum((2, 0)), a.sum((1, 2), keepdims=True)", *cubes(), *STRETCHED),
    Row("a.sum(initial=0.1), a.sum(0, initial=0.1)", *matrices("f4")),
    Row("a.sum(()), a.sum(), a.sum(0), a.sum(1)", -np.zeros((2, 9)), -np.zeros((9, 1))),
    Row("a.prod(), a.prod(0), a.prod(1)", *in_layouts((9, 7), (9, 1))),
    Row("a.prod(), a.prod(1), a.cumprod(0), a.cumprod(1)", noise((9, 7), "c16")),
    Row("a.prod(0)", noise((9, 7), "c16"), ulps=16),
    Row("a.trace(), a.trace(2), a.trace(-1, 2, 0)", *in_layouts((20, 30, 25))),
)

test_axes_known_at_run_time = table(
    Row("a.sum(b)", *((a, k) for a in cubes() for k in (0, 1, -1))),
    Row("a.sum((b, c))", *((a, *k) for a in cubes("f4") for k in [(0, 1), (-1, 0), (1, 2)])),
    Row("a.mean(b, keepdims=True), a.var(b)", *((a, k) for a in matrices() for k in (0, 1))),
)

test_casts = table(
    Row("a.sum(dtype=np.float64), a.mean(dtype=np.complex128)", *vectors("f4")),
    Row("a.sum(dtype=np.float32), a.sum(0, np.float32), a.sum(1, np.float32)", *matrices()),
    Row("a.mean(), a.mean((0, 2))", *cubes("i8")),
)

test_statistics = table(
    Row("a.mean(), a.mean(0), a.mean(1)", *matrices("f4")),
    Row("a.var(), a.var(0), a.std(1, ddof=1)", *matrices(), *matrices("c8")),
    Row("a.var((0, 2))", *cubes("f4")),
    Row("np.linalg.norm(a, axis=0), np.linalg.norm(a, 1), np.linalg.norm(a, 1, 1)", *matrices()),
    Row("np.average(a, 0, b)", *((a, noise(37, seed=1)) for a in in_layouts((37, 141)))),
)

test_views = table(
    Row("a.T.sum(), a.T.sum(0), a.T.sum(1)", *contiguous(MATRICES + LARGE_MATRICES)),
    Row("b = a[:, 1:]\nreturn b.sum(), b.sum(0), b.var()", *contiguous(MATRICES + LARGE_MATRICES)),
    Row("a[::2, ::-1].sum(), a[:, :1].sum(0)", *contiguous(MATRICES + LARGE_MATRICES)),
    Row(
        "b = a.transpose(1, 0, 2)\nreturn b.sum(), b.sum(0), b.sum(2), b.sum((1, 2))",
        *contiguous(CUBES + LARGE_CUBES),
    ),
)

test_temporaries = table(
    Row("((a - 1) ** 2).sum(), (a * a).sum(0), (a * a).sum(1)", *contiguous(MATRICES)),
    Row("(a[:, 1:] * a[:, :-1]).sum(), (a * 3).mean(dtype='f4')", *contiguous(LARGE_MATRICES)),
    Row("(a.T * 2).sum(), (a.T * 2).sum(0), (a.T * 2).sum(1)", *contiguous(MATRICES)),
    Row("(a[:, None] - a[None]).sum(2), (a[:, None] * a[None]).sum()", noise((30, 9))),
    Row("(a + 1)[:, 1:].sum()", *contiguous(LARGE_MATRICES)),
)
