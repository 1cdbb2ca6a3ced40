"""What a GPU cannot run is a build error that points at its line."""

import json

import pytest
from gpu.programs import kernel, marked_line
from harness import project, pycc, refusal

HEAD = """\
import numpy as np
from pycc import gpu, prange

TABLE = np.linspace(0, 1, 9)

class Mine(Exception):
    pass

def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)  # recurses
"""
BODIES = {
    "t = np.zeros(n)  # here\nt[i] = 1\na[i] = t[0]": "cannot allocate an array",
    "a[i] = np.sort(a)[0]  # here": "a kernel cannot",
    "items = [n, i]  # here\nitems.append(1)\na[i] = items[n]": "cannot use containers",
    "a[i] = {n: 1.0}[i]  # here": "cannot use containers",
    "a[i] = fib(n)": "cannot use recursion",
    "if i:\n    raise Mine(n)  # here": "cannot make this exception",
    "print(i)  # here": "cannot print",
    "a[i] = np.random.random()  # here": "a kernel cannot",
    "b = a * 2  # here\ngpu.barrier()\na[i] = b[n]": "cannot allocate an array",
    "a[i] = TABLE[n]  # here": "cannot read a global array",
    "if i < n:\n    gpu.barrier()  # here": "may not come to this barrier",
    "if i >= n:\n    return\ngpu.barrier()  # here": "may not come to this barrier",
    "for k in range(i, n, 64):\n    gpu.barrier()  # here": "may not come to this barrier",
    "while n:\n    gpu.barrier()  # here\n    if a[i]:\n        break": "may not come to this",
    "if a[i]:\n    n = 3\nfor k in range(n):\n    gpu.barrier()  # here": "may not come to this",
    "a[i] = gpu.shared_array(n, np.float64)[0]  # here": "must be known at build time",
    "a[i] = gpu.shared_array((100, 100), np.float64)[n, n]  # here": "can share 49152 bytes",
    "b = a if n else gpu.shared_array(4, np.float64)\nb[i] = 0  # here": "cannot hold both",
    "a[gpu.global_id(3)] = 0  # here": "the constant 0, 1 or 2",
    "a[gpu.local_id(n)] = 0  # here": "the constant 0, 1 or 2",
    "gpu.atomic_add(a, (0, 0), 1)  # here": "an index for each axis",
    "gpu.atomic_add(gpu.shared_array(1, np.int8), 0, 1)  # here": "32-bit or 64-bit",
}


@pytest.mark.parametrize("body", BODIES)
def test_a_refusal_points_at_its_line(body):
    lines = ["def f(a, n):", "i = gpu.global_id(0)", *body.splitlines()]
    source = HEAD + "\n    ".join(lines) + "\n"
    folder = project(source, {"f": kernel("(f8[:], i8)")})
    done = pycc("check", "--message-format", "json", cwd=folder)
    [error] = map(json.loads, done.stderr.splitlines())
    assert done.returncode == 1
    assert BODIES[body] in error["message"]
    line = marked_line(source, "# here" if "# here" in body else "# recurses")
    assert f"source.py:{line}:" in error["rendered"]


SOURCE = """
from pycc import gpu
def f(a): a[gpu.global_id(0)] = 0
def g(x): return x
"""
ON_GPU = {"f": kernel("(f8[:])")}


@pytest.mark.parametrize(
    ("exports", "options", "message"),
    [
        ({"f": "(f8[:])"}, {}, "`pycc.gpu` can be used only in a kernel"),
        ({"f": kernel("f8(f8[:])")}, {}, "a kernel returns nothing"),
        ({"g": kernel("(f8)")}, {}, "a kernel returns nothing"),
        ({"f": kernel("(list[f8])")}, {}, "a kernel takes numbers and arrays"),
        ({"f": kernel("(f8[:])", device="cpu")}, {}, "a kernel runs on a GPU"),
        ({"g": {"signature": "(f8)", "device": "gpu"}}, {}, "only a ufunc can be moved"),
        ({"g": "(f8)"}, {"emit": ["ptx"]}, "has no GPU code"),
        (ON_GPU, {"emit": ["bytecode"]}, "has no bytecode"),
        (ON_GPU, {"amd_gpu": "gfx90"}, "did you mean `gfx90"),
        (ON_GPU | {"to_device": {"function": "g", "signature": "(f8)"}}, {}, "of its own"),
    ],
)
def test_a_fault_of_the_manifest(exports, options, message):
    assert message in refusal(SOURCE, exports, **options)
