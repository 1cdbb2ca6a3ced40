"""Array operators, broadcasting, the keywords and methods of ufuncs, and their relatives."""

import numpy as np
from harness import Row, table
from scalars.samples import INF, NAN, crossed, pairs, ramp, values

V, SQUARE = ramp(9), ramp(3, 3)
BYTES = values("u1")
MATRICES = [ramp(2, 3), ramp(3, 2).T, ramp(1, 3), ramp(2, 1), ramp(4, 6)[::-2, ::2], ramp(3, 2)]
MATRICES += [np.zeros((0, 3)), ramp(1, 1)]

test_broadcasting = table(
    Row("a + b", *pairs(MATRICES), (ramp(2, 3), ramp(2)), (ramp(2, 3), ramp(3)), message=True),
    Row("a * b - 1", (ramp(2, 1, 3), ramp(4, 1)), (np.array(2.0), V), (np.array(2.0), np.array(3))),
    Row("a[:, None] - a, a[None] + a[:1]", V, V[:1], V[:0]),
    Row("a + [1, 2, 3], (0.5, 1, 2) * a, a < range(3), np.add([1], (2, 3))", ramp(3, dtype="f4")),
    Row("a * 0.1, (a * 0.1 + a).sum()", ramp(40, 30).T, signature="(f8[::1, :],)"),
    Row("1 if a else 0", np.zeros((1, 1)), ramp(1, 1), ramp(1, 2), ramp(0, 1), np.array(NAN)),
)

test_python_scalars_are_weak = table(
    Row(
        "a + b", *pairs([BYTES], [10, 300, -1, 0.5, True]), (values("f4"), 0.1), (values("f4"), 1j)
    ),
    Row("a + b[0]", (BYTES, np.array([300])), (values("f4"), np.array([0.1]))),
    Row("a / b, a < b, a == b, b >= a", *pairs([BYTES, values("u8")], [7, 300, -1])),
    Row("a < 2**64, a == 2**64 - 1, a > -(2**70), a * 2**63", values("u8")),
    Row("np.logical_and(a, b)", (BYTES, 256), (values("f4"), 1e-60)),
    Row("a + 1, a * 0.5, a + True, a ** 2", values("?")),
)

POSITIVE = np.linspace(0.1, 9, 23)

test_operators = table(
    Row("a - b, a / b, a // b, a % b, -a, +a, abs(a), divmod(a, b)", crossed("i2")),
    Row("a & b, a | b, a ^ b, a << b, a >> b, ~a, a != b, a <= b, a > b", crossed("i2")),
    Row("a ** 2, a ** 0.5, a ** -1, a ** 1, a ** 0", values("f4"), values("f8")),
    Row("a ** 2, a ** 0.5, a ** -1", values("c16"), ulps=1),
    Row("a ** b", *pairs([values("f8")], [2.0, 0.5, -1.0, 0.0, 1.0])),
    Row("a ** 3, a ** 4, a ** 7, a ** -2, a ** 1.5", values("f8"), POSITIVE.astype("f4"), ulps=3),
    Row("2 ** a, a ** 3", ramp(9, dtype="i4"), -ramp(2, dtype="i4")),
    Row("a += b\na *= b\na -= 1\na /= 2\na **= 2\na //= 3\na %= 5", (V.astype("f4"), V + 0.1)),
    Row("a <<= 2\na >>= 1\na |= 9\na &= 0x7D\na ^= b\nreturn a", (BYTES, BYTES[::-1])),
    Row("a += b", *pairs(MATRICES[:3], MATRICES), (SQUARE, SQUARE.T), id="shapes", message=True),
    Row("a += b", (V[1:], V[:-1]), (V, V[::-1]), (V, V[:1]), (SQUARE, SQUARE[0]), id="overlap"),
    Row("a += b", (V, ramp(1, 9)), (np.array(1.0), 2), id="ranks"),
    Row("a += 0.5", BYTES, refused="casting rule 'same_kind'"),
    Row("a /= 2", BYTES, refused="casting rule 'same_kind'"),
)

test_keywords = table(
    Row("np.add(a, b, c)", (V, V, np.zeros(9)), (V, V[::-1], V), (V, V, np.zeros(8))),
    Row("np.sqrt(a, out=b)", (V, np.zeros((2, 9), "f4")), (4, np.zeros(2, "c16"))),
    Row("np.multiply(a, 0.7, out=a, casting='unsafe')", np.arange(9, dtype="u1")),
    Row("np.add(a, a, casting='no')", V, refused="`casting` of a ufunc"),
    Row("with np.errstate(divide='ignore'):\n    return 1 / a", np.arange(3.0)),
    Row("np.less(a, 3, out=(b,))", (V, np.zeros(9, "i1"))),
    Row("np.divide(1, a, out=b, where=a != 0)", (values("f8"), np.full(17, 5.0))),
    Row("np.negative(a, out=a, where=b)", (SQUARE, np.array([True, False, True])), (V, False)),
    Row(
        "np.add(a, 300, dtype=np.int64), np.divide(a, 3, dtype='f4'), np.sqrt(a, dtype=float)",
        BYTES,
    ),
    Row("np.divmod(a, 4, b, a)", (V, np.zeros(9))),
    Row("np.modf(a / 4, out=(None, a))", V),
    Row("np.add(a, a, dtype=int)", V, refused="cannot cast an input from float64"),
    Row("np.divide(a, a, dtype=int)", BYTES, refused="cannot give dtype=int64"),
    Row("np.sqrt(a, where=a > 0)", V, refused="`where` without `out`"),
    Row("np.sqrt(a, 1.0)", V, refused="`out` must be an array"),
)

INDICES = np.array([0, 2, 2, -1, 0])

test_methods = table(
    Row("np.subtract.outer(a, b)", (V, ramp(2, 2)), (V[:0], SQUARE), (BYTES, 300)),
    Row("np.add.at(a, b, c)", (V, INDICES, 1), (V, INDICES, V[:5]), (V, INDICES, V[:2])),
    Row("np.add.at(a, b, 1)", (V, np.array([0, 9])), (V, V > 4), (V, V[1:] > 4), (V, 3), id="keys"),
    Row("np.maximum.at(a, (b, b[::-1]), 8.5)\nnp.multiply.at(a, [0, 0], a[1])", (SQUARE, INDICES)),
    Row("np.add.at(a, b, c)", (BYTES, INDICES, 1.5), (BYTES, INDICES, 300), id="casting"),
    Row("np.negative.at(a, b)", (V, INDICES)),
    Row("np.add.reduce(a), np.maximum.reduce(a, axis=1), np.multiply.accumulate(a)", SQUARE),
    Row("np.add.at(a, (slice(2), b), 1)\nnp.add.at(a, 0, a[1])", (SQUARE, INDICES)),
)

KINDS = [values(dtype) for dtype in ("i4", "f4", "f8", "c16")]
NEAR = np.array([1.0, 1 + 1e-6, 1 + 1e-4, 0.0, 1e-9, INF, NAN])

test_functions = table(
    Row("np.where(a, b, c)", (V > 4, V, 0), (values("f4"), 1, 2.5), (BYTES > 3, BYTES, 300)),
    Row(
        "np.where(a, b, c)", (True, 1, 2), (ramp(2, 1) > 1, V, V[:2]), id="where with other shapes"
    ),
    Row("np.where(a > 4)", SQUARE),
    Row(
        "np.clip(a, b, c)",
        (values("f4"), 0.0, 1.0),
        (values("f4"), NAN, 1.0),
        (values("f4"), 2.0, 1.0),
        (3, 1, 2),
    ),
    Row(
        "np.clip(a, b, c)", (BYTES, -1, 300), (BYTES, 300, 400), (BYTES, 1.5, 3), id="clip of ints"
    ),
    Row("np.clip(a, a[::-1], 7), np.clip(a, None, 2), np.clip(a, min=3), a.clip(2, 4, out=a)", V),
    Row(
        "np.round(a, b)", *pairs([*KINDS[1:], np.array([15, 25, -35, 1234])], [0, 2, -1, 25, 2**31])
    ),
    Row("np.round(a), np.around(a, 1), a.round(-1), np.fix(a)", values("f8")),
    Row(
        "a.astype(np.int32), a.astype('u1'), a.astype(bool), np.astype(a, np.complex64)", V * -33.3
    ),
    Row("a.astype(a.dtype), a.astype(a.dtype, copy=False), a.astype('f4')", V, np.array(2)),
    Row("np.real(a), np.imag(a), a.conj() + 0, np.isreal(a), np.iscomplex(a)", *KINDS[1::2]),
    Row("z = a.real\nz[0] = 5\nnp.imag(a)[1:] *= 2", values("c8")),
    Row("np.angle(a), np.angle(a, deg=True)", values("f4"), values("c16"), 1j, ulps=4),
    Row("np.sinc(a)", np.linspace(-2.2, 2.2, 9), 0, ulps=4),
    Row("np.isposinf(a), np.isneginf(a)", *KINDS[:2]),
    Row("np.nan_to_num(a), np.nan_to_num(a, nan=-1, posinf=9, neginf=-9)", *KINDS, NAN),
    Row("np.nan_to_num(a, copy=False)", values("f8")),
    Row(
        "np.isclose(a[:, None], a), np.isclose(a, 1, 1e-3), np.isclose(a, a, equal_nan=True)", NEAR
    ),
    Row(
        "np.isclose(a, b), np.allclose(a, b)", crossed("i1"), crossed("c8"), (V, V + 1e-7), (1, 1.0)
    ),
    Row(
        "np.array_equal(a, b), np.array_equal(a, b, equal_nan=True), np.array_equiv(a, b)",
        *pairs([NEAR, NEAR[:1], np.ones(3)]),
        (SQUARE, V),
    ),
    Row("np.clip(a, 0)", V, refused="both a_min and a_max"),
    Row("np.where(a > 0, a)", V, refused="both or neither"),
)
