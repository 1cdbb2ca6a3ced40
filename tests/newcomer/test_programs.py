"""Programs as scientists write them, with no thought for a compiler."""

import functools
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import build, signature_of

PROGRAMS = Path(__file__).with_name("programs")
RANDOM = np.random.default_rng(0)

DAYS = 3 * 365
RAIN = RANDOM.exponential(8, DAYS) * (RANDOM.random(DAYS) < 0.4)
WARMTH = 8 - 12 * np.cos(np.arange(DAYS) / 58) + RANDOM.normal(0, 3, DAYS)
WARMTH[::17] = np.nan
FLOW = np.convolve(RAIN, 0.1 * 0.85 ** np.arange(30))[:DAYS]

NODES = np.array([[0.0, 0], [4, 0], [8, 0], [2, 3], [6, 3]])
BARS = np.array([[0, 1], [1, 2], [0, 3], [3, 1], [1, 4], [4, 2], [3, 4]])
FIXED = np.array([0, 1, 5])
LOADS = np.array([[0, 0], [0, -5e4], [0, 0], [1e4, 0], [0, 0]])

CHAIN = np.arange(4)[:, None] * [0.0, 0.1, 0.9]

CALLS = {
    "hartree_fock:energies": [
        (np.array([1, 1, 1, 1]), CHAIN),
        (np.array([2, 1, 1]), CHAIN[:3]),
        (np.array([2, 1]), CHAIN[:2]),
    ],
    "catchment:calibrate": [(RAIN[:200], WARMTH[:200], FLOW[:200], 47.0)],
    "catchment:monthly_means": [(FLOW,)],
    "catchment:design_flood": [(FLOW,), (FLOW[:100],)],
    "truss:analyse": [(NODES, BARS, FIXED, LOADS), (NODES, BARS[:-1], FIXED, LOADS)],
    "truss:frequencies": [(NODES, BARS, FIXED)],
    "truss:shock": [(NODES, BARS, FIXED, LOADS, 0.01)],
    "truss:size_bars": [(NODES, BARS, FIXED, LOADS)],
}


@functools.cache
def built(program):
    exports = {
        name.partition(":")[2]: signature_of(*inputs[0]).replace("'A'", "'C'")
        for name, inputs in CALLS.items()
        if name.startswith(program)
    }
    emit = ["extension", "shared"] if program == "hartree_fock" else ["extension"]
    return build(PROGRAMS / f"{program}.py", exports, name=f"fast_{program}", emit=emit)


@pytest.mark.parametrize("name", CALLS)
def test_a_program(name):
    program, _, function = name.partition(":")
    built(program).check_all(function, CALLS[name], rtol=1e-8)


def test_a_program_in_c():
    module = built("hartree_fock")
    library = module.folder / "build"
    flags = [f"-I{library}", f"-L{library}", "-lfast_hartree_fock", f"-Wl,-rpath,{library}"]
    subprocess.run(["cc", PROGRAMS / "hydrogen.c", *flags, "-o", library / "main"], check=True)
    done = subprocess.run([library / "main"], capture_output=True, text=True, check=True)
    expected = module.python.energies(np.array([1, 1]), np.array([[0, 0, 0], [0, 0, 0.74]]))
    assert np.allclose(np.array(done.stdout.split(), float), expected, rtol=1e-9)
    assert "ValueError: 3 electrons do not make a closed shell" in done.stderr
