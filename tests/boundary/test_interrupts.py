"""A signal gets through to every kind of long call."""

import signal
import traceback

import pytest
from conformance.comparison import in_child
from harness import build

SOURCE = """
import numpy as np

def idle(n):
    while True:
        pass

def conditional(n):
    a = np.ones(1)
    while n:
        a[0] += 1

def ascending(n):
    s = 0.0
    for i in range(n):
        s += i
    return s

def counted(n):
    s = 0.0
    for i in range(n, 0, -3):
        s += i
    return s

def nested(n):
    s = 0.0
    for i in range(n):
        for j in range(1000):
            s += i * j
    return s

def generated(n):
    return sum(i * 0.5 for i in range(n))

def recursive(n):
    return 1.0 if n < 2 else recursive(n // 2) + recursive(n // 2 + n % 2)

def same_cells(n):
    a = np.zeros(4)
    for i in range(n):
        a[i % 4] += 1.5
    return a

def expressions(n):
    a = np.ones(100_000)
    for _ in range(n):
        a = np.sqrt(a + 1)
    return a

def pairs(n):
    a, s = np.arange(n >> 29) * 1.0, 0.0
    for x in a:
        for y in a:
            s += x * y
    return s

def sweeps(n):
    m = np.eye(200)
    for _ in range(n):
        m[1:, 1:] += 1

def largest(n):
    a = np.arange(n >> 29) * 1.0
    return np.sin(a[:, None] * a).max()

def products(n):
    a = np.eye(200)
    for _ in range(n):
        a = a @ a
    return a

def broadcast(n):
    a = np.arange(n >> 30) * 1.0
    return ((a[:, None] - a) ** 2).sum()
"""
NAMES = [line[4:-4] for line in SOURCE.splitlines() if line.startswith("def ")]


@pytest.fixture(scope="module")
def native():
    return build(SOURCE, dict.fromkeys(NAMES, "(i8)")).native


@pytest.mark.parametrize("name", NAMES)
def test_a_long_call_is_interrupted(native, name):
    def interrupt():
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt) as caught:
            getattr(native, name)(2**50)
        names = {frame.name for frame in traceback.extract_tb(caught.tb)}
        return f"{name in names} {native._pycc_live_allocations()}"

    assert in_child(interrupt) == "True 0"
