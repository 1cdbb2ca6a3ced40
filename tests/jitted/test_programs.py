"""Whole programs give what they give under the installed Numba, natively and as bytecode."""

import contextlib
import copy
from pathlib import Path

import numpy as np
import pytest
from harness import build, signature_of

random = np.random.default_rng(0)
GRAPH = np.int32([0, 2, 3, 4, 4]), np.int32([1, 2, 2, 0]), np.float32([0.1, 0.7, 0.2, 1])

# For each function, inputs of one list of types, and how near the results must be.
CASES = {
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


@pytest.fixture(scope="module")
def module():
    exports = {name: signature_of(*inputs[0]) for name, (inputs, _) in CASES.items()}
    source = Path(__file__).with_name("programs.py")
    return build(source, exports, emit=["extension", "bytecode"])


@pytest.mark.filterwarnings("ignore:unsafe cast")
@pytest.mark.parametrize("name", CASES)
def test_it_agrees_with_numba(module, name):
    inputs, comparison = CASES[name]
    # Numba compiles it here once, and not in each child process.
    with contextlib.suppress(ArithmeticError):
        getattr(module.python, name)(*copy.deepcopy(inputs[0]))
    module.check_all(name, inputs, **comparison)
