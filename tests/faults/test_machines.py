"""Compiled code on a machine that lacks something: memory, or a modern CPU."""

import platform
import subprocess
import sys

import pytest
from harness import build, project, pycc, run
from harness.projects import interpret

# Each runs out of memory in another place of the runtime.
GREEDY = {
    "array": "return np.ones(n)",
    "temporary": "a = np.ones(9)\n    return np.sort(np.arange(n) * a[0])[1]",
    "appends": "xs = [0.0]\n    for i in range(n):\n        xs.append(xs[-1])\n    return len(xs)",
    "arrays": "return len([np.zeros(99) for i in range(n)])",
    "objects": "p = None\n    for i in range(n):\n        p = Link(p)\n    return p is None",
    "entries": "return len({i: i for i in range(n)})",
    "members": "return len({(i, i) for i in range(n)})",
    "text": "s = 'ab'\n    for i in range(n):\n        s += s\n    return s",
    "formatted": "return f'{1.5:{n}}'",
    "message": "raise ValueError(f'{n:{n}}')",
    "threads": "s = 0.0\n    for i in prange(99):\n        s += np.arange(n).cumsum()[i]\n    return s",
    "listed": "return [0.5] * 3_000_000",
}
PRELUDE = """
import numpy as np
from pycc import prange
class Link:
    def __init__(self, rest):
        self.rest = rest
"""
LIMITED = """
import resource, numpy, greedy
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (64 << 20), resource.RLIM_INFINITY))
for name in {names}:
    try:
        getattr(greedy, name)(10**9)
    except MemoryError:
        print(name, greedy._pycc_live_allocations())
print(greedy.array(3).sum())
"""


def test_failed_allocation_is_a_memory_error_and_leaves_nothing():
    source = PRELUDE + "".join(f"def {name}(n):\n    {it}\n" for name, it in GREEDY.items())
    module = build(source, dict.fromkeys(GREEDY, "(i8)"), name="greedy")
    said = run(sys.executable, "-c", LIMITED.format(names=list(GREEDY)), cwd=module.folder)
    assert said.splitlines() == [*(f"{name} 0" for name in GREEDY), "3.0"]


def test_a_global_too_large_for_memory_is_a_memory_error_at_import():
    source = "import numpy as np\nT = np.ones((10**8, 10**8))\ndef f(i):\n    return T[i, i]"
    with pytest.raises(MemoryError):
        build(source, {"f": "(i8)"})


PORTABLE = """
import numpy as np
def f(n):
    a = np.sort(np.exp(np.sin(np.arange(n * n) * 0.37)).round(3)).reshape(n, n) + n * np.eye(n)
    return np.abs(np.fft.rfft(np.linalg.solve(a @ a, a[0]))).sum() + n.bit_count()
"""
MAIN = '#include <stdio.h>\n#include "geo.h"\nint main(void) { printf("%.17g", geo_f(40)); }'


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the CPUs are x86-64's")
def test_a_portable_library_runs_on_cpus_without_avx():
    """The first has only SSE2. The third has AVX, but neither AVX2 nor FMA."""
    options = {"name": "geo", "cpu": "portable", "emit": "static", "c_abi": "plain"}
    folder = project(PORTABLE, {"f": "f8(i8)"}, files={"main.c": MAIN}, **options)
    assert pycc("build", cwd=folder).returncode == 0
    run("cc", "main.c", "-Ibuild", "build/libgeo.a", "-lm", "-o", "main", cwd=folder)
    for cpu in ["qemu64,-pni", "Nehalem", "SandyBridge", "Haswell"]:
        command = ["qemu-x86_64", "-cpu", cpu, folder / "main"]
        said = subprocess.run(command, capture_output=True, check=True).stdout
        assert float(said) == pytest.approx(interpret(folder).f(40), rel=1e-12), cpu
