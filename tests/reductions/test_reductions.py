"""The reductions' dtypes, arguments, special values and errors."""

import numpy as np
from harness import Row, table
from harness.operands import DTYPES, in_layouts, noise

NAN, INF = np.nan, np.inf
MATRIX = noise((5, 7))
EMPTY = [np.zeros(shape) for shape in [(0, 0), (0, 3), (3, 0)]]
TIES = [a % 3 for a in in_layouts((4, 5, 6), dtype="i8")]


def vectors(*dtypes):
    return [noise(n, dtype, n) for dtype in dtypes or DTYPES for n in (1, 5, 70)]


def with_special(value, dtype="f8"):
    """Matrices with this value nowhere, first, last, twice and everywhere."""
    for places in [[], [0], [-1], [40, 333], slice(None)]:
        a = noise(19 * 23, dtype)
        a[places] = value
        yield a.reshape(19, 23)


SPECIAL = [a for value in (NAN, INF, -INF) for a in with_special(value)]
LONG = [np.tile(a.ravel(), 10) for a in SPECIAL] + [noise(4200, "i1")]
COMPLEX_SPECIAL = [
    a
    for value in (complex(NAN, 1), complex(1, NAN), complex(-INF, -INF), complex(INF, 2))
    for a in with_special(value, "c16")
] + [np.array([[1 + 2j, 1 + 3j, 1 + 1j], [1 + 3j, 1 + 3j, 0 + 9j]])]

test_every_dtype = table(
    # Scalars come back as Python's, so keepdims is what shows the dtype.
    Row("a.sum(keepdims=True), a.prod(keepdims=True), a.cumsum(), np.diff(a)", *vectors()),
    Row("a.min(keepdims=True), a.max(), a.argmin(), a.argmax()", *vectors()),
    Row("a.mean(keepdims=True), a.var(keepdims=True)", *vectors()),
    Row("a.any(), a.all(), np.count_nonzero(a)", *vectors("?", "u1", "f4", "c16")),
    Row("a.std(keepdims=True), a.cumprod(), np.ptp(a)", *vectors("i1", "u4", "f4", "c8")),
    Row("a.sum(0), a.max(0), a.argmin(0)", *(noise((6, 70), d) for d in ("?", "u1", "f4", "c8"))),
)

test_operands = table(
    Row(
        "np.sum(a), np.max(a), np.argmin(a), np.mean(a), np.var(a), np.cumsum(a)", 3, np.array(2.5)
    ),
    Row("np.sum(a, 0), np.any(a, -1), np.argmax(a, 0), np.cumsum(a, 0)", np.array(2, "i1")),
    Row("np.sum([a, b, 2]), np.amax((a, b)), np.amin([[a, 1], [b, 2]], 1)", (1.5, 4)),
    Row("np.min(a), np.prod(a), np.cumprod(a), np.trace(a)", [[1, 2], [3, 4]] * np.ones(2)),
    Row("np.std([a, b]), np.all((a, b)), np.diff([a, b, a]), np.average([a, b])", (1, 0)),
)

test_axes = table(
    Row("a.sum(1), a.min((0, 2)), a.max(-1, keepdims=True), a.any((1, 2)), a.sum(())", *TIES),
    Row("a.argmax(), a.argmin(0), a.argmax(1, keepdims=True), a.argmin(-1)", *TIES),
    Row("a.argmax(keepdims=True), np.ptp(a, 1), np.count_nonzero(a, (0, 1), keepdims=True)", *TIES),
    Row("a.cumsum(), a.cumsum(0), a.cumprod(1), a.cumsum(-1)", *TIES),
    Row("a.T.argmax(), a.T.argmin(0), a.T.cumsum(), a.T.cumsum(1), a.T.max(1)", TIES[0]),
    Row("a.max(b), a.argmin(b), a.cumsum(b)", *((a, k) for a in TIES for k in range(-4, 4))),
    Row("a.T.all(b), np.diff(a, 1, b)", *((TIES[0], k) for k in range(-4, 4))),
    Row("a.min((b, c))", *((TIES[0], j, k) for j in range(-1, 4) for k in range(3))),
    Row("a.sum(b), a.sum((b,), keepdims=True)", *((noise(9), k) for k in (0, -1, 1))),
    Row("a.sum((0, 2)), a.max((1, 3)), a.mean((0, 3))", noise((3, 4, 5, 9))),
)

test_special_values = table(
    Row("a.max(), a.min(), a.max(0), a.min(1)", *SPECIAL, *COMPLEX_SPECIAL),
    Row("a.argmax(), a.argmin(), a.argmax(0), a.argmin(1)", *SPECIAL, *COMPLEX_SPECIAL),
    Row("a.sum(), a.mean(0), a.std(1), a.cumsum(), a.all(), np.ptp(a)", *SPECIAL),
    Row("a.cumsum(), a.cumprod()", -np.zeros(3), np.array([complex(INF, 0), 1])),
    Row("a.any(), (~a).all()", *(np.arange(9000) == k for k in (-1, 0, 4095, 4096, 8999))),
    Row("a.any()", *((np.arange(15000) == k).reshape(3, -1) for k in (-1, 4999, 5000, 14999))),
    Row("a.argmax(), a.argmin(1)", *(a.reshape(2, -1) for a in LONG)),
    Row(
        "a.argmax(1), a.argmin(1)",
        *(a.ravel()[:n].reshape(3, -1) for a in SPECIAL for n in (96, 387)),
    ),
    Row("a.argmax(), a.argmin()", *(np.arange(9000.0) % k for k in (1, 300, 4097, 9000))),
)

test_empty = table(
    Row("a.sum(), a.prod(0), a.mean(1), a.var(0), a.any(), a.all(1), a.cumsum(0)", *EMPTY),
    Row("a.max()", *EMPTY, message=True),
    Row("a.min(0)", *EMPTY, message=True),
    Row("a.argmax(1)", *EMPTY, message=True),
    Row("a.argmin()", *EMPTY, message=True),
    Row("a.max(0, initial=-1), np.diff(a), a.trace(), a.cumsum()", *EMPTY),
    Row("np.average(a, 0, returned=True)", *EMPTY),
)

test_keywords = table(
    Row("a.sum(dtype=np.int8), a.prod(0, np.int16), a.cumsum(1, 'u1')", noise((4, 5), "i4")),
    Row("a.sum(dtype=int), a.sum(1, bool), a.mean(0, int), a.std(dtype=int)", MATRIX),
    Row("a.var(ddof=b), a.std(0, ddof=b)", *((MATRIX, d) for d in (0, 1, 5, 99, -1, 0.5))),
    Row("a.var(dtype=np.float64), a.var(0, np.complex64)", noise((5, 7), "f4")),
    Row("a.max(initial=b), a.sum(initial=b)", *((noise(5, "i1"), x) for x in (0, 127, 300, 1.5))),
    Row("a.min(1, initial=b)", (MATRIX, -1.0), (MATRIX, NAN)),
    Row("a.trace(b, dtype=np.float32)", *((MATRIX, k) for k in (-9, -2, 0, 3, 7))),
)

CHOSEN = [(a, a > least) for a in (noise((9, 40)), SPECIAL[3]) for least in (-INF, -1, 0, INF)]
CHOSEN += [(a, a > 0) for a in EMPTY]
SPREAD = [(a, noise(n, "?")) for a in in_layouts((4, 5, 6)) for n in (6, 1, 5)]

test_where = table(
    Row("a.sum(where=b), a.sum(0, where=b), np.mean(a, 1, where=b)", *CHOSEN),
    Row("a.var(where=b), a.std(0, ddof=1, where=b)", *CHOSEN),
    Row("a.max(initial=-9, where=b), np.min(a, 0, None, True, 0, b), a.prod(1, where=b)", *CHOSEN),
    Row("(a > 1).any(where=b), np.all(a > 0, 1, where=b), a.sum(dtype=int, where=b)", CHOSEN[1]),
    Row("a.sum(where=b), a.mean((0, 2), where=b)", *SPREAD, rtol=1e-13),
    Row("np.add.reduce(a, b, where=c)", *((noise((5, 7), "i1"), k, MATRIX > 0) for k in (0, 1))),
    Row("a.sum(where=b), np.subtract.reduce(a, initial=1, where=[b])", (noise(9), False)),
)

test_out = table(
    Row("a.sum(0, out=b)", *((MATRIX, np.zeros(n)) for n in (7, 5, 1))),
    Row("a.sum(1, out=b), a.mean(1, out=b)", (noise((5, 30), "f4"), np.zeros(5))),
    Row("a.mean(1, out=b)", (MATRIX, np.zeros(5, "f4")), (MATRIX, np.zeros(5, "i4"))),
    Row("a.sum(out=b)", (noise(9, "i1"), np.zeros((), "i2"))),
    Row("a.std(0, out=b, keepdims=True)", (MATRIX, np.zeros((1, 14))[:, ::2])),
    Row("np.ptp(a, 0, b), a.argmax(0, c)", (MATRIX, np.zeros(7), np.zeros(7, "i4"))),
    Row("a.any(0, out=b)", (MATRIX, np.zeros(7))),
    Row("a.sum(0, out=a[1])", MATRIX),
    Row("np.cumsum(a, out=a), np.cumsum(a[:-1], out=a[1:])", noise(20)),
)

test_diff = table(
    Row("np.diff(a, 2), np.diff(a, axis=0), np.diff(a, 6), np.diff(a, 0)", MATRIX, *EMPTY),
    Row("np.diff(a, b)", *((MATRIX, n) for n in (-1, 0, 1, 3, 7, 9))),
    Row("np.diff(a, prepend=0), np.diff(a, 2, 0, a[:1], 0.5)", noise((3, 4), "i2")),
)

test_average = table(
    Row("np.average(a), np.average(a, 1, returned=True, keepdims=True)", MATRIX),
    Row("np.average(a, weights=b)", *((MATRIX, w) for w in (MATRIX**2, 0 * MATRIX, MATRIX.T))),
    Row("np.average(a, 1, b, True)", *((MATRIX, w) for w in (noise(7), noise(5), np.zeros(7)))),
    Row("np.average(a, 0, b, keepdims=True)", (noise((3, 4), "i1"), noise((3, 4), "f4"))),
    Row("np.average(a, b, c)", *((MATRIX, k, noise(7)) for k in (0, 1, 2))),
    Row("np.average(a, (2, 0), b)", (noise((3, 4, 5)), noise((5, 3))), ulps=4),
    Row("np.average(a, (1, 0), b)", (MATRIX, MATRIX**2), (MATRIX, MATRIX.T**2), rtol=1e-14),
    Row("np.average([1, 2, a], weights=[3, 2, 1])", 7),
)

test_ufunc_methods = table(
    Row("np.add.reduce(a), np.maximum.reduce(a, None), np.subtract.reduce(a, 1)", MATRIX, *EMPTY),
    Row("np.subtract.reduce(a, b), np.divide.accumulate(a, b)", (MATRIX, 0), (MATRIX.T, 1)),
    Row("np.divide.reduce(a), np.subtract.reduce(a, initial=3), np.lcm.reduce(a)", noise(3, "i1")),
    Row("np.fmax.reduce(a, None), np.fmin.reduce(a), np.minimum.accumulate(a, 1)", *SPECIAL),
    Row("np.bitwise_and.reduce(a), np.bitwise_xor.reduce(a), np.gcd.reduce(a)", *vectors("u1")),
    Row("np.bitwise_and.reduce(a), np.logical_xor.reduce(a)", np.zeros(0, "u8"), noise(9, "?")),
    Row("np.logical_or.accumulate(a), np.not_equal.accumulate(a > 0)", np.array([0, 2.0, 0, 1])),
    Row("np.hypot.reduce(a), np.logaddexp.reduce(a)", noise(5), np.zeros(0), rtol=1e-14),
    Row("np.power.reduce(a)", np.array([2, 3, 2]), np.array([2, -1])),
)

ORDERS = (0, 1, 2, 3, 0.5, -1, -2.5, INF, -INF)

test_norm = table(
    Row("np.linalg.norm(a, keepdims=True)", *vectors("?", "i2", "f4", "c8", "c16"), rtol=1e-6),
    Row("np.linalg.norm(a)", np.array(-2), MATRIX, noise((2, 3, 4)), *EMPTY, rtol=1e-14),
    Row(
        "np.linalg.norm(a, b)",
        *((a, float(p)) for a in (noise(9), noise(9, "c16"), np.zeros(0)) for p in ORDERS),
        rtol=1e-14,
    ),
    Row("np.linalg.norm(a, 3, 0), np.linalg.norm(a, np.inf, 1, True)", noise((4, 5), "f4"), ulps=8),
    Row("n = np.linalg.norm\nreturn n(a, 1), n(a, np.inf)", MATRIX, *EMPTY, *SPECIAL),
    Row("n = np.linalg.norm\nreturn n(a, -1), n(a, -np.inf)", MATRIX, *EMPTY),
    Row("n = np.linalg.norm\nreturn n(a, 'fro', (2, 0)), n(a, 1, (2, 0), True)", noise((3, 4, 5))),
    Row("np.linalg.norm([a, 4]), np.linalg.norm((a, -4), 1)", 3),
)

test_refusals = table(
    Row("a.sum(2)", MATRIX, refused="axis 2 is out of bounds for array of dimension 2"),
    Row("a.sum((0, -2))", MATRIX, refused="axis 0 is repeated"),
    Row("a.sum([0])", MATRIX, refused="not a list"),
    Row("a.sum(keepdims=b)", (MATRIX, True), refused="`keepdims` must be a constant"),
    Row("a.argmax(keepdims=b)", (MATRIX, True), refused="`keepdims` must be a constant"),
    Row("a.sum(where=a)", MATRIX, refused="`where` must be boolean"),
    Row("a.max(where=a > 0)", MATRIX, refused="`where` needs `initial`"),
    Row("a.sum(0, out=a)", MATRIX, refused="`out` has 2 dimensions, but the result has 1"),
    Row("a.sum(out=1)", MATRIX, refused="`out` must be an array"),
    Row("a.argmax((0,))", MATRIX, refused="not a tuple"),
    Row("a.argmax(0, a[0])", MATRIX, refused="`out` must hold positions"),
    Row("a.std(0, int)", MATRIX, refused="cannot store a square root"),
    Row("np.subtract.reduce(a, None)", MATRIX, refused="not reorderable"),
    Row("np.less.reduce(a)", MATRIX, refused="no loop that takes and gives float64"),
    Row("np.add.accumulate(a, None)", MATRIX, refused="exactly one axis"),
    Row("np.average(a, weights=a[0])", MATRIX, refused="the weights have 1 dimensions"),
    Row("np.linalg.norm(a, 3)", MATRIX, refused="no matrix norm of order 3"),
    Row("np.linalg.norm(a, 'fro', 0)", MATRIX, refused="invalid norm order 'fro' for vectors"),
    Row("np.linalg.norm(a[None], 1)", MATRIX, refused="one axis or two"),
)
