"""What a `for` can visit, tuples, and unpacking."""

import numpy as np
from harness import Row, table

LARGEST = 2**63 - 1
VECTORS = (np.array([], "i8"), np.array([3]), np.array([5, -1, 0, 7, 2, 9])[::2], np.arange(4))
VECTOR_PAIRS = [(a, b) for a in VECTORS for b in VECTORS]
MATRICES = (np.arange(6).reshape(3, 2), np.arange(6).reshape(2, 3).T, np.zeros((0, 2), "i8"))
BOUNDS = [(a, b, c) for a in (-3, 0, 8) for b in (-4, 0, 9) for c in (-3, -1, 0, 1, 2, 20)]


def visiting(target, iterable, item, *inputs):
    """A row whose result depends on every item and on their order."""
    step = f"n = (n * 31 + int({item}) % 1009) % 1000003"
    code = f"n = 1\nfor {target} in {iterable}:\n    {step}\nreturn n"
    return Row(code, *inputs, id=f"for {target} in {iterable}")


test_ranges = table(
    visiting("i", "range(a)", "i", -2, 0, 5, True, np.uint8(200), np.int32(3)),
    visiting("i", "range(a, b)", "i", (2, 6), (6, 2), (-3, 1), (LARGEST - 2, LARGEST)),
    visiting("i", "range(a, b, c)", "i", *BOUNDS),
    visiting("i", "range(a, b, 1 << 62)", "i", (-LARGEST, LARGEST), (0, LARGEST)),
    visiting("i", "range(a - 1, -1, -1)", "i", 0, 1, 6),
    visiting("i", "reversed(range(a, b, c))", "i", *BOUNDS),
    visiting("i", "range(a, b, c)[1::2]", "i", *BOUNDS),
    Row("r = range(a, b, c)\nreturn len(r), r.start, r.stop, r.step, bool(r)", *BOUNDS),
    Row("range(a, b, c)[-2]", *BOUNDS),
    Row("r = range(a)\nreturn sum(r) + sum(r)", 0, 5),
)

test_adapters = table(
    visiting("x", "a", "x", *VECTORS),
    visiting("row", "a", "row[0] - row[1]", *MATRICES),
    visiting("x, y", "a", "x - 2 * y", *MATRICES, np.zeros((1, 3), "i8")),
    visiting("i, x", "enumerate(a)", "i * x", *VECTORS),
    visiting("i, x", "enumerate(a, start=b)", "i * x", (VECTORS[2], -4)),
    visiting("pair", "enumerate(a, 1)", "pair[0] - pair[1]", *VECTORS),
    visiting("x, y", "zip(a, b)", "x * 3 - y", *VECTOR_PAIRS),
    visiting("x, y", "zip(a, b, strict=True)", "x * 3 - y", *VECTOR_PAIRS),
    visiting("x, y, i", "zip(a, a[1:], range(9, 0, -1))", "x * y - i", *VECTORS),
    visiting("i, (x, y)", "enumerate(zip(a, reversed(b)))", "i + x * y", *VECTOR_PAIRS),
    visiting("(i, x), y", "zip(enumerate(a), (4, 5, 6))", "i + x * y", *VECTORS),
    visiting("row", "reversed(a)", "row[1]", *MATRICES),
    visiting("x", "map(abs, a)", "x", *VECTORS),
    visiting("x", "(a, 2.5, True, np.int8(3))", "x * 2", 7),
    visiting("x", "[a, a + 1, 2, 3, 5, 8, 13, 21, 34, 55]", "x", 7),
    visiting("x", "(a, b)", "x.sum()", (VECTORS[2], MATRICES[0])),
    visiting("di, dj", "((-1, 0), (1, 0), (0, -1), (0, 1))", "a[1 + di, dj]", *MATRICES),
    visiting("x", "()", "x", ()),
    Row("for x in (1, 2, 3):\n    if x == a:\n        break\nelse:\n    x = 0\nreturn x", 2, 5),
    Row(
        """
        def horner(digits):
            n = 0
            for i, x in digits:
                n = 10 * n + i * x
            return n
        order = reversed(a) if b else range(3)
        digits = enumerate(order)
        return horner(digits)
        """,
        *((vector, flag) for vector in VECTORS for flag in (True, False)),
    ),
    Row("for i, row in enumerate(a):\n    row *= i", *MATRICES),
)

test_tuples = table(
    Row("a, (b, ()), (a,)", (1, 2.5)),
    Row("a[0] + a[-1], a[1:], a[::-1], len(a)", ((1, 2.5, 3),)),
    Row("a[b]", *(((1.0, 2.5, 3.0), i) for i in range(-4, 4))),
    Row("((1, 2.0), (3, 4.0), (5, 6.0))[a]", -4, -1, 0, 2, 3),
    Row("a + (b,) + a * 2, (*a, b, *a)", ((1, 2), 0.5)),
    Row("a == b, a != b, a < b, a >= b", ((1, 2), (1, 2)), ((1, 2), (1, 3)), ((2, 0), (1, 3, 0))),
    Row("a.index(b), a.count(b)", ((1, 2, 2), 2), ((1, 2, 2), 5)),
    Row("t = (0, 0.0)\nfor i in range(a):\n    t = (t[0] + i, t[1] + 0.5)\nreturn t", 0, 4),
    Row("(1, 2.0) if a else (3, 4.0)", True, False),
    Row("t = (a, a[1:])\nt[1][0] = 9\nreturn t", np.arange(3)),
    Row("(a, b)[c]", *((np.arange(3), np.arange(5), i) for i in (0, 1, -1, 2))),
    Row("tuple([x * 2 for x in a])", ((1, 2.5),)),
    Row("min(a), max(a), sum(a)", ((3, 1, 2),)),
    Row("sum(a[:b]), max(a[b::-2], default=0)", *(((3, 1, 2, 5), n) for n in range(-5, 6))),
)

test_generator_expressions = table(
    Row("sum(x * x for x in a), any(x > 4 for x in a), all(x for x in a)", *VECTORS),
    Row("sum(x for x in a if x % 2), max((x for x in a if x < 4), default=-1)", *VECTORS),
    Row("min(x - y for x in a for y in b if x != y)", *VECTOR_PAIRS),
    Row("max((i for i in range(len(a)) if a[i]), key=lambda i: -a[i])", *VECTORS),
    Row("next(i for i, x in enumerate(a) if x > 2)", *VECTORS),
    Row("any(6 // x == 2 for x in range(a, -1, -1))", 2, 3),
    Row("tuple(x + 1 for x in a), tuple(k for k in range(4) if k != 2)", ((1, 2.5),)),
    Row("sum(a[k : len(a) - 2 + k] for k in range(3))", np.arange(6.0)),
    Row("for k in range(len(a)):\n    a[k] += sum(a[j] * k for j in range(k))", *VECTORS),
    visiting("i, y", "enumerate(2 * x for x in a)", "i + y", *VECTORS),
    visiting("y", "(x + 1 for x in (x for x in a if x))", "y", *VECTORS),
    Row("for x in (i * a for i in range(3)):\n    a += x\nreturn a", 1),
)

test_unpacking = table(
    Row("a, b = b, a\nreturn a, b", (1, 2.5)),
    Row("(x, y), [z, (w,)] = a\nreturn w, z, y, x", (((1, 2), (3.0, (True,))),)),
    Row("x = y = z = a + 1\ny += 1\nreturn x, y, z", 1),
    Row("x, *rest, y = a\nreturn x, tuple(rest), y", ((1, 2, 3, 4.0),), ((1, 2),)),
    Row("x, y, z = a\nreturn x + y * z", *VECTORS, message=True),
    Row("top, bottom = a\ntop += bottom\nreturn top", *MATRICES),
    Row("rows, columns = a.shape\nreturn rows * 10 + columns", *MATRICES),
    Row("x, y = range(a)\nreturn x, y", 1, 2, 3),
    Row("q, r = divmod(a, b)\nreturn q, r", (7, -2), (7, 0)),
    Row("a[0], a[-1] = a[-1], a[0]", *VECTORS),
    Row("i = 0\ni, a[i] = 1, 8", np.arange(3)),
    Row("x: float = a\ny: int\nreturn x", 1),
)
