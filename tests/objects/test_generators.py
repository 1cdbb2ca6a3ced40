import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

A = np.array([3.0, -1.5, 2.0, 3.0, 0.5])

test_generators = table(
    Row("show(collatz(a))", 1, 6, 0),
    Row("for x in each(a): a[-1] += x", A, A[:0]),
    Row("g = collatz(a)\nreturn next(g), next(g, -1), next(g), sum(g), next(g, -2)", 6, 1),
    Row("show(take(a, scaled(2, scaled(0.5, take(9, naturals())))))", 3, 20),
    Row("for window in windows(a, 2): show(window)", A),
    Row("for w in windows(a, 2):\n    if w[0] < 0: return w\nreturn a", A),
    Row("show(branchy(a, b))", (3, True), (3, False), (0, True), (7, True)),
    Row("for p in permutations(list(range(a))): show(p)", 3),
    Row("g = failing(a)\nshow(g)", 3),
    Row("g = collatz(a)\nnext(g)\ng.close()\nreturn next(g, -1)", 6),
    Row("it = iter(a)\nshow(zip(it, it))", A),
    Row("z = enumerate(a)\nnext(z)\nshow(z)\nshow(z)", A),
    Row("g = (x for x in a if x > 0)\nfirst = next(g)\nreturn first, sum(g), len(list(g))", A),
    Row("show(enumerate(x for x in a if x > 0))", A),
    Row("xs = [1, 2]\nit = iter(xs)\nxs.append(a)\nshow(it)", 3),
    Row("x, y = take(a, naturals())\nreturn x, y", 1, 2, 3),
    Row("t = (1, 2, 3)[a:]\nreturn sum(t), sum(t), len(t)", 1),
    Row("show(nothing())"),
    Row("rows = reversed(a)\nwhile next(rows) > 0: pass\nx, y = rows\nreturn x, y", A, A[::-1]),
    Row("show(zip(*[reversed(a)] * 2))", A),
    preamble=SHOW
    + """
def collatz(n):
    if n < 1:
        raise ValueError("not positive")
    while n != 1:
        yield n
        n = 3 * n + 1 if n % 2 else n // 2
    yield 1

def each(a):
    for i in range(len(a)):
        yield a[i]

def naturals():
    n = 0
    while True:
        yield n
        n += 1

def take(n, items):
    for i, item in enumerate(items):
        if i == n:
            return
        yield item

def scaled(k, items):
    yield from (k * x for x in items)

def windows(a, width):
    doubled = a * 2
    for i in range(len(a) - width + 1):
        yield doubled[i : i + width] + 1

def branchy(n, flag):
    total = 0
    for i in range(n):
        if flag:
            yield i
            for j in range(i):
                total += j
                if j == 4:
                    break
                elif j % 2:
                    continue
                yield total
            else:
                yield -1
        else:
            total -= 1
        yield total * 10
    yield total

def permutations(xs):
    if not xs:
        yield []
    for i in range(len(xs)):
        for rest in permutations(xs[:i] + xs[i + 1 :]):
            yield [xs[i]] + rest

def failing(n):
    kept = np.ones(n)
    for i in range(n + 1):
        yield kept[i]

def nothing():
    return
    yield
""",
    **BOTH,
)

test_shared_variables = table(
    Row("for x in range(a):\n    def gen(): yield x\n    show(gen())", 3),
    Row("def f(): return a * 2\nfirst = f()\na += 5\nreturn first, f()", 1),
    Row(
        """
        total = 0
        def add(x):
            nonlocal total
            total += x
        for x in a:
            add(x)
        return total
        """,
        A,
    ),
    Row("c, d = counter(a), counter(0)\nreturn c(), c(), d(), c()", 10),
    Row("fs = []\nfor i in range(a): fs.append(lambda: i)\nshow(f() for f in fs)", 3),
    Row("fs = [lambda x, k=k: x + k for k in range(a)]\nshow(f(1) for f in fs)", 3),
    Row("k = 1\ng = (x * k for x in a)\nk = 2\nreturn sum(g)", A),
    Row("def f(): return late\nif a: late = 1\nreturn f()", True),
    Row("show([y for x in a for k in (1, 2) if (y := x * k) > 2])\nreturn y", A, A[:0]),
    Row("len([lambda: k for k in range(a)])", 2, refused="`k=k`"),
    preamble=SHOW
    + """
def counter(n):
    def outer():
        def step():
            nonlocal n
            n += 1
        step()
        return n
    return outer
""",
    **BOTH,
)
