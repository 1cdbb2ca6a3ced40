"""Branches and loops, and the variables that pass through them."""

import numpy as np
from harness import Row, table

COUNTS = (-1, 0, 1, 2, 7, 30)
PAIRS = [(a, b) for a in (0, 1, 4, 9) for b in (0, 3, 5)]
FLOATS = (np.array([]), np.array([2.5]), np.array([1.0, -2.0, 3.5, 0.0, 8.0])[::-1])
INTS = (np.array([], "i8"), np.array([4, -1, 0, 7, 7, 2]))

test_branches = table(
    Row("if a < 0:\n    return -1\nelif a == 0:\n    return 0\nelif a < 5:\n    return 1\nreturn 2",
        *COUNTS),
    Row("x = 1\nif a:\n    x = 2\n    if b:\n        x = 3\nelif b:\n    x = 4\nreturn x", *PAIRS),
    Row("a if a > b else b if b > 3 else -1", *PAIRS),
    Row("a and b, a or b, not a, a and not b or b > 4", *PAIRS),
    Row("0 < a <= b < 5, a != b == 3", *PAIRS),
    Row("b != 0 and a // b > 1", *PAIRS),
    Row("len(a) > 0 and bool(a[0] > 3)", *FLOATS),
    Row("if (half := a // 2) > 1:\n    return half\nreturn -half", *COUNTS),
    Row("if a:\n    return 1\nreturn 0", 0.0, -0.0, 0.5, np.nan, 0j, 1j, True, np.float32(0)),
    Row("a in (1, 2, 30), a not in [0, 7], a in range(0, 8, 2)", *COUNTS),
    Row("a in {1, 2.0}, a not in {7}", *COUNTS),
    Row("if a > 0:\n    pass\nelse:\n    ...", 1, -1),
    Row("x = None\nif a > 1:\n    x = a * 2\nreturn -1 if x is None else x", *COUNTS),
    Row("return 1\nreturn nothing_here(a)", 0),
)  # fmt: skip

test_while = table(
    Row(
        """
        steps = 0
        while a > 1:
            a = a // 2 if a % 2 == 0 else 3 * a + 1
            steps += 1
        return steps
        """,
        *COUNTS,
    ),
    Row(
        """
        total = 0
        while True:
            a -= 1
            if a % 3 == 0:
                continue
            if a < 0:
                break
            total += a
        return total, a
        """,
        *COUNTS,
    ),
    Row(
        """
        while a < b:
            if a == 3:
                break
            a += 2
        else:
            return -a
        return a
        """,
        *PAIRS,
    ),
    Row("while True:\n    if a > 20:\n        return a\n    a += 7", *COUNTS),
    Row("while False:\n    a += 1\nelse:\n    a -= 1\nreturn a", 3),
    Row("while (a := a - 2) > 0:\n    b += a\nreturn a, b", *PAIRS),
    Row("while b:\n    a, b = b, a % b\nreturn a", *PAIRS),
    Row("while a > 0:\n    break\nelse:\n    return 0\nreturn 1", *COUNTS),
)

test_for = table(
    Row(
        """
        for i in range(2, a):
            if a % i == 0:
                break
        else:
            return 0
        return i
        """,
        *COUNTS,
    ),
    Row(
        """
        total = 0
        for i in range(a):
            for j in range(b):
                if j == 1:
                    continue
                if i + j > 5:
                    break
                total = total * 3 % 1009 + j
            else:
                total += 100
                continue
            if i > 6:
                break
            total -= 1
        else:
            total = -total
        return total
        """,
        *PAIRS,
    ),
    Row(
        """
        for i in range(a):
            j = 0
            while j < b:
                j += 1
                for k in range(j):
                    if i * j * k == 24:
                        return i, j, k
        return -1, -1, -1
        """,
        *PAIRS,
    ),
    Row(
        """
        for i in range(a):
            for j in range(b):
                pass
            else:
                break
        else:
            return -1
        return i
        """,
        *PAIRS,
    ),
    Row("for i in range(a):\n    return i\nreturn -1", *COUNTS),
    Row("n = 0\nfor i in range(a):\n    i *= 2\n    a = 0\n    n += i\nreturn n", *COUNTS),
    Row("x, y = 0, 1\nfor _ in range(a):\n    x, y = y, x + y\nreturn x", *COUNTS),
    Row("for a[0] in range(3):\n    a[1] += a[0]", INTS[1]),
    Row("n = 0\nfor x in a:\n    a[-1] = x\n    n = n * 2 + x\nreturn n", *INTS),
    Row("n = 0\nfor x in a:\n    a = a[:1]\n    n += x\nreturn n, a", *INTS),
)

test_unbound = table(
    Row("if a > 1:\n    x = 1.5\nreturn x", *COUNTS, message=True),
    Row("for i in range(a):\n    last = i\nreturn last", *COUNTS, message=True),
    Row(
        "for i in range(a):\n    if i > 0:\n        a += before\n    before = i\nreturn a", *COUNTS
    ),
    Row("for i in range(a):\n    if i != 1:\n        continue\n    x += 1\n    x = 0", *COUNTS),
    Row("if a > 1:\n    x = np.ones(a)\nif a > 0:\n    return x\nreturn np.zeros(1)", *COUNTS),
    Row("x = a\nif a > 1:\n    del x\nreturn x", *COUNTS),
    Row("if a > 1:\n    x = (a, 0.5)\nreturn x[1]", *COUNTS),
    Row("if a > 1:\n    x = 1\nif a > 1:\n    return x\nreturn 0", *COUNTS),
)

test_changing_types = table(
    Row("x = a\nx = x / 2\nx = (x, x)\nx = np.array(x)\nreturn x[None]", 3),
    Row("a = a.sum(axis=0)\na = a.sum()\na = int(a)\nreturn a", np.arange(6.0).reshape(2, 3)),
    Row("s = 0\nfor x in a:\n    s += x\nreturn float(s)", *FLOATS, np.ones(3, "f4") / 3),
    Row("s = 0.0\nfor x in a:\n    s += x\nreturn float(1.0 / s)", *FLOATS, np.zeros(2)),
    Row("s = 0\nfor x in a:\n    s += x\nreturn int(s + 200)", np.zeros(0, "u1"), np.full(3, 99, "u1")),
    Row("z = 0\nfor _ in range(a):\n    z = z * z + 0.25j\nreturn complex(z)", *COUNTS),
    Row("s = 0.0\nfor k in range(a):\n    s += 2 ** -k + 10 ** (-1 - k)\nreturn s", *COUNTS, ulps=2),
    Row("m = 0\nfor x in a:\n    m = max(m, x)\nreturn int(m + 200)", *(np.array(v, "i1") for v in ([], [-3], [2, 9, 4]))),
    Row("m = 0\nfor x in a:\n    m = x if x > 5 else m + 100\nreturn int(m)", *(np.array(v, "u1") for v in ([1] * 4, [9, 1, 1, 1]))),
    Row("m = 1.0\nfor x in a:\n    m = x if x > 5 else m / 3\nreturn float(m)", *(np.array(v, "f4") for v in ([1, 1], [7, 1]))),
    Row("y = np.where(a > 0, a, 0.0)\nreturn float(max(y, 0.1) * 2), sum(range(np.array(3)))", 1.0, -1.0),
    Row("np.where(a > 0, a, 0.0)", 1.5, signature="f8(f8)", reference=lambda a: a),
    Row("x = False\nfor _ in range(a):\n    x += True\nreturn int(x)", *COUNTS),
    Row("x = 1 if a > 1 else 0.5\nreturn x", -1, 0),
    Row("x = 1 if a > 1 else 0.5\nreturn x * 2.0", *COUNTS),
    Row("if a > 1:\n    t = np.ones(2)\n    a += int(t[0])\nelse:\n    t = 1\nreturn a", *COUNTS),
    Row("for i in range(a):\n    t = np.ones(i)\n    t = t.sum()\n    a += int(t)\nreturn a", *COUNTS),
    Row("for _ in range(b):\n    a = a[::-1][1:]\nreturn a", (np.arange(6.0), 0), (np.arange(6.0), 3)),
    Row("if b:\n    a = a / 2\nreturn float(a[0] * 3)", (INTS[1], True), (INTS[1], False)),
    Row("for _ in range(b):\n    a = a * 1j\nreturn abs(a.sum())", (FLOATS[2], 0), (FLOATS[2], 3)),
    Row("for _ in range(50):\n    a = a / 2\nreturn a", *INTS),
    Row("for _ in range(b):\n    a = a / 2\nreturn a", (INTS[1], 2), signature="f8[:](i8[:], i8)"),
    Row("s = 0.0\nfor k in range(3):\n    s = s + a * k\nreturn s", *FLOATS),
    Row("t = ()\nfor k in range(a.ndim):\n    t += (a.sum(k),)\nreturn t", np.eye(2, 3)),
    Row("for _ in range(b):\n    a = a.T\nreturn a", *((np.eye(2, 3), n) for n in range(3))),
    Row(
        """
        best = None
        for x in a:
            if best is None or x > best:
                best = x
        return -1.0 if best is None else float(best)
        """,
        *FLOATS,
    ),
    Row(
        """
        previous = None
        for row in a:
            if previous is not None:
                row += previous
            previous = row
        """,
        np.ones((3, 2)),
        np.ones((0, 2)),
    ),
)  # fmt: skip
