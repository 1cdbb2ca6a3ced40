"""Solutions, inverses, determinants and Cholesky's factor."""

import numpy as np
import pytest
from harness import Row, build, table
from harness.matrices import BOTH_BACK_ENDS, dense, normal, spoiled

# Matrices of up to 16 rows are done by loops, and others by the library.
SIZES = (0, 1, 2, 4, 16, 17, 70)
SQUARES = [normal(n, n) for n in SIZES]
COMPLEX = [normal(n, n, dtype="c16") for n in SIZES]
SINGULAR = [np.zeros((1, 1)), np.array([[1.0, 2], [2, 4]]), np.ones((20, 20)), np.eye(20, k=1)]
UNFIT = [*SINGULAR, normal(2, 3)]
EXTREME = [np.diag([1e200, -1e200, 1e-250]), np.diag([1e-200, 1e-200, 1]), np.diag([1e300, 1e300])]
STACK, WHOLE = normal(2, 3, 4, 4), np.array([[1, 1], [1, 0]])
NOT_FINITE = [spoiled(np.eye(n) + 0.1, x) for n in (1, 3, 20) for x in (np.nan, np.inf)]


def definite(matrices):
    return [a @ a.conj().T + np.eye(len(a)) for a in matrices]


test_systems = table(
    dense("np.linalg.solve(a, b)", *((a, normal(len(a))) for a in SQUARES + UNFIT)),
    dense("np.linalg.solve(a, b)", *((a, normal(len(a), k)) for a in COMPLEX for k in (0, 3))),
    Row(
        "np.linalg.solve(a, b)",
        *(
            (STACK.mT[::-1], normal(*shape))
            for shape in [(3, 4, 2), (1, 4, 1), (2, 4, 2), (3, 5, 2)]
        ),
        rtol=1e-11,
    ),
    dense("np.linalg.solve(a, b)", (normal(3, 3, dtype="f4"), normal(3, dtype="c8")), rtol=1e-6),
    Row("np.linalg.solve([[a, 1], [1, 2]], [1, 2])", 3.0, 0.5, rtol=1e-14),
    dense("np.linalg.inv(a)", *SQUARES, *UNFIT, message=True),
    dense("np.linalg.inv(a)", STACK.astype("f4"), STACK[:0].astype("f4"), rtol=1e-6),
    dense("np.linalg.det(a), np.linalg.slogdet(a)[:]", *SQUARES, *UNFIT, *EXTREME),
    dense("np.linalg.det(a), np.linalg.slogdet(a)[:]", *COMPLEX, 1j * SINGULAR[1]),
    dense("np.linalg.det(a), np.linalg.slogdet(a)[:]", (STACK * 9).astype("i2")),
    dense("np.isfinite(np.linalg.det(a)), np.linalg.inv(a).shape", *NOT_FINITE),
    dense("np.linalg.cholesky(a)", *definite(SQUARES), *SQUARES[2:], *UNFIT, NOT_FINITE[4]),
    dense("np.linalg.cholesky(a, upper=True)", *map(np.triu, definite(COMPLEX))),
    dense("np.linalg.cholesky(a)", (STACK @ STACK.mT).astype("f4"), rtol=1e-6),
    dense(
        "np.linalg.matrix_power(a, b)",
        *((a, n) for a in (SQUARES[3], SINGULAR[1], UNFIT[-1]) for n in (-3, 0, 1, 2, 11)),
    ),
    dense("np.linalg.matrix_power(a, b)", (WHOLE, 0), (WHOLE, 90), (WHOLE, 200)),
    dense("np.linalg.matrix_power(a, 3), np.linalg.matrix_power(a, -1)", WHOLE),
    dense("np.linalg.matrix_power(a, b + 0)", (WHOLE, -1), raises=ValueError),
    dense(
        "np.linalg.tensorinv(a, 1), np.linalg.tensorsolve(a, a[0], (0,))",
        normal(6, 2, 3),
        normal(5, 2, 3),
    ),
    Row("np.linalg.inv(a)", np.ones(3), refused="a matrix or a stack of matrices"),
    dense(
        "try:\n    return np.linalg.inv(a)\nexcept np.linalg.LinAlgError:\n    return a * 0",
        SQUARES[2],
        *UNFIT,
    ),
    Row("raise LinAlgError", refused="`LinAlgError` is not defined"),
    Row("if a: raise np.linalg.LinAlgError('no')", 0, 1, message=True),
    emit=BOTH_BACK_ENDS,
)


@pytest.fixture(scope="module")
def small():
    source = """
        import numpy as np
        def f(a):
            m = a.reshape(3, 3)
            return np.linalg.solve(m, a[:3]), np.linalg.det(m), np.linalg.cholesky(m @ m.T)
    """
    return build(source, {"f": "(f8[::1],)"})


def test_a_matrix_that_is_known_to_be_small_does_not_link_the_library(small):
    small.check("f", normal(9), rtol=1e-12)
    assert small.path.stat().st_size < 200_000


def test_the_error_is_that_of_numpy(small):
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
        small.native.f(np.arange(1.0, 10))
