"""The conformance cases, built for the default CPU levels and as bytecode."""

import subprocess
import sys

import pytest
from conformance.semantics_cases import CASES
from harness import PYCC, REPOSITORY


@pytest.mark.parametrize("emit", ["extension", "bytecode"])
@pytest.mark.parametrize("tier", ["core", "numpy", "objects"])
def test_every_case_agrees_with_cpython(tier, emit):
    runner = REPOSITORY / "tests/conformance/run.py"
    command = [sys.executable, runner, "--pycc", PYCC, "--tier", tier, "--emit", emit]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    count = sum(case[3] == tier for case in CASES)
    assert done.stdout == f"{count} passed, 0 failed\n", done.stdout + done.stderr
