import numpy as np
import pytest
from harness import Row, build, table
from objects.printing import BOTH, SHOW

KEYS = np.random.default_rng(0).integers(-3, 9, 20)
SIZES = [(4, 2), (3, 3), (2, 3), (0, 0), (0, 1), (3, 0), (3, -1)]

test_itertools = table(
    Row(
        "show(zip(itertools.count(a, 2), itertools.cycle('abc'), itertools.repeat(1.5), itertools.repeat(0, 5)))",
        3,
    ),
    Row("c = itertools.count()\nreturn next(c), next(c), [next(c) for _ in range(a)][-1]", 3),
    Row(
        "show(itertools.chain(a, range(2), [1.5]))\nshow(itertools.chain.from_iterable(range(k) for k in a))",
        KEYS,
    ),
    Row(
        "show(itertools.accumulate(a))\nshow(itertools.accumulate(list(a), max, initial=2))",
        KEYS,
        KEYS[:0],
    ),
    Row(
        "show(itertools.compress(a, itertools.cycle([1, 0])))\nshow(itertools.filterfalse(None, a))",
        KEYS,
    ),
    Row(
        "show(itertools.dropwhile(lambda x: x > 0, a))\nshow(itertools.takewhile(lambda x: x > 0, a))",
        KEYS,
    ),
    Row("show(itertools.starmap(pow, itertools.pairwise(range(a))))", 0, 1, 4),
    Row(
        "it = iter(range(9))\nshow(itertools.islice(it, a, b, c))\nshow(itertools.islice(it, 2))\nshow(it)",
        *[(1, 6, 2), (1, 7, 4), (5, 2, 1), (0, 0, 1), (0, 99, 3), (-1, 2, 1), (0, 2, 0)],
    ),
    Row(
        "show(itertools.zip_longest(range(a), [1.5, 2.5]))\nshow(itertools.zip_longest([1], range(a), fillvalue=0))",
        0,
        3,
    ),
    Row(
        "for k, group in itertools.groupby(a, lambda x: x // 4):\n    print(k)\n    show(group)",
        KEYS,
    ),
    Row(
        "show(k for k, _ in itertools.groupby(a))\nshow(len(list(g)) for _, g in list(itertools.groupby(a)))",
        "aabccc",
    ),
    Row(
        "x, y = itertools.tee(k * k for k in range(a))\nnext(y, 0)\nshow(zip(x, y))\nshow(x)", 0, 5
    ),
    preamble=SHOW + "import itertools",
    **BOTH,
)


def test_batched():
    """CPython has it only from 3.12 on, so slices stand in for it."""
    source = """
    import itertools
    def f(a, n, strict): return str(list(itertools.batched(range(a), n, strict=strict)))
    """
    f = build(source, {"f": "str(int, int, bool)"}).native.f
    for a, n in [(0, 1), (6, 3), (7, 3)]:
        assert f(a, n, False) == str([tuple(range(a)[k : k + n]) for k in range(0, a, n)])
    for n in (0, 3):
        with pytest.raises(ValueError):
            f(7, n, True)


test_combinatorics = table(
    Row(
        "show(itertools.product(range(a), (1.5, 2.5)))\nshow(itertools.product([0, a], repeat=3))\nshow(itertools.product())",
        0,
        2,
    ),
    Row(
        "show(itertools.combinations(a, 3))\nshow(itertools.combinations_with_replacement(a, 2))",
        KEYS[:5],
        KEYS[:2],
    ),
    Row("show(itertools.permutations((1, 2, a)))\nshow(itertools.permutations(range(a), 2))", 1, 4),
    Row("for t in itertools.product(range(a), [7], repeat=b): show(t)", *SIZES),
    Row("for t in itertools.combinations(range(a), b): show(t)", *SIZES),
    Row("for t in itertools.combinations_with_replacement(range(a), b): show(t)", *SIZES),
    Row("for t in itertools.permutations(range(a), b): show(t)", *SIZES),
    Row(
        "xs = [range(k, 3) for k in range(a)]\nfor f in (itertools.chain, itertools.product, itertools.zip_longest): show(f(*xs))",
        0,
        3,
    ),
    Row("xs = [1, a]\nfor x, y in itertools.product(xs, xs): xs.append(x * y)\nshow(xs)", 2),
    Row("show(itertools.islice(itertools.product(range(a), repeat=3), 3))", 1000),
    Row(
        "len(list(itertools.product(range(40), repeat=3))), len([0 for _ in range(50) for _ in range(9999)])"
    ),
    Row(
        """
        seen = {p[1:] + (0,): p for p in itertools.permutations(range(a))}
        show(max(seen.values()))
        return (2, 1, 0) in seen, min(seen) < (0, 2), isinstance(min(seen), tuple)
        """,
        3,
    ),
    preamble=SHOW + "import itertools",
    **BOTH,
)

test_functools = table(
    Row(
        "functools.reduce(lambda x, y: x * 2 + y, a), functools.reduce(max, list(a), 7)",
        KEYS,
        KEYS[:1],
        KEYS[:0],
    ),
    Row(
        "show(map(functools.partial(pow, 2, mod=5), range(a)))\nreturn functools.partial(pow, 2, exp=3)(exp=a)",
        4,
    ),
    Row("show(sorted(a, key=functools.cmp_to_key(lambda x, y: y % 4 - x % 4)))", KEYS),
    Row("x, y = Low(a), Low(1)\nreturn x < y, x <= y, x > y, x >= y", 0, 1, 2),
    Row("x, y = High(a), High(1)\nreturn x < y, x <= y, x > y, x >= y", 0, 1, 2),
    Row("math.fsum([0.1] * a), math.prod(list(range(1, a))), math.dist([0] * a, [1.5] * a)", 10),
    Row("doubled(a)", 2),
    Row("remembered(a)", 1, refused="a cache cannot be a global", id="global cache"),
    Row(
        """
        @functools.lru_cache(maxsize=b)
        def square(x):
            print(x)
            return x * x
        return sum(square(x) for x in a)
        """,
        (KEYS, 0),
        (KEYS, 3),
    ),
    Row(
        """
        @functools.cache
        def fibonacci(n):
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
        result = fibonacci(a)
        fibonacci = None
        return result
        """,
        80,
    ),
    preamble=SHOW
    + """
import functools

class Valued:
    def __init__(self, value): self.value = value
    def __eq__(self, other): return self.value == other.value

@functools.total_ordering
class Low(Valued):
    def __lt__(self, other): return self.value < other.value

@functools.total_ordering
class High(Valued):
    def __ge__(self, other): return self.value >= other.value

def twice(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)
    return wrapper

@functools.lru_cache(maxsize=None)
def remembered(x):
    return x

@twice
def doubled(x):
    return x + 1
""",
    **BOTH,
)

IN_PLACE = "iadd isub imul itruediv ifloordiv imod ipow ilshift irshift iand ior ixor"

test_operator = table(
    Row(", ".join(f"operator.{name}(a, 2)" for name in IN_PLACE.split()), 7),
    Row("operator.imatmul(a, a.T.copy())", np.arange(4).reshape(2, 2)),
    Row("xs = [a]\nreturn operator.is_(xs, xs), operator.is_not(xs, None)", 1),
    Row(
        "print(functools.reduce(operator.add, ([k] * k for k in range(a)), []), operator.mul([a], 2) == [a, a])",
        3,
    ),
    Row(
        "functools.reduce(operator.iadd, [Point(a, 1), Point(2, 3)]).x, operator.eq(Point(a, 1), None)",
        1,
    ),
    Row("xs = [1, 2]\noperator.setitem(xs, 0, a)\noperator.delitem(xs, 1)\nprint(xs)", 5),
    Row("print(sorted(zip('abc', (2, a, 1)), key=operator.itemgetter(1, 0)))", 0, 2),
    Row("max([Point(a, 1), Point(2, 3)], key=operator.attrgetter('x', 'y')).y", 2, 3),
    Row("operator.methodcaller('count', a)([1, 1, 2]), operator.itemgetter(a)('abc')", 1, 3),
    preamble="""
import functools

class Point:
    def __init__(self, x, y): self.x, self.y = x, y
    def __add__(self, other): return Point(self.x + other.x, self.y + other.y)
""",
    **BOTH,
)
