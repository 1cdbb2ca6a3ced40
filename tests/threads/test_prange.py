"""Loops over `prange` that run on threads give what CPython gives."""

import numpy as np
import pytest
from harness import table
from threads.loops import KEYS, LONG, MATRICES, PREAMBLE, TALL, VECTORS, dense, over, verdicts

WITH_NAN = np.where(np.arange(LONG.size) == 150_000, np.nan, LONG)
OFFSETS = np.arange(0, LONG.size, 7)
SHARED = np.arange(100_001.0)


SCALARS = [
    dense(over("s += a[i]", "s = 0.5"), *VECTORS),
    dense(over("s = s + a[i] * 2 - i\ns -= 1", "s = 0"), *VECTORS[:-1]),
    dense(over("s += a[i]", "s = -0.0"), np.full(99_999, -0.0)),
    dense(over("s += a[i]", "s = 0"), *(a.astype("f4") for a in VECTORS[:-1])),
    dense(over("s += a[i]", "s = np.int8(3)"), LONG.astype("i1")),
    dense(over("s += a[i]", "s = 1j"), LONG * (1 - 2j)),
    dense(over("s *= 1 + a[i] * 1e-6\ns /= 1.000001", "s = 3.0"), *VECTORS, rtol=1e-9),
    dense(over("s *= 2 * a[i] + 1", "s = np.int64(1)"), KEYS),
    dense(over("if a[i] > 3:\n    s += 1", "s = 10"), *VECTORS),
    dense(
        over(
            "s &= a[i] | 64\nt |= a[i]\nu ^= a[i]\nv |= a[i] == 49",
            "s, t, u, v = 96, 256, 5, False",
            "s, t, u, v",
        ),
        KEYS,
    ),
    dense(
        over("s = max(s, a[i] * i)\nt = min(a[i] + i, t, 3.0)", "s, t = -math.inf, 5.0", "s, t"),
        *VECTORS,
    ),
    dense(
        over(
            "s = max(s, a[i])\nt = np.minimum(t, a[i])\nu = np.fmax(u, a[i])",
            "s = t = u = 0.0",
            "s, t, u",
        ),
        WITH_NAN,
    ),
    dense(over("s = a[i] if a[i] > s else s", "s = -1.0"), *VECTORS, WITH_NAN),
    dense(over("if a[i] > s:\n    s = a[i]\n    k = i", "s, k = -5.0, -1", "s, k"), *VECTORS),
    dense(
        over("d = a[i] + 1\nif i % 3 and s >= d:\n    s, k = d, i", "s, k = -8.0, -1", "s, k"),
        *VECTORS,
    ),
    dense(over("t = a[i] * 2\nif t == 18:\n    k = i", "k = -1", "k, t, i"), *VECTORS),
    dense(over("s += a[i]", "s = 0.0", "s, i", "i in prange(len(a) - 1, 2, -3)"), *VECTORS),
    dense(over("s += i", "s = 0", "s", "i in prange(a, b)"), (-70_000, 90_000), (5, 2)),
    dense(
        over("if a[i] < 0:\n    continue\ns += a[i]", "s = 0.0").replace(
            "return", "else:\n    s *= 2\nreturn"
        ),
        *VECTORS,
    ),
    dense(
        over(
            "try:\n    s += 6 // int(a[i])\nexcept ZeroDivisionError:\n    t += 1",
            "s = t = 0",
            "s, t",
        ),
        LONG,
    ),
]

ARRAYS = [
    dense(over("s += a[i]", "s = np.ones(a.shape[1])"), *MATRICES),
    dense(over("s = s * np.sign(a[i] + 0.5)", "s = np.ones(a.shape[1])"), *MATRICES),
    dense(over("s = np.maximum(s, a[i] * i)", "s = np.zeros(a.shape[1])"), *MATRICES),
    dense(over("np.minimum(b, a[i] * i, out=b)", result="b"), (TALL, np.zeros(20))),
    dense(over("b -= a[i]", result="b"), (TALL, np.zeros(20))),
    dense(over("for j in range(s.size):\n    s[j] += a[i, j]", "s = np.zeros(20)"), *MATRICES),
    dense(over("s[min(a[i], len(s) - 1)] += 1", "s = np.zeros(40, np.int32)"), KEYS),
    dense(over("s[a[i]] = max(s[a[i]], b[i] * i)", "s = np.zeros(50)"), (KEYS, LONG)),
    dense(over("s[i % 4] += a[i]", "s = np.zeros(4)"), *VECTORS),
    dense(over("if a[i] > 0:\n    s[0] += 1", "s = np.zeros(1)"), *VECTORS),
    dense(
        over("for j in range(20):\n    s[i + j] += a[i, j]", "s = np.zeros(len(a) + 20)"), *MATRICES
    ),
    dense(over("s[i : i + 20] += a[i]", "s = np.zeros(len(a) + 20)"), *MATRICES),
    dense(
        over(
            "for j in range(i + 1, len(a)):\n    s[i] += a[i] * a[j]\n    s[j] -= a[i] * a[j]",
            "s = np.zeros(len(a))",
        ),
        LONG[:500],
    ),
]

INDEPENDENT = [
    dense(over("a[i] = a[i] * 2 + i", result="a"), *VECTORS),
    dense(over("a[i] = b[i] + 1", result="a"), (SHARED[1:], SHARED[:-1]), (SHARED, LONG)),
    dense(over("t = np.sort(a[i]) * 2\ns[i] = t[3]", "s = np.empty(len(a))"), *MATRICES),
    dense(over("t = [x for x in a[i] if x > 0]\nt.append(1.0)\ns += len({*t})", "s = 0"), TALL),
    dense(over("s += len(f'{a[i]}' + b)", "s = 0"), (LONG[:20_000], "text")),
    dense(over("for j in prange(20):\n    s += a[i, j]", "s = 0.0"), *MATRICES),
    dense(over("s[i] = row_sum(a[i])", "s = np.empty(len(a))"), *MATRICES),
    dense(over("fill(a[i], i)\nput(s, i, i)", "s = np.empty(len(a))"), TALL),
    dense(
        over(
            "for n in range(b):\n    if a[i] < n:\n        break\ns[i] = n", "s = np.empty(len(a))"
        ),
        (LONG, 5),
    ),
    dense(over("s[i] = a[i] + 1", "s = [0.0] * len(a)"), LONG[:30_000], LONG[:3]),
    dense(over("s[i] = a[i] + 1", "s = [a[0]] * len(a)", "s[-1], s[1]"), TALL),
    dense(
        over("s[i].v += s[i].x", "s = [Body(x) for x in a]", "[it.v for it in s]"), LONG[:50_000]
    ),
    dense("grid = Grid(a.size)\ngrid.fill(a)\nreturn grid.cells", LONG),
    dense(over("s += t[a[i]]", "s, t = 0, {k: k * k for k in range(50)}"), KEYS),
    dense(over("if a[i] == 9:\n    s[0] = True", "s = np.zeros(1, bool)"), *VECTORS),
    dense(over("if i == 0:\n    s[0] = 5\ns[i + 1] = a[i]", "s = np.zeros(len(a) + 1)"), *VECTORS),
    dense(
        over("for j in range(i):\n    a[i, j] = a[j, i]", result="a"),
        LONG[:160_000].reshape(400, 400),
    ),
    dense(
        over(
            "for j in range(1, 19):\n    if (i + j) % 2 == b:\n        a[i, j] = a[i - 1, j] + a[i, j + 1]",
            result="a",
            loop="i in prange(1, len(a))",
        ),
        (TALL, 1),
    ),
    dense(
        "s = np.zeros_like(a)\nfor _ in range(3):\n    for i in prange(1, len(a) - 1):\n        s[i] = a[i - 1] + a[i + 1]\n    a, s = s, a\nreturn a",
        LONG,
    ),
]

# Each iteration adds to its own elements, so no copies are made.
DIVIDED = [
    dense(over("a[i] += 1", result="a"), LONG),
    dense(
        over("for j in range(c):\n    a[i * c + j] += j", result="a", loop="i in prange(b)"),
        (LONG, 10_000, 20),
    ),
    dense(
        over("a[2 * i] += 1\na[2 * i + 1] += 2", result="a", loop="i in prange(len(a) // 2)"), LONG
    ),
    dense(
        over(
            "for k in range(b[i], b[i + 1]):\n    a[k] *= i",
            result="a",
            loop="i in prange(len(b) - 1)",
        ),
        (LONG, OFFSETS),
    ),
]

FAILING = [
    dense(
        over("if a[i] == b:\n    raise ValueError(f'at {i}')\ns += a[i]", "s = 0.0"),
        (SHARED // 3, 20_000.0),
        (LONG, 9.0),
        message=True,
    ),
    dense(
        over("t = np.ones(3) * a[i]\ns += t[i // 30_000] / (i - 95_000)", "s = 0.0"),
        LONG,
        message=True,
    ),
    dense(over("s += a[i, i // 400] * a[i]", "s = np.zeros(20)"), TALL, message=True),
    dense(
        "try:\n    for i in prange(len(a)):\n        assert a[i] < 7e4, i\nexcept AssertionError as e:\n    return str(e)\nreturn ''",
        SHARED,
    ),
]

ROWS = (*SCALARS, *ARRAYS, *INDEPENDENT, *DIVIDED, *FAILING)

test_results = table(*ROWS, preamble=PREAMBLE)


@pytest.mark.parametrize("number", range(len(ROWS)), ids=[row.id for row in ROWS])
def test_the_loop_is_parallel(number):
    said, loops = verdicts(ROWS)[number]
    assert (said, loops) == ("", 1)
