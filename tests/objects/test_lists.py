import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

A = np.array([3.0, -1.5, 2.0, 3.0, 0.5])
SHUFFLED = np.random.default_rng(0).integers(0, 40, 150)
BOUNDS = [(i, j, k) for i in (-9, -2, 0, 3, 9) for j in (-9, -1, 2, 9) for k in (-2, -1, 0, 1, 3)]

test_lists = table(
    Row("xs = []\nfor x in a: xs.append(x * 2)\nshow(xs)\nreturn len(xs)", A, A[:0]),
    Row("xs = []\nfor x in a: xs.append(xs[-1] + x if xs else x)\nshow(xs)", A),
    Row("xs = [0] * a\nxs[b] += 5\nshow(xs)", (3, 1), (3, -3), (3, 3), (0, 0), (-1, 0)),
    Row("xs = [1, 2]\nys = xs\nys.append(a)\nreturn len(xs), xs is ys, xs is [1]", 1),
    Row("xs = [1, 2, 3]\nfill(xs, a)\nshow(xs)", 3),
    Row("xs = [1] if a else [2, 3]\nreturn len(xs), xs[-1]", True, False),
    Row("xs = []\nfor i in range(a): xs = xs + [i]\nshow(xs + xs)", 0, 4),
    Row("rows = [[0] * a for _ in range(a)]\nrows[1][0] = 7\nfor r in rows: show(r)", 3, 1),
    Row("rows = [[0] * 2] * 2\nrows[a][0] = 7\nreturn rows[1 - a][0]", 0),
    Row("rows = [[1, 2], [3], []]\nshow(rows[a])\nrows[a].append(9)\nshow(rows[a])", 0, 1, 2),
    Row("xs = [a[:k] * 2 for k in range(len(a))]\nxs[2][0] = 9\nxs.pop(0)\nreturn xs[1]", A),
    Row("t = a * 2\nxs = [t] * len(a)\nu = t + 1\nxs[0][0] = 9\nreturn t, u", A),
    Row("xs = [None] * a\nxs[1] = 2.5\nreturn xs[0] is None, xs[1] + 1", 2),
    Row("xs = [(i, i / 2, 'ab'[i % 2]) for i in range(a) if i != 2]\nshow(xs)", 5),
    Row("show([x * y for x in a if x > 0 for y in range(2)])", A),
    Row("show(list(range(6))[a:b:c])", *BOUNDS),
    Row("xs = list(range(6))\ndel xs[a:b:c]\nshow(xs)", *BOUNDS),
    Row("xs = list(range(6))\nxs[a:b:c] = (7, 8)\nshow(xs)", *BOUNDS),
    Row("xs = list(range(a))\nxs.insert(b, 9)\nshow(xs)", (3, 1), (3, -1), (3, 7), (0, -4)),
    Row("xs = list(range(a))\nprint(xs.pop(b))\nshow(xs)", (3, 1), (3, -3), (3, 3), (0, 0)),
    Row(
        "xs = list(a)\nxs.remove(b)\nreturn xs.count(b), xs.index(2.0), b in xs", (A, 3.0), (A, 7.0)
    ),
    Row("xs = [a]\nxs += xs\nxs.extend(xs)\nxs *= 2\nys = xs.copy()\nxs.clear()\nshow(ys)", 1),
    Row("xs = list(a)\nxs.reverse()\nshow(xs)\nshow(reversed(xs))", A, A[:4]),
    Row("xs = [1]\nfor x in xs:\n    if x < a: xs.append(x * 2)\nshow(xs)", 20),
    Row("xs = list(range(a))\nfor x in xs: xs.pop()\nshow(xs)", 7),
    Row(
        "x, y = list(range(a)), [0, b]\nreturn x == y, x != y, x < y, y >= x",
        (2, 1),
        (3, 1),
        (1, 5),
    ),
    Row("x, y = list(range(a))\nreturn x + y", 1, 2, 3),
    Row("x, *rest, y = range(a)\nrest.append(x + y)\nshow(rest)", 1, 2, 5),
    Row("show([0, *range(a), *[7, 8], 9])", 3),
    Row("pair(*list(range(a)))", 2, 3),
    Row("xs = list(a)\nreturn sum(xs), min(xs), max(xs, key=abs), any(xs), all(xs)", A, A[:0]),
    Row("show(zip(enumerate(list(a), 1), map(abs, list(a)), filter(None, range(9))))", A),
    Row("show(zip(list(range(a)), list(range(b)), strict=True))", (2, 2), (1, 2), (2, 1)),
    Row(
        "show(sorted(a))\nshow(sorted(a, key=lambda x: x % 7, reverse=b))",
        (SHUFFLED, False),
        (SHUFFLED, True),
        (SHUFFLED[:0], True),
    ),
    Row("xs = [(x % 3, str(x)) for x in a]\nxs.sort()\nshow(xs)", SHUFFLED[:20]),
    Row("np.sort(np.array(sorted(a)))", np.where(SHUFFLED % 3, SHUFFLED, np.nan)),
    Row("show(merge_sort(list(a)))", SHUFFLED[:21]),
    Row("for path in paths([], a): show(path)", 3),
    Row("PRIMES[a], len(PRIMES), SQUARES[a]", 3, 99),
    Row("len(tuple([k for k in range(100)]))"),
    Row("isinstance(list(range(a)), list), bool(list(range(a)))", 0, 2),
    Row("np.array([k / 2 for k in range(a)])", 0, 3),
    Row("np.array([[i * j for j in range(a + i * b)] for i in range(a)], np.int8)", (3, 0), (3, 1)),
    Row("np.array([a * k for k in range(len(a))]), a + list(a), np.mean(list(a))", A),
    Row(
        "t = tuple(range(a))\nshow(t[1:] + (7,) + t * 2)\nreturn t == (0, 1), t < (0, 2), t[-1]",
        0,
        2,
        3,
    ),
    Row("len({tuple(range(k % 3)) for k in range(a)}), tuple(list(range(a))) in {(0, 1)}", 2, 7),
    Row("x, y = zip(*[(k, -k) for k in range(a)])\nprint(*x, sep='|')\nreturn max(*y)", 3, 1, 0),
    Row("for r in zip(*[range(k, 5) for k in range(a)], strict=b): show(r)", (3, False), (3, True)),
    Row("count(0, *list(range(a)))", 0, 3),
    Row("sum(list(a)), sum(k * a[k] for k in range(len(a)) if k)", np.ones((3, 2))),
    Row("len([0] * a)", 2**62),
    Row("xs = [1]\nxs.append('a')", refused="two types: `int` and `str`"),
    Row("PRIMES.append(4)", refused="may change a global"),
    Row("xs = list(range(a))\nxs._length = 9", 1, refused="`_length`"),
    preamble=SHOW
    + """
PRIMES = []
for n in range(2, 50):
    if all(n % p for p in PRIMES):
        PRIMES.append(n)
SQUARES = [k * k for k in range(1000)]

def fill(xs, n):
    for k in range(n):
        xs.append(k)

def count(first, *rest):
    return first + len(rest) + sum(rest)

def pair(x, y):
    return x - y

def merge_sort(xs):
    if len(xs) < 2:
        return xs
    left, right, out = merge_sort(xs[: len(xs) // 2]), merge_sort(xs[len(xs) // 2 :]), []
    while left and right:
        out.append((left if left[0] <= right[0] else right).pop(0))
    return out + left + right

def paths(path, n):
    if n == 0:
        return [path]
    return [p for step in (0, 1) for p in paths(path + [step], n - 1)]
""",
    **BOTH,
)
