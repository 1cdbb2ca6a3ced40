"""Linear algebra, FFT and sorting in a C library, and where memory or stack is short."""

import os
import subprocess
import sys
import textwrap

import pytest
from harness import build

SOURCE = """
import numpy as np

def solve(a, b):
    return np.linalg.solve(a, b)

def spectrum(a):
    return np.sort(np.abs(np.fft.rfft(a)))

def largest(a):
    return np.abs(np.linalg.eigvals(a)).max() + np.linalg.svd(a)[1][0]
"""
EXPORTS = {"solve": "(f8[:, ::1], f8[::1])", "spectrum": "(f8[::1])", "largest": "(f8[:, ::1])"}

PROGRAM = r"""
#include <stdio.h>
#include "lin.h"

static double a[20][20], b[20];

int main(void) {
    pycc_f64_2d matrix = pycc_f64_2d_of(&a[0][0], 20, 20);
    pycc_f64_1d vector = pycc_f64_1d_of(b, 20), x, sizes;
    if (lin_solve(&matrix, &vector, &x) != PYCC_LIN_ALG_ERROR) return 1;
    puts(lin_last_error());
    for (int k = 0; k < 20; k++) a[k][19 - k] = 2, b[k] = 3;
    if (lin_solve(&matrix, &vector, &x) || lin_spectrum(&x, &sizes)) return 2;
    printf("%g %g\n", x.data[7], sizes.data[10]);
    lin_release(x.owner);
    lin_release(sizes.owner);
    return 0;
}
"""


@pytest.fixture(scope="module")
def folder():
    files = {"main.c": PROGRAM}
    return build(SOURCE, EXPORTS, name="lin", emit=["extension", "shared"], files=files).folder


def run(folder, *command, **environment):
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def python(folder, code):
    return run(folder, sys.executable, "-c", "import lin, numpy as np\n" + textwrap.dedent(code))


def test_a_c_program_gets_results_and_a_status(folder):
    run(folder, "cc", "main.c", "-Ibuild", "-Lbuild", "-llin", "-o", "main")
    message, numbers = run(folder, "./main", LD_LIBRARY_PATH="build").splitlines()
    assert "Singular matrix" in message
    assert numbers == "1.5 30"


@pytest.mark.parametrize("kibibytes", [64, 288])
def test_any_stack_is_enough(folder, kibibytes):
    code = f"""
        import threading
        def work():
            for n in (5, 17, 40, 150):
                a = np.random.default_rng(0).normal(size=(n, n))
                print(lin.solve(a, a[0])[-1], lin.spectrum(a.ravel())[-1], lin.largest(a))
        threading.stack_size({kibibytes} << 10)
        thread = threading.Thread(target=work)
        thread.start(), thread.join(), work()
    """
    lines = python(folder, code).splitlines()
    assert lines[:4] == lines[4:] != []


def test_no_memory_for_a_plan_or_a_workspace_is_a_memory_error(folder):
    code = """
        import resource
        signal, a = np.ones(100_003), np.eye(200)
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (3 << 20), resource.RLIM_INFINITY))
        for function, argument in (lin.spectrum, signal), (lin.largest, a):
            try:
                function(argument)
            except MemoryError:
                print(lin._pycc_live_allocations())
    """
    assert python(folder, code) == "0\n0\n"
