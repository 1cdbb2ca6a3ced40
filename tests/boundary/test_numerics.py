"""The numerics library: when it is linked, and that it cannot take the process down."""

import subprocess
import sys
import textwrap

import numpy as np
import pytest
from harness import build
from harness.operands import layouts, noise

SOURCE = "def product(a, b): return a @ b"
DTYPES = ["f4", "f8", "c8", "c16"]


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, {"product": [f"({it}[:, :], {it}[:, :])" for it in DTYPES]}, name="faer")


def operands(shape, dtype):
    yield from list(layouts(shape, dtype))[::3]
    yield np.broadcast_to(noise(shape[1], dtype), shape)
    # For a complex dtype these strides are not a whole number of elements.
    records = np.zeros(shape, [("value", dtype), ("weight", np.finfo(dtype).dtype)])
    records["value"] = noise(shape, dtype)
    yield records["value"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_products_of_any_strides(module, dtype):
    shapes = [(15, 16, 17), (1, 90, 70), (70, 90, 1), (80, 1, 70), (37, 41, 29), (40, 0, 40)]
    inputs = [
        (a, b)
        for rows, depth, columns in shapes
        for a in operands((rows, depth), dtype)
        for b in operands((depth, columns), dtype)
    ]
    module.check_all("product", inputs, rtol=100 * np.finfo(dtype).eps)


def run(module, code):
    command = [sys.executable, "-c", "import faer, numpy as np\n" + textwrap.dedent(code)]
    done = subprocess.run(command, cwd=module.folder, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout, done.stderr


def test_a_small_stack_is_enough(module):
    code = """
        import threading
        def work():
            for n in (16, 100):
                a = np.ones((n, n), complex)
                print(faer.product(a, a.T)[0, 0].real)
        threading.stack_size(1 << 16)
        threading.Thread(target=work).start()
    """
    assert run(module, code) == (0, "16.0\n100.0\n", "")


def test_no_memory_for_the_workspace_is_a_memory_error(module):
    code = """
        import resource
        a = np.ones((100, 100))
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (1 << 20), resource.RLIM_INFINITY))
        try:
            faer.product(a, a)
        except MemoryError:
            print(faer._pycc_live_allocations())
    """
    assert run(module, code) == (0, "0\n", "")


def test_it_is_linked_only_when_it_is_called(module):
    integers = build(SOURCE, {"product": "(i8[:, ::1], i8[:, ::1])"})
    assert integers.path.stat().st_size < 200_000 < module.path.stat().st_size
