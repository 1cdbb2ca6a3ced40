"""Under `parallel = true`, large array expressions use threads and give what NumPy gives."""

import numpy as np
import pytest
from harness import Row, table
from harness.operands import noise
from threads.loops import PREAMBLE, dense, verdicts

SIZES = [0, 1, 129, 70_001, 300_000]
VECTORS = [noise(n) for n in SIZES]
MATRICES = [noise(shape) for shape in [(3, 100_003), (50_001, 5), (600, 601), (2, 2), (0, 4)]]
SQUARES = [(noise((m, k)), noise((k, n))) for m, k, n in [(401, 90, 77), (5, 60, 777), (9, 8, 7)]]
WIDE = noise((700, 900))

ROWS = (
    Row("a * 2 + np.sqrt(np.abs(a))", *VECTORS, VECTORS[-1][::-3]),
    Row("a + a[:, :1] * a[0]", *MATRICES[:-1], WIDE.T, WIDE[::2, 1::3]),
    dense("np.where(a > 0, np.exp(-a * a), 0)", *VECTORS, ulps=2),
    dense("a[1:-1] = a[2:] - a[:-2]", *VECTORS[2:]),
    dense("a += b", (VECTORS[-1], VECTORS[-1]), (VECTORS[-1][1:], VECTORS[-1][:-1])),
    dense("a[1:, 1:] *= 3", *MATRICES),
    dense("a.sum(), (a * a).mean()", *VECTORS[1:]),
    dense("a.sum()", noise(300_001, "f4")),
    dense("a.sum()", noise(100_001, "c16")),
    Row("a.sum()", *MATRICES, WIDE.T, WIDE[:, 5:]),
    dense("a.sum(axis=0)", *MATRICES),
    dense("a.sum(axis=1)", *MATRICES),
    dense("a.std(axis=1)", *MATRICES),
    dense("a.max(), a.min()", *VECTORS, np.append(VECTORS[-1], [np.nan, 1])),
    dense("a.max(axis=0)", *MATRICES),
    dense("a.sum(), a.prod()", noise(300_000, "i4") | 1),
    dense("np.count_nonzero(a > 1)", *VECTORS),
    dense("a @ a", *VECTORS, rtol=1e-11),
    dense("a @ a[0]", *MATRICES[:-1], rtol=1e-9),
    dense("a @ b", *SQUARES, rtol=1e-9),
    dense("a @ b", (noise((3, 1, 200, 30)), noise((2, 30, 20))), rtol=1e-9),
    dense("a @ b", (noise((150, 140), "i8"), noise((140, 130), "i8"))),
    dense(
        "a[b] * 2", (VECTORS[-1], np.arange(200_000)[::-1].copy()), (VECTORS[3], np.arange(200_000))
    ),
)

test_results = table(*ROWS, preamble=PREAMBLE, parallel=True)


@pytest.mark.parametrize("number", range(len(ROWS)), ids=[row.id for row in ROWS])
def test_the_expression_has_a_parallel_loop(number):
    assert verdicts(ROWS, parallel=True)[number][1] > 0


def test_nothing_is_parallel_unless_it_is_asked_for_or_may_be_large():
    assert verdicts(ROWS[6:7]) == [("", 0)]
    small = dense("(np.arange(40.0) * a).sum()", 1.5)
    assert verdicts((small,), parallel=True) == [("", 0)]


test_bytecode = table(
    dense("(a * a + 1).sum(), a.max()", noise(20_000)),
    dense(
        "s = np.zeros(3)\nt = 0\nfor i in prange(a.size):\n    s[i % 3] += a[i]\n    t += i\nreturn s, t",
        np.arange(5000.0),
    ),
    preamble=PREAMBLE,
    parallel=True,
    emit=["extension", "bytecode"],
)
