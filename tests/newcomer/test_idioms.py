"""What scientific scripts do, and compilers of this kind tend to refuse."""

import numpy as np
from harness import REPOSITORY, Row, build, pycc, table

RANDOM = np.random.default_rng(0)
X, M = RANDOM.normal(size=40), RANDOM.normal(size=(3, 4))
VECTOR, MATRIX = "(f8[::1],)", "(f8[:, ::1],)"

PREAMBLE = """
import collections, dataclasses, functools, numbers

SETTINGS = {"steps": 3, "method": "euler", "start": np.array([1.0, 0.0])}
Point = collections.namedtuple("Point", "x y")

@dataclasses.dataclass
class Fit:
    x: np.ndarray

class Rod:
    def __init__(self, n):
        self.n = n

    @functools.cached_property
    def area(self):
        print("computed")
        return self.n * 0.5
"""


def on_vector(code, *inputs, **options):
    return Row(code, *(inputs or [X]), signature=VECTOR, **options)


def on_matrix(code, *inputs, **options):
    return Row(code, *(inputs or [M]), signature=MATRIX, **options)


test_idioms = table(
    # A loop makes an array of a variable.
    on_matrix("t = 0\nfor r in a:\n    if r[0] < 9: t += r\nreturn t / 2, t[0], [t, t]"),
    on_matrix("t = 0.0\nfor r in a: t += r\nreturn np.sum(t), np.sum(t * a)", M, M[:0]),
    on_matrix("t = 0\nfor i in range(3 * len(a)):\n    for r in a[:i]: t = 0.5 * t + r\nreturn t"),
    on_matrix("t = 0\nfor r in a: t += r\nreturn np.dot(a[0], t), {'t': t, 's': ''}", rtol=1e-14),
    on_matrix("t = a[0]\nfor r in a[1:]: t = np.vstack((t, r))\nreturn t"),
    on_vector("t = []\nfor x in a: t = np.append(t, x)\nreturn t"),
    on_matrix("t = 0\nfor r in a: t += r\nreturn t", M[:0], raises=ValueError),
    on_matrix("t = 0\nfor r in a: t += r\nreturn t.sum(), t.copy(), Fit(t / 2).x"),
    # Dicts whose values differ in type.
    Row("p = {**SETTINGS, 'dt': a}\nreturn p['start'] * p['dt'], p.get('x', 1), list(p)", 0.5),
    Row("p = dict(n=a, x=np.ones(2), y=None)\nq = p\nq['n'] += 1\np.update(y=a)\nreturn p, q", 1),
    Row("p = SETTINGS.copy()\np['steps'] = a\nreturn p['steps'], isinstance(p, dict), len(p)", 1),
    Row("if a: return {'ok': False, 'items': 'x'}\nreturn {'ok': True, 'items': ''}", 0, 1),
    Row("{'a': 1, 'b': 'x'}[a] == 1", "a", "b", "c"),
    Row(
        "p = {'n': a, 's': 'x'}\nreturn '{n}{s}'.format(**p), dict(p, n=0.5), Point(a, '')._asdict()",
        1,
    ),
    # A list that is given its items one by one.
    on_matrix("s = list(a.shape)\ns[len(a) % 2] -= 1\nreturn np.zeros(s)"),
    on_matrix("s = [slice(None)] * a.ndim\ns[1] = len(a)\nreturn a[tuple(s)]"),
    Row("s = [1, 2]\ns[a] = 7\nreturn s", 0, -1, 2),
    Row("s = [1, 2]\nt = s\ns[0] = a\nreturn t", 5),
    Row("s = [1, 2]\nf = lambda: s[0]\ns[0] = a\nreturn f()", 5),
    Row("s, o = 0, []\ns = [1]\nfor i in range(a):\n    s[0] = i\n    o.append(s)\nreturn o", 2),
    on_matrix("at = np.argsort(a[0])[:2] % 3\na[tuple(at)] += 1"),
    on_vector("Point(*a).y", X[:2], X[:3]),
    on_vector("{'s': np.negative, 'm': np.abs}['m' if a[0] > 0 else 's'](a)", X, -X),
    Row("rod = Rod(a)\nreturn rod.area + rod.area", 3),
    Row("Rod.__init__.__name__, (lambda: 0).__name__"),
    Row("10 ** -a", 3, 400),
    Row("q, r = collections.deque([1, a]), collections.deque([1, 2])\nreturn q > r, q <= r", 2, 3),
    Row("isinstance(a, numbers.Integral), isinstance(a, numbers.Real)", True, np.float32(1), 1j),
    on_vector("np.iterable(a), np.iterable(a[0]), np.squeeze(a)"),
    on_vector("np.add.reduceat(a, [0, 30, 2, 2]), np.maximum.reduceat(a > 0, [1, 4])"),
    on_matrix("b = np.broadcast(a[:, :1], a[0])\nreturn b.shape, b.size, [x * y for x, y in b]"),
    on_vector("p = np.poly1d(a[:3])\nreturn p(a), p.deriv().c, (p * 2 - p).order", rtol=1e-14),
    on_vector("np.polynomial.chebyshev.chebval(a, [1, 2, 3, 4])", rtol=1e-13),
    on_vector("np.polynomial.legendre.legval(a, [1, 2, 3, 4])", rtol=1e-13),
    Row("np.polynomial.legendre.leggauss(a)", 0, 1, 2, 7, 60, rtol=1e-11),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)

# An int beside a float makes a float, unless the program then does not compile.
test_settings = table(Row("p = {'n': a, 'dt': 0.5}\nreturn np.full(p['n'], p['dt']), p", 3))


def test_hasattr_answers_for_cpython():
    made = "np.zeros((n, n)), np.float64(n), np.int32(n), np.bool_(n), n / 2, n, n * 1j, (n,), [n]"
    made += ", str(n), range(n), slice(n), abs"
    values = eval(made, {"np": np, "n": 2})
    protocols = [
        "len",
        "iter",
        "getitem",
        "setitem",
        "contains",
        "array",
        "call",
        "float",
        "index",
        "int",
        "next",
    ]
    names = sorted({name for value in values for name in dir(value) if name[0] != "_"})
    names = [name for name in names if not hasattr("", name)] + [f"__{it}__" for it in protocols]
    tests = ", ".join(f"hasattr(x, {name!r})" for name in names)
    source = f"""
        import numpy as np
        def has(x): return np.array([{tests}])
        def f(n): return np.array(({", ".join(f"has(({made})[{k}])" for k in range(len(values)))}))
    """
    build(source, {"f": "(i8)"}).check("f", 2)


def test_such_results_under_prange_and_verify():
    source = """
        from pycc import prange
        def summary(rows):
            total = 0
            for i in prange(len(rows)):
                total += rows[i]
            return {"total": total, "count": len(rows)}
    """
    module = build(source, {"summary": MATRIX})
    assert "since it has a total that does not start as an array" in module.stderr
    module.check("summary", M)
    done = pycc(
        "verify", "--count", 40, cwd=module.folder, env={"PYTHONPATH": str(REPOSITORY / "python")}
    )
    assert done.returncode == 0, done.stderr
    assert "not the usual one" in done.stdout + done.stderr
