"""The programs of `programs.py`."""

from pathlib import Path

import numpy as np
from harness import Row, table

RANDOM = np.random.default_rng(1)
REALS, COUNTS, MATRIX = RANDOM.random(16), RANDOM.integers(0, 5, 12), RANDOM.random((5, 5))

test_programs = table(
    Row("knapsack(a, b, 10)", (COUNTS + 1, REALS[:12])),
    Row("bfs(a, 0, 0)", MATRIX > 0.7),
    Row("life(a, 3)", (MATRIX > 0.5).astype("u1")),
    Row("components(5, a)", COUNTS.reshape(6, 2), COUNTS.reshape(4, 3)),
    Row("heapsort(a)", REALS, REALS[:0]),
    Row("mergesort(a)", REALS, REALS[:1]),
    Row("adaptive(0.0, a)", 2.0, rtol=1e-14),
    Row("newton(a, max_iter=b)", (2.0, 50), (2.0, 1), message=True, ulps=2),
    Row("queens(a)", 1, 6),
    Row("sieve(a)", 1, 50),
    Row("fft(a)", REALS, rtol=1e-13),
    Row("gauss_elim(a, b)", (MATRIX, REALS[:5])),
    Row("midpoint(a, 0.01, 10)", ((1.0, 1.0, 1.0),)),
    Row("kadane(a)", COUNTS - 2, COUNTS[:0]),
    Row("collatz(a)", 1, 27),
    Row("perms(a)", 0, 4),
    Row("det(a)", MATRIX),
    preamble=Path(__file__).with_name("programs.py").read_text(),
)
