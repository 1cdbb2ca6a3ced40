"""Programs give what they give under the installed Numba, natively and as bytecode."""

import contextlib
import copy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from harness import build, signature_of

random = np.random.default_rng(0)
GRAPH = np.int32([0, 2, 3, 4, 4]), np.int32([1, 2, 2, 0]), np.float32([0.1, 0.7, 0.2, 1])

# For each function, its inputs, and how near the results must be.
PROGRAMS = {
    "edges": ([(random.integers(256, size=(6, 7), dtype="u1"),)], {}),
    "digests": ([(random.integers(256, size=size, dtype="u1"),) for size in (0, 40)], {}),
    "transitions": ([(random.integers(3, size=20, dtype="i4"), random.random(20))], {}),
    "moving_means": ([(random.random(9), 4), (random.random(2), 0)], {}),
    "stacked": ([(np.array([3, 70000, 46341]),)], {}),
    "distances": ([(*GRAPH, 0), (*GRAPH, 3), (*GRAPH, 9)], {}),
    "growth": ([(np.float32(2), 0.7, 9.0, 5), (np.float32(0.5), 0.7, 0.0, 2)], {}),
    "blends": ([(np.float32(0.1), np.int32(7))], {}),
    "ruin": ([(1, 5), (2, 3)], {}),
    "activations": ([(random.random(7, "f4"), np.int32(3))], {"rtol": 1e-6}),
    "report": ([(np.uint8([200, 201, 7, 9, 100]),)], {}),
}
RULES = {
    "library": ([(-1.5,), (np.float32(0.3),)], {}),
    "builtins": ([(np.float32(2.35),), (np.uint8(200),)], {}),
    "variables": ([(np.uint8([200, 100]), 3), (np.float32([0.1, 7]), 0)], {}),
    "stores": ([(300,)], {}),
    "quotients": ([(-7, 2), (1, 0), (0, 1), (np.float32(1), np.float32(0))], {}),
    "quiet_quotients": ([(1, 0), (-1.0, 0.0)], {}),
    "ufunc_loops": ([(np.float32(0.3),)], {}),
    "draws": ([(3,)], {}),
}
CASES = {"programs.py": PROGRAMS, "rules.py": RULES}


@cache
def module(file):
    exports = {
        name: list(dict.fromkeys(signature_of(*arguments) for arguments in inputs))
        for name, (inputs, _) in CASES[file].items()
    }
    return build(Path(__file__).with_name(file), exports, emit=["extension", "bytecode"])


@pytest.mark.filterwarnings("ignore:unsafe cast")
@pytest.mark.parametrize(("file", "name"), [(file, it) for file in CASES for it in CASES[file]])
def test_it_agrees_with_numba(file, name):
    inputs, comparison = CASES[file][name]
    # Numba compiles it here once, and not in each child process.
    for arguments in copy.deepcopy(inputs):
        with contextlib.suppress(ArithmeticError, IndexError):
            getattr(module(file).python, name)(*arguments)
    module(file).check_all(name, inputs, **comparison)
