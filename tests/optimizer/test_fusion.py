"""Array expressions become single loops, and the temporaries that remain are reused."""

import subprocess
import sys

import pytest
from harness import build
from optimizer.listing import ir, source_of

VECTORS = {"a": "f8[:]", "b": "f8[:]", "c": "f8[:]"}
MATRICES = {"a": "f8[:, :]", "b": "f8[:, :]", "c": "f8[:]"}


@pytest.mark.parametrize(
    "body",
    [
        "return a * b + 2.0 * c - 1.0",
        "return np.where(a > b, np.sqrt(a), np.clip(b, 0, 1)) * np.exp(-c)",
        "return (a.astype(np.float32) * 2 + b).astype(np.int32) // 3",
        "t = a - b\nu = t / c\nreturn np.tanh(u)",
        "t = a - b\nreturn t * t + t",
        "return (a * 2)[1:] - (b + 1)[:-1]",
        "return (a + b)[::-1] * np.arange(len(a))",
        "return np.ones_like(a) + np.linspace(0, 1, len(a))",
    ],
)
def test_an_expression_is_one_loop_that_fills_its_result(body):
    code = ir(VECTORS, body)
    assert (len(code.innermost), code.allocations, code.count("store")) == (1, 1, 1), code


@pytest.mark.parametrize(
    "body",
    [
        "return (a - c) * b.T + c[:, None]",
        "return 0.25 * (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:])",
        "return np.outer(c, c) + a",
        "return ((a - b) ** 2).sum(axis=1)",
    ],
)
def test_broadcasts_views_and_axes_need_no_temporary(body):
    code = ir(MATRICES, body)
    assert (len(code.innermost), code.allocations) == (1, 1), code


@pytest.mark.parametrize(
    "body",
    [
        "return ((a - b) ** 2).sum()",
        "d = np.abs(a - b)\nreturn d.max()",
        "return np.mean(a * b + c)",
        "return np.count_nonzero((a > b) & (b > c))",
        "return np.dot(a - b, c)",
    ],
)
def test_a_reduction_of_an_expression_allocates_nothing(body):
    code = ir(VECTORS, body)
    assert (len(code.innermost), code.allocations) == (1, 0), code


def test_a_search_of_an_expression_allocates_nothing():
    """There are loops for short rows and for long ones, so the expression is in two of them."""
    code = ir(VECTORS, "return np.argmin(np.exp(a * a - b))")
    assert code.allocations == 0, code


def test_fusion_reaches_into_a_helper():
    code = ir(VECTORS, "return scaled(a - b) + c", "def scaled(x):\n    return 2 * x")
    assert (len(code.innermost), code.allocations, code.count("call")) == (1, 1, 0), code


@pytest.mark.parametrize("body", ["a += 1.0", "a *= a", "a[1:] = 2 * a[1:]", "np.sqrt(a, out=a)"])
def test_an_update_in_place_needs_no_buffer(body):
    code = ir(VECTORS, body)
    assert (len(code.innermost), code.allocations) == (1, 0), code


def test_an_expression_is_made_before_a_write_that_may_change_its_operands():
    code = ir(VECTORS, "t = (a + 1) * (b + 2)\nc[0] = 0.0\nreturn t.max()")
    assert code.allocations == 1, code


def test_a_costly_element_is_not_computed_twice():
    once = ir(VECTORS, "return np.exp(a)").count("muladd")
    assert once > 0
    assert ir(VECTORS, "t = np.exp(a)\nreturn t[1:] - t[:-1]").count("muladd") == once


def test_a_result_takes_the_place_of_a_spent_temporary():
    assert ir(VECTORS, "t = np.exp(a)\nreturn t / t.sum()").allocations == 1


def test_a_temporary_in_a_loop_is_allocated_once():
    code = ir(VECTORS, "for _ in range(100):\n    t = np.exp(a)\n    a[1:] = t[1:] - t[:-1]")
    assert (code.count("alloc"), code.count("reuse")) == (0, 1), code


def test_small_products_need_no_heap_and_no_call():
    body = """
        m = np.array([[x, 1.0], [2.0, x]])
        v = (m @ m) @ np.array([x, -x])
        return np.cross(np.array([v[0], v[1], x]), np.ones(3)).sum()
    """
    assert ir({"x": "f8"}, body).count("alloc", "reuse", "runtime", "call") == 0


PEAK = """
import resource, sys
import numpy as np
module = __import__(sys.argv[1])
a, b = np.ones((2000, 4000)), np.full((2000, 4000), 3.0)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
assert module.f(a, b) == 4 * a.size and module.f(a.T, b.T) == 4 * a.size
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / a.nbytes)
"""


def test_peak_memory_does_not_grow_with_the_arrays():
    source = source_of("a, b", "return ((a - b) ** 2).sum()")
    folder = build(source, {"f": "(f8[:, :], f8[:, :])"}).folder
    share = subprocess.check_output([sys.executable, "-c", PEAK, folder.name], cwd=folder)
    assert float(share) < 0.02
