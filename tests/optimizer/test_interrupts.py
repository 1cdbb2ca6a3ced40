"""A signal's handler gets to run in every shape of long call."""

import signal

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import build
from optimizer.listing import IMPORTS

SOURCE = f"""{IMPORTS}
def counted(a, m, n):
    s = 0.0
    for i in range(n):
        s += i
    return s

def conditional(a, m, n):
    while n:
        a[0] += 1

def pairs(a, m, n):
    s = 0.0
    for x in a:
        for y in a:
            s += x * y
    return s

def broadcast(a, m, n):
    return np.sin(a[:, None] * a).max()

def sweeps(a, m, n):
    for _ in range(n):
        m[1:, 1:] += 1

def products(a, m, n):
    for _ in range(n):
        m = m @ m
    return m

def recursive(a, m, n):
    return 1 if n < 2 else recursive(a, m, n // 2) ^ recursive(a, m, n // 2)
"""

NAMES = ["counted", "conditional", "pairs", "broadcast", "sweeps", "products", "recursive"]


@pytest.fixture(scope="module")
def native():
    return build(SOURCE, dict.fromkeys(NAMES, "(f8[::1], f8[:, ::1], i8)")).native


@pytest.mark.parametrize("name", NAMES)
def test_an_endless_call_is_interrupted(native, name):
    def outcome():
        arguments = np.ones(2_000_000), np.eye(200), 2**62
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        try:
            getattr(native, name)(*arguments)
        except KeyboardInterrupt:
            return f"interrupted, {native._pycc_live_allocations()} alive"
        return "returned"

    assert in_child(outcome) == "interrupted, 0 alive"
