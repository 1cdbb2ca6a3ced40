"""The programs of `programs.py`."""

from pathlib import Path

import numpy as np
from harness import Row, table
from objects.printing import BOTH

RANDOM = np.random.default_rng(1)
PUZZLE = np.array([[1, 0, 0, 0], [0, 0, 3, 0], [0, 4, 0, 0], [0, 0, 0, 2]])

test_programs = table(
    Row("sudoku(a)", PUZZLE, PUZZLE.T % 4),
    Row("word_counts(a)", RANDOM.integers(0, 130, 40)),
    Row("orbit(a, 3)", RANDOM.random((3, 2)), rtol=1e-12),
    Row("hull(a)", RANDOM.random((30, 2)), rtol=1e-14),
    Row("pancakes(a)", np.array([3, 1, 4, 2])),
    Row("calculator(a, 1.5)", "x2^3x*+", "+"),
    Row("peaks(a, 0.5)", RANDOM.random(20)),
    Row("parity(a)", 4, 7),
    preamble=Path(__file__).with_name("programs.py").read_text(),
    **BOTH,
)
