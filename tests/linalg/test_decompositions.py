"""QR, singular values and eigenvalues, and what rests on them.

Where no rule fixes the signs of vectors, a row compares what does not depend on those.
"""

import numpy as np
from harness import Row, table
from harness.matrices import BOTH_BACK_ENDS, dense, normal, of_rank, spoiled

# faer changes its algorithms at 75 and at 128 rows.
SHAPES = [(0, 0), (0, 3), (3, 0), (1, 1), (2, 2), (5, 4), (9, 2), (3, 7), (60, 20), (131, 130)]
REAL = [normal(*shape) for shape in SHAPES]
COMPLEX = [normal(*shape, dtype="c16") for shape in SHAPES[:-1]]
DEFICIENT = [np.zeros((3, 2)), np.ones((4, 4)), of_rank(2, 9, 4), of_rank(3, 5, 8)]
SCALED = [normal(5, 5) * scale for scale in (1e-300, 1e300)]
NAN, INF = ([spoiled(np.eye(n) + 1, x) for n in (2, 4)] for x in (np.nan, np.inf))
SQUARES = [normal(n, n) for n in (0, 1, 2, 3, 4, 5, 12)]
COMPLEX_SQUARES = [normal(n, n, dtype="c16") for n in (0, 1, 2, 5, 20)]
STACK = normal(2, 3, 4, 4, dtype="f4")
ROTATION = np.array([[0.0, -1], [1, 0]])
TRIANGLE = np.triu(normal(4, 4))
STRUCTURED = [TRIANGLE, TRIANGLE.T.copy(), np.eye(3), np.zeros((2, 2)), ROTATION]

PREAMBLE = """
    from numpy import linalg

    def near(a, b):
        return bool(np.abs(a - b).max(initial=0) <= 1e-11 * np.abs(b).max(initial=0))

    def is_unitary(q):
        return near(q.conj().T @ q, np.eye(q.shape[1]))

    def checked_svd(a, full):
        u, s, vh = linalg.svd(a, full)
        product = (u[:, : len(s)] * s) @ vh[: len(s)]
        return u.shape, s, vh.shape, near(product, a), is_unitary(u), is_unitary(vh.T)
"""

test_decompositions = table(
    dense("np.linalg.qr(a)", *REAL, *SCALED, TRIANGLE, DEFICIENT[0]),
    dense("np.linalg.qr(a, 'complete')[:], np.linalg.qr(a, 'raw')", *COMPLEX),
    dense("np.linalg.qr(a, mode='r')", STACK, rtol=1e-6),
    dense(
        "checked_svd(a, b)",
        *((a, full) for a in REAL + DEFICIENT + SCALED + NAN for full in (False, True)),
        (of_rank(5, 140, 135), False),
    ),
    dense("checked_svd(a, b)", *((a, full) for a in COMPLEX for full in (False, True))),
    dense("np.linalg.svdvals(a)", *REAL, *NAN, *INF),
    dense(
        "u, s, vh = np.linalg.svd(a, hermitian=True)\nreturn abs(u), s, u @ vh", STACK, rtol=1e-5
    ),
    dense(
        "w, v = np.linalg.eigh(a)\nreturn w, abs(v), np.linalg.eigvalsh(a, 'U')",
        *(SQUARES + SCALED + [normal(130, 130), normal(2, 3), np.diag([3.0, 1, 2])]),
        rtol=1e-9,
    ),
    dense("w, v = np.linalg.eigh(a, UPLO='U')\nreturn w, v * v[:1].conj()", *COMPLEX_SQUARES),
    dense("np.linalg.eigvalsh(a)", *NAN, INF[0]),
    dense(
        "w, v = np.linalg.eig(a)\nreturn w.itemsize, w + 0j, v * v + 0j, near(a @ v, v * w)",
        *(SQUARES + STRUCTURED + NAN + INF + [normal(2, 3)]),
    ),
    dense("w, v = np.linalg.eig(a)\nreturn abs(v).round(9)", np.eye(30, k=1)),
    dense("np.arctan2(np.linalg.eigvals(a)[0], 1)", TRIANGLE, ROTATION),
    dense("np.linalg.eig(a)[:]", *COMPLEX_SQUARES[:3]),
    dense("w, v = np.linalg.eig(a)\nreturn np.sort(w), near(a @ v, v * w)", *COMPLEX_SQUARES),
    dense("np.sort(abs(np.linalg.eigvals(a)))", *SCALED, normal(80, 80)),
    dense("np.linalg.eigvals(a)", STACK @ STACK.mT, rtol=1e-6),
    dense("np.linalg.eigvals(a)", ROTATION, raises=ValueError),
    dense("np.linalg.eigvals(a)", ROTATION, result="f8[:]", raises=ValueError),
    dense("np.linalg.eigvals(a)", ROTATION, result="c16[:]"),
    dense("linalg.qr(a).R, linalg.svd(a).S, linalg.slogdet(a).logabsdet", TRIANGLE),
    dense("linalg.eigh(a).eigenvalues, abs(linalg.eig(a).eigenvectors)", TRIANGLE, ROTATION),
    Row("np.linalg.qr(a, 'full')", TRIANGLE, refused="`mode` must be"),
    Row("np.linalg.eigh(a, 'X')", TRIANGLE, refused="`UPLO` must be"),
    Row("np.linalg.svd(a, True, b)", (TRIANGLE, True), refused="must be a constant"),
    preamble=PREAMBLE,
    emit=BOTH_BACK_ENDS,
)

ANY = REAL[:-1] + DEFICIENT + NAN
ORDERS = (1.0, -1.0, 2.0, -2.0, np.inf, -np.inf, 3.0)
X = np.linspace(0, 50, 12)
Y = np.sin(X / 9)

test_ranks = table(
    dense("np.linalg.pinv(a, 1e-12), np.linalg.matrix_rank(a)", *ANY),
    dense("np.linalg.pinv(a)", *COMPLEX),
    dense(
        "np.linalg.pinv(a, rtol=0.3), np.linalg.matrix_rank(a, [0.1, 1, 2]), linalg.matrix_rank(a[0, 0, 0])",
        STACK,
        rtol=1e-5,
    ),
    dense("np.linalg.lstsq(a, b)", *((a, normal(len(a))) for a in ANY[3:]), (REAL[4], normal(3))),
    dense(
        "np.linalg.lstsq(a, b, c)",
        *((a, normal(len(a), 2, dtype="f4"), share) for a in COMPLEX for share in (-1.0, 0.5)),
    ),
    dense("np.linalg.cond(a)", *REAL[:-1], np.zeros((2, 2)), *NAN),
    dense("np.linalg.cond(a, 1), np.linalg.cond(a, 'fro')", *SQUARES, np.ones((2, 2)), REAL[5]),
    dense("np.linalg.norm(a, b)", *((a, order) for a in REAL[:-1] for order in ORDERS)),
    dense(
        "linalg.norm(a, 'nuc', (3, 1), True), np.linalg.matrix_norm(a, ord=-2), np.linalg.vector_norm(a, axis=(0, 2), ord=3)",
        STACK,
        rtol=1e-6,
    ),
    dense(
        "np.polyfit(a, b, c)",
        *((X, Y, degree) for degree in (-1, 0, 1, 4)),
        (X, Y[1:], 1),
        (X[:0], Y[:0], 1),
    ),
    dense("np.polyfit(a, b, 2, full=True)", (np.arange(12), np.stack([Y, X * Y], 1))),
    dense("np.polyfit(a, b, 2, w=a + 1, cov=True)", (X, Y), (X[:3], Y[:3]), rtol=1e-9),
    dense(
        "r = np.roots(a)\nreturn r.itemsize, r + 0j",
        *map(
            np.float64, ([0, 1, -3, 2, 0], [1, 0, 1], [1, -1e8, 1], [1, 2, 3, 4], [5], [0, 0], [])
        ),
    ),
    dense("np.poly(a), np.poly(np.diag(a))", np.array([1, 2, -3])),
    dense("p = np.poly(a)\nreturn p.itemsize, p + 0j", np.array([1j, -1j, 2]), np.array([1j, 2])),
    preamble=PREAMBLE,
    emit=BOTH_BACK_ENDS,
)

WHOLE = (normal(3, 3, 3) * 9).astype(int)

test_products = table(
    dense(
        "np.linalg.multi_dot([a, b, c]), np.linalg.multi_dot((a[0], b, b, c[:, 0]))",
        *((WHOLE[0, :m], WHOLE[1], WHOLE[2, :, :n].copy()) for m, n in [(1, 3), (3, 1)]),
    ),
    dense("np.linalg.outer(a[0, 0], a[1, 1]), np.linalg.cross(a, a[0], axis=0)", WHOLE, WHOLE[:2]),
    dense(
        "np.linalg.diagonal(a, offset=1), np.linalg.trace(a), np.linalg.matrix_transpose(a)", WHOLE
    ),
    dense(
        "np.linalg.matmul(a, a), np.linalg.vecdot(a, a), np.linalg.tensordot(a, a, axes=1)", WHOLE
    ),
    dense(
        "np.matvec(a, b), np.vecmat(b, a)",
        (WHOLE * 1j, WHOLE[0] + 1j),
        (WHOLE * 1j, WHOLE[0, :2] * 1j),
    ),
)
