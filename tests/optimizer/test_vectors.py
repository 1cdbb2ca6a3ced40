"""Checked loops and array expressions reach LLVM in a form that it vectorises."""

import platform

import numpy as np
import pytest
from harness import Row, table
from optimizer.listing import listing, vector_operations

CPU = {"x86_64": "x86-64-v3", "aarch64": "generic"}[platform.machine()]
PARAMS = {"a": "f4[:]", "b": "f4[:]", "m": "f4[:, :]", "k": "i4[:]", "n": "i8"}
TOTAL = "s = np.float32(0)\nfor i in range(n):\n    s += a[i] * b[i]\nreturn s"
STENCIL = """
    out = np.zeros_like(m)
    for i in range(1, n):
        for j in range(1, m.shape[1] - 1):
            out[i, j] = m[i - 1, j] * m[i, j + 1]
    return out
"""


@pytest.mark.parametrize(
    ("body", "operation"),
    [
        ("for i in range(n):\n    a[i] += 2 * b[i]", "fadd"),
        ("for i in range(n):\n    a[i] = b[i] if b[i] > 1 else a[i] * 3", "fmul"),
        ("for i in range(n):\n    a[i] = np.sin(b[i])", "fma"),
        ("for x in a:\n    if x > 0:\n        n += 1\nreturn n", "fcmp"),
        (STENCIL, "fmul"),
        ("return m / a - b[:, None]", "fdiv"),
        ("a[1:] = a[:-1] * b[1:]", "fmul"),
        ("return (k * k + 1).max()", "smax"),
        ("return ((a - b) ** 2).sum()", "fmul"),
        ("return (m * m).sum(axis=0)", "fadd"),
        ("return (a > b).any()", "fcmp"),
        ("return np.argmax(a - b)", "maximum"),
        ("return a @ b", "fmul"),
    ],
)
def test_the_loop_is_vectorised(body, operation):
    assert operation in vector_operations(PARAMS, body, cpu=CPU)


def test_a_running_total_is_regrouped_only_under_fast_math():
    assert "reassoc" not in listing("llvm", PARAMS, TOTAL, cpu=CPU)
    assert "fadd" in vector_operations(PARAMS, TOTAL, cpu=CPU, fast_math=True)


test_fast_math_leaves_other_arithmetic_alone = table(
    Row("np.exp(a), np.sin(a), np.log(a)", np.linspace(0.1, 40, 99), ulps=3),
    Row("math.fsum(a)", np.array([1e100, 1.0, -1e100, 1e-3] * 20)),
    Row("s = 1.0\nfor x in a:\n    s -= x * x\nreturn s", np.arange(99.0)),
    fast_math=True,
)
