import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

KEYS = np.random.default_rng(0).integers(-9, 9, 40)
REALS = np.array([2.0, np.nan, -0.0, 0.0, 5.0, np.nan, 1.0, 0.0, -3.0])

test_heapq = table(
    Row(
        """
        h = []
        for x in a:
            heapq.heappush(h, x)
            show(h)
        while h:
            print(heapq.heappop(h))
            show(h)
        """,
        KEYS,
        REALS,
    ),
    Row(
        """
        h = list(a)
        heapq.heapify(h)
        show(h)
        for x in a:
            print(heapq.heappushpop(h, x), heapq.heapreplace(h, -x))
            show(h)
        """,
        KEYS,
        KEYS[:1],
    ),
    Row("h = list(a)\nheapq.heapify(h)\nshow(h)", np.random.default_rng(1).integers(0, 99, 3000)),
    Row("h = list(a)\nprint(heapq.heappushpop(h, a.sum()))\nreturn heapq.heappop(h)", KEYS[:0]),
    Row("h = list(a)\nreturn heapq.heapreplace(h, a.sum())", KEYS[:0]),
    Row(
        "h = [(0, 's')]\nheapq.heappush(h, (a, 't'))\nreturn heapq.heappop(h)[1], heapq.heappop(h)[1]",
        -1.5,
        0.0,
    ),
    Row(
        """
        h = []
        for i, x in enumerate(a):
            heapq.heappush(h, Task(x // 3, i))
        show(task.name for task in h)
        show(heapq.heappop(h).name for _ in a)
        """,
        KEYS,
    ),
    Row(
        """
        h = [Task(x, x) for x in range(9)]
        h[a].rank = 99
        try:
            heapq.heappop(h)
        except ValueError:
            show(task.name for task in h)
        """,
        3,
        7,
        8,
    ),
    Row("h = []\nfor i in range(a): heapq.heappush(h, Vandal(h))", 2),
    Row(
        "show(heapq.nsmallest(b, a))\nshow(heapq.nlargest(b, a))",
        *((KEYS, n) for n in (-1, 0, 1, 7, 50)),
    ),
    Row(
        "show(heapq.nsmallest(b, list(a), abs))\nshow(heapq.nlargest(b, a, key=abs))",
        (KEYS, 9),
        (KEYS, 40),
    ),
    Row("show(heapq.merge(range(a), [1, 1, 5], (k * k for k in range(4))))", 0, 9),
    Row(
        "show(heapq.merge(range(a, 0, -2), [-4, 3, -2], key=abs, reverse=b))", (6, True), (4, False)
    ),
    Row("show(heapq.merge(*[range(k, 9, k) for k in range(1, a)]))", 0, 5),
    Row("heapq.heappush(a, 1)", KEYS, refused="a heap must be a list"),
    Row("heapq.heappop(HEAP)", refused="may change a global"),
    preamble=SHOW
    + """
import heapq

HEAP = [1, 2]

class Task:
    def __init__(self, rank, name):
        self.rank, self.name = rank, name

    def __lt__(self, other):
        if 99 in (self.rank, other.rank):
            raise ValueError
        return self.rank < other.rank

class Vandal:
    def __init__(self, heap):
        self.heap = heap

    def __lt__(self, other):
        self.heap.clear()
        return True
""",
    **BOTH,
)

SORTED = np.sort(KEYS)

test_bisect = table(
    Row(
        "show((bisect.bisect_left(a, x), bisect.bisect(list(a), x)) for x in range(-10, 10))",
        SORTED,
        KEYS[:0],
    ),
    Row("bisect.bisect_left((1, 2.5, 4), a), bisect.bisect_right(range(9), a)", 2.5, np.nan, 9.0),
    Row("'FDCBA'[bisect.bisect([60, 70, 80, 90], a)]", 33, 70, 100),
    Row(
        "bisect.bisect_right(a, 3, b, c)",
        *((SORTED, *it) for it in [(5, 9), (-1, 9), (9, 5), (0, 99), (0, -1)]),
    ),
    Row("bisect.bisect_left(range(10**9), a, key=lambda k: k * k)", 10**12 + 1),
    Row(
        "s = []\nfor x in a: bisect.insort(s, x, key=abs)\nbisect.insort_right(s, a[0], key=abs)\nshow(s)",
        KEYS,
    ),
    Row("s = []\nfor x in a: bisect.insort_left(s, x, hi=len(s), key=abs)\nshow(s)", KEYS),
    preamble=SHOW + "import bisect",
    **BOTH,
)
