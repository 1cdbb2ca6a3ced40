"""Named tuples, and `**` parameters and arguments."""

import numpy as np
from harness import Row, table

PREAMBLE = """
import collections
from typing import NamedTuple

class Point(NamedTuple):
    '''A place.'''

    x: float
    y: float = 2.0

    def norm(self):
        return math.hypot(*self)

    @property
    def total(self):
        return sum(self)

    @classmethod
    def diagonal(cls, t):
        return cls(t, t)

    def __mul__(self, k):
        return Point(self.x * k, self.y * k)

class Grid(NamedTuple):
    cells: np.ndarray
    name: str | None = None

Cell = collections.namedtuple("Cell", "row, column", defaults=[1])
Span = NamedTuple("Span", [("start", int), ("count", int)])

class Unit(collections.namedtuple("Base", ["x", "y"])):
    def __new__(cls, x, y):
        return super().__new__(cls, x / (x + y), y / (x + y))

ORIGIN = Point(0.5)

def moved(p, n):
    return p if n == 0 else moved(p._replace(x=p.x + 1), n - 1)

def weigh(x, scale=2.0, *, shift=0.0):
    return x * scale + shift

def forward(*args, **options):
    return weigh(*args, **options), len(options), "shift" in options, options.get("scale", 0.5)

def listed(first=0, /, **options):
    for name, value in options.items():
        print(name, value)
    return options["first"] + first
"""
M = np.arange(12.0).reshape(3, 4)

test_rows = table(
    Row("p = Point(a, y=b)\nreturn p.x, p[1], p[-2], len(p), p.norm(), p.total", (3.0, 4.0)),
    Row("x, y = Point(a) * 2\nreturn x, y, Point.diagonal(a).y, ORIGIN.x, ORIGIN[:1]", 3.0),
    Row(
        "p = Point(a, b)\nreturn p == (a, 4.0), (a, 5.0) != p, p < Point(a, 5.0), b in p",
        (3.0, 4.0),
    ),
    Row("c = Cell(a)\nreturn c + (5,), (5,) + c, c * 2, c.index(1), c.count(a), max(c)", 3),
    Row("c = Cell(a, b)\nreturn c[b], tuple(reversed(c)), bool(c), Span(*c).count", (3, 1), (3, 2)),
    Row("isinstance(Cell(a), tuple), isinstance(Cell(a), Cell), isinstance((a, a), Cell)", 3),
    Row("Cell._fields, tuple(Cell._make([a, a])), Cell(a)._asdict()['column']", 3),
    Row("tuple(moved(Point(a), b)), tuple(Unit(a, 3.0))", (1.0, 5)),
    Row("a[Cell(b)], a.reshape(Cell(6, 2))[b], np.zeros(shape=Cell(b)), a[Cell(b, 0)]", (M, 2)),
    Row(
        "np.array([Point(a), Point(1.0, a)]), np.dot(Point(a), Point(a)), np.ones(2) + Point(a)",
        3.0,
    ),
    Row("np.array([Point(i, i + a) for i in np.arange(b * 1.0)])", (0.5, 3)),
    Row("g = Grid(a)\ng.cells[0] = 7\nreturn g.name is None, g._replace(name='n').name", M),
    Row("p = Point(0.0)\nfor x in a.flat:\n    p = Point(p.y, p.x + x)\nreturn tuple(p)", M),
    Row(
        """
        seen = {Cell(i % 3, i % 2): i for i in range(a)}
        cells = sorted(seen, reverse=True)
        return seen[Cell(0, 1)], seen[1, 0], cells[0].row, min(cells).column, Cell(5) in cells
        """,
        9,
        2,
    ),
    Row(
        """
        match Cell(a, b):
            case Cell(0, column=c):
                return c
            case (r, 0):
                return -r
            case Cell(r, c) if r == c:
                return 100
        return 7
        """,
        *((a, b) for a in (0, 2) for b in (0, 2, 3)),
    ),
    Row("print(Point(a), [Cell(1)], f'{Cell(2)}', '%d-%d' % Cell(4))", 1.5),
    Row("Cell(a)._replace(rows=1)", 1, refused="no field `rows`"),
    Row("Point(a, a, a).x", 1.0, refused="too many"),
    Row("p = Point(a)\np.x = 1", 1.0, refused="can be assigned"),
    Row("forward(a), forward(a, shift=1.0, scale=a), forward(a, **{'shift': 2})", 3.0),
    Row("listed(a, first=2, name='n', rest=(1.5, None))", 3),
    Row("listed(a)", 3),
    Row("dict(x=a, y=2)['x'], Point(**Point(a)._asdict()).x", 3.0),
    Row(
        """
        options = {"shift": a}
        options[("scale", "x", "other")[b]] = 3.0
        return weigh(1.0, **options)
        """,
        *((0.5, which) for which in range(3)),
    ),
    Row("forward(a, **dict(shift=a))", 1.0, refused="known at build time"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
