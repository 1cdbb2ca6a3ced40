"""Whole programs, in which many functions, views and temporaries meet."""

from pathlib import Path

import numpy as np
import pytest
from harness import build, signature_of

RANDOM = np.random.default_rng(0)
normal, integers = RANDOM.standard_normal, RANDOM.integers

ARGUMENTS = {
    "train": (normal((30, 5)), integers(0, 3, 30), normal((5, 8)), normal((8, 3))),
    "k_means": (normal((50, 3)), 4),
    "gravity": (normal((20, 2)), RANDOM.random((20, 1))),
    "shock_tube": (RANDOM.random((3, 20)) + [[1], [0], [3]], 3),
    "life": (integers(0, 2, (9, 9), "u1"), 5),
    "escape_times": (20, 15),
    "enhance": (integers(0, 256, (10, 12, 4), "u1"),),
    "fft": (normal(16) + 0j,),
    "risk": (normal((40, 20)), 100.0),
    "solve": (normal((6, 6)), normal(6)),
    "vertex_normals": (normal((10, 3)), integers(0, 9, (6, 3))),
}


@pytest.fixture(scope="module")
def module():
    exports = {
        name: signature_of(*given).replace("'A'", "'C'") for name, given in ARGUMENTS.items()
    }
    return build(Path(__file__).with_name("programs.py"), exports)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_program(module, name):
    module.check(name, *ARGUMENTS[name], rtol=1e-11)
