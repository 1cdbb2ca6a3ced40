import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

KEYS = np.random.default_rng(0).integers(-30, 30, 200)
SETS = "s, t = set(range(a)), set(range(b, 6))\n"
PAIRS = [(4, 2), (6, 0), (0, 6), (2, 4)]

test_dicts = table(
    Row("d = {}\nfor k in a: d[k] = d.get(k, 0) + 1\nshow(d.items())", KEYS, KEYS[:0]),
    Row(
        """
        d = {}
        for i, k in enumerate(a):
            if k in d:
                del d[k]
            else:
                d[k] = i
        show(d.items())
        show(reversed(d))
        """,
        KEYS,
    ),
    Row(
        "d = {}\nfor k in a: d.setdefault(k % 3, []).append(k)\nfor v in d.values(): show(v)", KEYS
    ),
    Row("{1: 10, 2: 20}[a]", 2, 3, 2.0, 2.5, True, np.int8(1), np.uint64(2)),
    Row("d = {(i, j): i * j for i in range(4) for j in range(a)}\nreturn d[3, 2], len(d)", 3, 2),
    Row("d = {'a': 1.5, 'bc': 2.5}\nd[str(a)] = 0.0\nshow(d)\nreturn d['b' + 'c'], 'x' in d", 7),
    Row(
        "d = dict(zip(range(3), 'abc'))\nprint(d.pop(a), d.pop(9, 'z'), d.popitem())\nshow(d)", 0, 5
    ),
    Row("d = {0: 0}\nd.popitem()\nd.popitem()"),
    Row("d = {1: 2}\ne = {**d, 3: 4} | {1: a}\nd.update(e)\nreturn d == e, d != e.copy(), d[1]", 5),
    Row("d = dict.fromkeys(range(a), 0)\nd.clear()\nd[1] = 2\nshow(d.keys())\nreturn bool(d)", 30),
    Row("d = {0: 0}\nfor k in d: d[k + a] = 0", 0, 1),
    Row("d = {0: 0, 1: 1}\nfor k in d: del d[k]"),
    Row("d = {k: a * k for k in range(3)}\nd[1][0] = 5\nreturn d[1]", np.ones(2)),
    Row(
        "d = {k: k * k % 7 for k in range(a)}\nshow(sorted(d, key=d.get))\nreturn max(d, key=d.get)",
        7,
    ),
    Row("d = {0: 1}\nreturn d.get(a) is None", 0, 1),
    Row("NAMES[a], WEIGHTS['b'][1]", 1, 3),
    Row("fibonacci(a, {})", 80),
    Row("{[a]: 1}", 1, refused="unhashable type: `list`"),
    Row("d = {1: 2}\nd['a'] = 3", refused="the keys of this container have two types"),
    Row("NAMES[5] = 'five'", refused="may change a global"),
    Row("WEIGHTS['b'][0] = 1", refused="may change a global"),
    preamble=SHOW
    + """
NAMES = {1: "one", 2: "two"}
WEIGHTS = {"a": np.zeros(2)}
WEIGHTS["b"] = np.arange(3.0)

def fibonacci(n, known):
    if n not in known:
        known[n] = n if n < 2 else fibonacci(n - 1, known) + fibonacci(n - 2, known)
    return known[n]
""",
    **BOTH,
)

test_sets = table(
    Row("show(sorted(set(a)))\nreturn len({k % 5 for k in a})", KEYS),
    Row(
        """
        s, found = set(), 0
        for k in a:
            s ^= {k}
            found += sum(j in s for j in range(-30, 30))
        return found
        """,
        KEYS,
    ),
    Row("len({a, b})", (0.0, -0.0), (1.0, 2.0), (1, True)),
    Row(SETS + "for r in (s | t, s & t, s - t, s ^ t): show(sorted(r))", *PAIRS),
    Row(SETS + "return s == t, s <= t, s < t, s >= t, s > t, s.isdisjoint(t)", *PAIRS),
    Row(SETS + "s |= {9}\ns -= {0}\ns ^= t\ns &= set(range(3, 20))\nshow(sorted(s))", *PAIRS),
    Row("s = {1, 2}\ns.discard(7)\ns.add(3)\ns.remove(a)\nshow(sorted(s))", 1, 7),
    Row("s = set(range(a))\nreturn s.pop() + len(s)", 1, 0),
    Row("len({frozenset((1, a)), frozenset((a, 1)), frozenset((2, 3))})", 5),
    Row("s = {0}\nfor k in s: s.add(k + 1)"),
    Row("show(sorted({1: 0, 2: 0}.keys() & {a, 2}))", 1, 3),
    preamble=SHOW,
    **BOTH,
)
