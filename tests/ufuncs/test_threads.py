"""Ufuncs and gufuncs under `parallel = true`."""

import os
import signal

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import build
from ufuncs.comparing import agree, gufunc, numbers, ufunc

SOURCE = """
import numpy as np

def subtract(a, b):
    if b > 1000:
        raise ValueError(f"{b:.0f} is too much")
    return a - b

def add_up(n):
    total = 0.0
    for item in [0.5 * k for k in range(n % 5)]:
        total += item
    for k in range(n):
        total += k
    return total

def cumsum(x, out):
    total = 0.0
    for i in range(len(x)):
        total += 1 / float(x[i])
        out[i] = total

def shout(n):
    print(n)
    return n

def columns(x):
    return cumsum(x, axis=0)
"""
EXPORTS = {
    "subtract": ufunc("f8(f8, f8)"),
    "add_up": ufunc("f8(i8)"),
    "cumsum": gufunc("(n)->(n)", "void(f8[:], f8[:])"),
    "shout": ufunc("i8(i8)"),
    "columns": "(f8[:, ::1])",
}
LONG = numbers(300_000) + 0.5
NAMES = {"np": np, "a": LONG, "rows": LONG.reshape(-1, 100)}


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS, parallel=True)


@pytest.mark.parametrize(
    ("use", "is_shared"),
    [
        *((use, True) for use in ["subtract(a, a)", "subtract(a[::-1], 2)", "cumsum(rows)"]),
        *((use, True) for use in ["add_up([10**7] * 3)", "cumsum(rows, axis=0)", "columns(rows)"]),
        *((use, False) for use in ["subtract(a[:999], 2)", "cumsum(rows[:3])", "add_up(10**6)"]),
        *((use, False) for use in ["subtract.accumulate(a)", "shout(np.arange(9000))"]),
    ],
)
def test_only_large_calls_start_threads(module, monkeypatch, use, is_shared):
    def count_threads():
        eval(use, NAMES | vars(module.native))
        return str(len(os.listdir("/proc/self/task")))

    monkeypatch.setenv("PYCC_NUM_THREADS", "3")
    assert (int(in_child(count_threads)) > 1) == is_shared


def test_results(module, monkeypatch):
    monkeypatch.setenv("PYCC_NUM_THREADS", "3")
    uses = ["f(a, a[::-1])", "f(2, a, out=a)", "f(a[::3], a[1::3], out=a[2::3])", "f.reduce(a)"]
    uses += ["f(a[1:], a[:-1], out=a[:-1])", "f.reduce(a.reshape(3, -1))", "f.accumulate(a)"]
    agree(module, "subtract", np.subtract, uses, LONG.copy())
    reference = lambda x, axis=-1, **out: np.cumsum(1 / x, axis, **out)
    uses = ["f(a)", "f(a, axis=0)", "f(a, out=a[::-1])", "f(a.reshape(5, -1, 50)[:, ::2])"]
    agree(module, "cumsum", reference, uses, NAMES["rows"].copy())
    agree(module, "columns", lambda x: reference(x, 0), ["f(a)"], NAMES["rows"])
    reference = np.vectorize(module.python.add_up)
    agree(module, "add_up", reference, ["f(a)", "f(a[:3])", "f(a[::-2])"], np.arange(700))


def test_the_exception_is_that_of_the_first_element(module, monkeypatch):
    def messages():
        b, found = LONG.copy(), set()
        b[70_000:] = np.arange(70_000, len(b))
        for _ in range(20):
            with pytest.raises(ValueError, match="too much") as caught:
                module.native.subtract(1, b)
            found.add(str(caught.value))
        return str(found)

    monkeypatch.setenv("PYCC_NUM_THREADS", "3")
    assert in_child(messages) == str({"70000 is too much"})


def test_ctrl_c(module):
    def interrupted():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            module.native.add_up(np.full(1000, 2**60))
        return ""

    assert in_child(interrupted) == ""
