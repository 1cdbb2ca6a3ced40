import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

KEYS = np.random.default_rng(0).integers(-9, 9, 200)
PREAMBLE = (
    SHOW
    + "import collections\nfrom collections import Counter, OrderedDict, abc, defaultdict, deque\n"
)
COUNTERS = "c, d = Counter(a[:30]), Counter(a[30:50])\nd.subtract(a[50:60])\n"

test_deques = table(
    Row(
        """
        q = deque(maxlen=b if b >= 0 else None)
        for i, x in enumerate(a):
            if x > 4: q.append([i])
            elif x > 0: q.appendleft([i])
            elif x > -3: q.rotate(i - 99)
            elif not q: q.extendleft([k] for k in range(3))
            elif x == -3: print(q.pop()[0])
            elif x == -4: print(q.popleft()[0])
            elif x == -5: del q[i % len(q)]
            elif x == -6: q.reverse()
            elif x == -7: q[-1] = q[0]
            elif len(q) != q.maxlen: q.insert(i % 9 - 4, [i])
            show(item[0] for item in q)
        """,
        *((KEYS, bound) for bound in (-1, 0, 1, 8)),
    ),
    Row("deque(range(a), b).pop()", (0, 1), (3, -1), (5, 2)),
    Row("deque(range(3))[a]", -4, -3, 2, 3),
    Row("q = deque('ab', 2)\nq.insert(0, 'c')"),
    Row("q = deque(range(3))\nq += q\nq.remove(a)\nshow(reversed(q * 2 + q))", 1, 5),
    Row("q = deque([1, 2, 1])\nreturn a in q, q.count(a), q.index(a, 1)", 1, 7),
    Row("q, r = deque([1, a]), deque([1, 2])\nreturn q == r, q < r, q >= r, q == [1, 2]", 1, 2),
    Row("q = deque(range(3))\nfor x in q:\n    if x == a: q.pop()", 0, 2, 3),
    Row("q = deque(range(3))\nfor x in reversed(q):\n    if x == a: q.clear()", 0, 2),
    Row("np.mean(collections.deque(a, 5))", KEYS),
    Row("collections.deque([collections.namedtuple('P', 'x y')(a, 2)]).pop().x", 1),
    Row("deque(a)[1:]", KEYS, refused="a deque cannot be sliced"),
    preamble=PREAMBLE,
    **BOTH,
)

test_mappings = table(
    Row("d = defaultdict(int)\nfor k in a: d[k] += 1\nshow(d.items())\nreturn d.get(99, 0)", KEYS),
    Row("d = defaultdict(list)\nfor k in a: d[k % 3].append(k)\nshow(d[1])\nshow(d[7])", KEYS),
    Row(
        """
        d = defaultdict(lambda: defaultdict(float))
        for k in a: d[k % 2][k % 3] += 0.5
        for inner in d.copy().values(): show(inner.items())
        """,
        KEYS,
    ),
    Row("d = {0: 1} | defaultdict(lambda: a, {2: 3})\nreturn d[0], d[5], len(d)", 4),
    Row("c = Counter('ab', a=a)\nc.subtract(z=1)\nprint(c, defaultdict(int, x=a))", 2),
    Row("collections.defaultdict(None, {1: 2})[a]", 1, 2),
    Row(
        """
        d = OrderedDict()
        for i, k in enumerate(a):
            if k not in d: d[k] = i
            elif i % 7 < 5: d.move_to_end(k, i % 3 == 0)
            else: print(d.popitem(last=i % 2 == 0))
            show(d.items())
        show(reversed(d))
        """,
        KEYS,
    ),
    Row("d = OrderedDict.fromkeys(range(2))\nd.move_to_end(a)\nshow(d)", 0, 2),
    Row("collections.OrderedDict.fromkeys(range(a), 0).popitem()", 0, 2),
    Row("d = OrderedDict({1: 2, 3: 4})\ne = {3: 4, 1: 2}\nreturn d == e, d == OrderedDict(e)"),
    Row("d = OrderedDict({0: 0, 1: 1})\nfor k in d: d.move_to_end(a, False)", 0, 1),
    Row(
        "c = collections.Counter(a)\nshow(c.most_common())\nshow(c.most_common(3))\nreturn c.total()",
        KEYS,
    ),
    Row(
        "c = Counter(a)\nc['z'] += 2\ndel c['q']\nshow(c.elements())\nreturn c['y']", "mississippi"
    ),
    Row(COUNTERS + "for e in (c + d, c - d, c | d, c & d, +d, -d): show(e.items())", KEYS),
    Row(COUNTERS + "c += d\nc -= -d\nc |= d\nshow(c.items())\nc &= d\nshow(c.items())", KEYS),
    Row(
        "c, d = Counter({1: 1, 2: a}), Counter([1])\nreturn c == d, c > d, c <= d, c == {1: 1}",
        0,
        1,
    ),
    Row("print(deque(a), deque(a, 1), Counter(a), Counter(), OrderedDict.fromkeys(a))", "abb", ""),
    Row(
        "print(defaultdict(int, {a: 1}), defaultdict(list), defaultdict(None), OrderedDict().keys())",
        1,
    ),
    Row(
        "isinstance(a, abc.Sequence), isinstance(a, abc.Iterable), isinstance({}, abc.Mapping)",
        "s",
        1,
    ),
    preamble=PREAMBLE,
    **BOTH,
)

test_copies = table(
    Row(
        "x = [[a], [2]]\ny = copy.copy(x)\ny[0][0] = 7\ny.pop()\nreturn x[0][0], len(x), copy.copy(a)",
        1,
    ),
    Row("x = [[a] * 2] * 2 + [[0]]\ny = copy.deepcopy(x)\ny[0][0] = 7\nreturn x[0][0], y[1][0]", 1),
    Row(
        "x = {'k': deque([{a}])}\ny = copy.deepcopy(x)\ny['k'][0].add(5)\nreturn len(x['k'][0])", 1
    ),
    Row("b = copy.deepcopy(a)\nb[0] = 5\nreturn b", np.ones((2, 3)).T),
    Row("p = Box(a)\nq = copy.copy(p)\nq.size += 1\nq.items.pop()\nreturn p.size, len(p.items)", 2),
    Row("copy.deepcopy([Box(a)])", 1, refused="deepcopy() does not take `Box`"),
    preamble=PREAMBLE
    + """
import copy

class Box:
    def __init__(self, size):
        self.size, self.items = size, list(range(size))
""",
    **BOTH,
)
