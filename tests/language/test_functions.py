"""Calls between the functions of a project."""

import numpy as np
import pytest
from harness import Row, build, table

HELPERS = """
def affine(x, scale=2.0, offset=1):
    return x * scale + offset

def kinds(a, /, b, *rest, c=3, d):
    return a, b, rest, c, d

def optional(x, weights=None):
    return x.sum() if weights is None else (x * weights).sum()

def fill(x, value):
    x[:] = value

def tail(x):
    return x[1:]

def bump(counter):
    counter[0] += 1
    return counter[0]

def twice(function, x):
    return function(function(x))

def pick(x, how="low"):
    if how == "low":
        return x.min()
    if how == "high":
        return x.max()
    raise ValueError("unknown choice " + how)

def find(x, wanted):
    for i in range(len(x)):
        if x[i] == wanted:
            return i
    return None

def fail(code):
    raise RuntimeError(f"code {code}")

def reduced(x, axis, keep=False):
    return x.sum(axis=axis, keepdims=keep)

square = lambda x: x * x
"""

VECTOR = np.array([3.0, -1.0, 4.0])

test_helpers = table(
    Row("affine(a), affine(a, 3), affine(a, offset=0.5), affine(offset=0, scale=a, x=2)", 3, 1.5),
    Row("affine(a), affine(b), affine(a[0])", (np.arange(3, dtype="f4"), 1j)),
    Row("kinds(a, 2, d=4), kinds(a, 2, 5, 6.0, d=a, c=0), kinds(a, d=1, b=2)", 1),
    Row("affine(*a), kinds(0, *a, d=1)", ((1, 2, 3),)),
    Row("twice(square, *a)", np.ones(0), VECTOR[:1], VECTOR),
    Row("optional(a), optional(a, a), optional(a, weights=2)", VECTOR),
    Row("fill(a[::2], 7)\nreturn fill(tail(a)[:1], 0)", VECTOR),
    Row("tail(tail(a))", VECTOR),
    Row("affine(offset=bump(a), x=bump(a), scale=bump(a))", np.zeros(1)),
    Row("twice(affine, a), twice(math.sqrt, a), twice(np.abs, a), twice(square, a)", 2.0),
    Row("twice(lambda x: x + 1, a)", 2),
    Row("def inner(x, y=a):\n    return x - y\nreturn inner(1), inner(1, 2)", 5),
    Row("f = math.floor if a > 0 else math.ceil\nreturn f(a)", 2.5, -2.5),
    Row("pick(a), pick(a, 'high')", VECTOR),
    Row("if b:\n    pick(a, 'middle')\nreturn 1", (VECTOR, True), (VECTOR, False), message=True),
    Row("i = find(a, b)\nreturn -1 if i is None else i + 1", (VECTOR, 4.0), (VECTOR, 5.0)),
    Row("find(a, b) + 1", (VECTOR, 4.0), (VECTOR, 5.0)),
    Row("a if a > 0 else fail(a)", 1, -1, message=True),
    Row("reduced(a, 0), reduced(a, 1), reduced(a, -1, True), reduced(a, None)", np.eye(2, 3)),
    Row("tuple([reduced(a, k, True) for k in (0, 1, 2, -1, -2, -3)])", np.ones((2, 3, 4))),
    preamble=HELPERS,
)

RECURSIVE = """
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def is_even(n):
    return True if n == 0 else is_odd(n - 1)

def is_odd(n):
    return False if n == 0 else is_even(n - 1)

def ackermann(m, n):
    if m == 0:
        return n + 1
    return ackermann(m - 1, 1 if n == 0 else ackermann(m, n - 1))

def harmonic(n):
    if n > 0:
        return harmonic(n - 1) + 1 / n
    return 0

def egcd(a, b):
    if b == 0:
        return a, 1, 0
    g, x, y = egcd(b, a % b)
    return g, y, x - a // b * y

def total(x):
    if len(x) <= 1:
        return x[0]
    return total(x[: len(x) // 2]) + total(x[len(x) // 2 :])

def quicksort(x, low, high):
    if low < high:
        i = low
        for j in range(low, high):
            if x[j] < x[high]:
                x[i], x[j] = x[j], x[i]
                i += 1
        x[i], x[high] = x[high], x[i]
        quicksort(x, low, i - 1)
        quicksort(x, i + 1, high)

def haar(x):
    if len(x) < 2:
        return x.copy()
    return np.concatenate((haar(x[::2] + x[1::2]), x[::2] - x[1::2]))

def first(x):
    return x[0] if x.ndim == 1 else first(x[0])

def countdown(n):
    if n == 0:
        raise ValueError("bottom")
    kept = np.ones(n)
    return countdown(n - 1) + kept[0]

def endless(n):
    return endless(n + 1) + 1
"""

test_recursion = table(
    Row("fibonacci(a), fibonacci(6)", 0, 1, 15),
    Row("is_even(a), is_odd(a)", 0, 7, 100),
    Row("ackermann(a, b)", (0, 0), (2, 3)),
    Row("harmonic(a)", 1, 20),
    Row("egcd(a, b)", (240, 46), (5, 0)),
    Row("total(a)", np.arange(9.0), np.ones(5, "u1"), np.zeros(0)),
    Row("quicksort(a, 0, len(a) - 1)", np.random.default_rng(0).random(50)),
    Row("haar(a)", np.arange(8.0) ** 2, np.arange(6.0)),
    Row("first(a)", np.arange(1.0, 9).reshape(2, 2, 2)),
    Row("countdown(a)", 0, 5),
    Row("endless(a)", 0),
    preamble=RECURSIVE,
)

FILES = {
    "shapes.py": """
        from math import pi
        SCALE = 2
        def area(r):
            return SCALE * pi * r * r
        def _hidden(x):
            return -x
    """,
    "tools/__init__.py": "from .signs import flip\n__all__ = ['flip']\n",
    "tools/signs.py": """
        from . import limits
        from .limits import TOP
        SCALE = 10
        def flip(x):
            return min(-x * SCALE, TOP) + limits.BOTTOM
    """,
    "tools/limits.py": "TOP = 5.0\nBOTTOM = -TOP\n",
}


@pytest.mark.parametrize(
    ("imports", "expression"),
    [
        ("import shapes", "shapes.area(x) + shapes.SCALE + shapes._hidden(x)"),
        ("import shapes as s", "s.area(x)"),
        ("from shapes import area as disc, SCALE\nSCALE += 1", "disc(x) * SCALE"),
        ("from shapes import *\nfrom tools import *", "area(x) + flip(x) + pi"),
        ("import tools.signs", "tools.signs.flip(x) + tools.flip(-x)"),
        ("import tools.limits as limits\nfrom tools import signs", "signs.flip(limits.TOP)"),
        ("from numpy import sqrt, linalg\nfrom math import *", "sqrt(x) + linalg.norm((x, e))"),
        ("try:\n    from shapes import area\nexcept ImportError:\n    area = None", "area(x)"),
    ],
)
def test_imports(imports, expression):
    source = f"{imports}\ndef f(x):\n    return {expression}\n"
    build(source, {"f": "f8(f8)"}, files=FILES).check("f", 1.5, ulps=1)


def test_an_import_inside_a_function(monkeypatch):
    source = "def f(x):\n    import math\n    from shapes import area\n    return area(math.e * x)"
    module = build(source, {"f": "f8(f8)"}, files=FILES)
    monkeypatch.syspath_prepend(module.folder)
    module.check("f", 1.5)


def test_modules_that_import_each_other():
    files = {
        "ping.py": "import pong\ndef go(n):\n    return 0 if n == 0 else pong.go(n - 1) + 1",
        "pong.py": "import ping\ndef go(n):\n    return 0 if n == 0 else ping.go(n - 1) * 2",
    }
    source = "import ping\ndef f(n):\n    return ping.go(n)"
    build(source, {"f": "i8(i8)"}, files=files).check("f", 9)
