import numpy as np
from harness import Row, table
from objects.printing import BOTH, SHOW

A = np.array([5, 2, 8, 1, 9, 3, 2])

test_classes = table(
    Row(
        "c = Counter(a)\nd = c\nd.add(3)\nd.value *= 2\nreturn c.value, c is d, c == Counter(a)",
        4,
        0.5,
    ),
    Row("v = Vec(0, 0)\nfor i in range(a): v = v + 0.5 * -Vec(i, 1.0)\nreturn v.x, v.y, abs(v)", 3),
    Row("v = Vec(a, 2.0)\nv.length = 10\nreturn v.x, v.length, Vec.unit().x, v.dot(v, v)", 1.0),
    Row("Vec(a, 1.0) == Vec(1.0, 1.0), Vec(a, 1.0) != Vec(1.0, 1.0), Vec(a, a) == 3", 1.0, 2.0),
    Row("show(v.x for v in sorted(Vec(x, 0) for x in a))", A),
    Row("len({Vec(x, 0) for x in a}), len({Counter(x) for x in a})", A),
    Row(
        "root = None\nfor x in a: root = insert(root, x)\nshow(root.walk())\nreturn depth(root)",
        A,
        A[:0],
    ),
    Row("head = None\nfor i in range(a): head = Link(i, head)\nreturn head.rest.value", 2, 1, 3000),
    Row("x = Link(a, None)\nx.rest = Link(2, None)\nx = x.rest\nreturn x.value", 1),
    Row(
        "shapes = [Square(a), Circle(2.0), Square(1.0)]\nshapes.reverse()\nshow(s.describe() for s in shapes)",
        3.0,
    ),
    Row(
        "s = Square(2.0) if a else Circle(1.0)\nreturn isinstance(s, Shape), isinstance(s, Square), s.sides",
        True,
        False,
    ),
    Row(
        "c = Lazy()\nif a: c.fill()\nc.calls += 1\nreturn c.calls, Lazy.calls, hasattr(c, 'kept'), c.kept",
        True,
        False,
    ),
    Row(
        "g = Grid(a)\ng[1] += 7\ndel g[0]\nshow(g)\nreturn len(g), 9 in g, g(2), bool(g), g.TABLE[2]",
        A,
    ),
    Row("g = Grid(a)\nt = a * 2\ng[1] = 0\nreturn t + g.cells", A),
    Row("c = Counter(a)\nreturn int(c), float(c), math.sqrt(c), list(range(9))[c]", 4),
    Row("x, y = Lazy(), Lazy()\nx.kept, y.kept = a, 'b'\nreturn x.kept, y.kept", 1),
    Row(
        "c = Counter(a)\nsetattr(c, 'value', 2)\nreturn getattr(c, 'value'), getattr(c, 'no', 3)", 1
    ),
    Row(
        "issubclass(Square, Shape), issubclass(Shape, (Vec, Square)), callable(Vec), callable(a)", 1
    ),
    Row(
        """
        held, total = Counter(None), 0
        for k in range(a):
            if held.value is not None:
                total += held.value.TABLE[k] + len(held.value)
            held.value = Grid(np.ones(k))
        return total
        """,
        3,
    ),
    Row("ORIGIN.x + a", 1.0),
    Row("class Local:\n    def twice(self, x): return 2 * x\nreturn Local().twice(a)", 2),
    Row("Vec(1, 2).z", refused="no supported attribute `z`"),
    Row("c = Counter(1)\nc.value = 'a'", refused="the values of `value` have two types"),
    Row("ORIGIN.x = 1.0", refused="may change a global"),
    Row("Lazy.calls += 1", refused="`calls` that can be assigned"),
    Row("Vec(1, 2) / 2", refused="unsupported operand"),
    preamble=SHOW
    + """
class Counter:
    def __init__(self, start):
        self.value = start

    def add(self, k):
        self.value += k

    def __index__(self):
        return self.value

class Vec:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __rmul__(self, k):
        return Vec(k * self.x, k * self.y)

    def __neg__(self):
        return -1 * self

    def __abs__(self):
        return math.sqrt(self.dot(self, self))

    def __eq__(self, other):
        if not isinstance(other, Vec):
            return NotImplemented
        return (self.x, self.y) == (other.x, other.y)

    def __lt__(self, other):
        return self.x < other.x

    def __hash__(self):
        return int(self.x)

    @property
    def length(self):
        return abs(self)

    @length.setter
    def length(self, new):
        scaled = new / self.length * self
        self.x, self.y = scaled.x, scaled.y

    @classmethod
    def unit(cls):
        return cls(1.0, 0.0)

    @staticmethod
    def dot(a, b):
        return a.x * b.x + a.y * b.y

ORIGIN = Vec(0.5, 0.0)

class Link:
    def __init__(self, value, rest):
        self.value = value
        self.rest = rest

class Node:
    def __init__(self, key):
        self.key = key
        self.left = self.right = None

    def walk(self):
        if self.left:
            yield from self.left.walk()
        yield self.key
        if self.right is not None:
            yield from self.right.walk()

def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node

def depth(node):
    return 0 if node is None else 1 + max(depth(node.left), depth(node.right))

class Shape(object):
    sides = 0

    def __init__(self, name):
        self.__name = name

    def describe(self):
        return self.__name, self.area()

class Square(Shape):
    sides = 4

    def __init__(self, side):
        super().__init__("square")
        self.side = side

    def area(self):
        return self.side**2

class Circle(Shape):
    def __init__(self, radius):
        Shape.__init__(self, "circle")
        self.radius = radius

    def area(self):
        return math.pi * self.radius**2

class Lazy:
    calls = 10

    def fill(self):
        self.kept = 2.5

class Grid:
    TABLE = np.arange(4) ** 2

    def __init__(self, cells):
        self.cells = cells

    def __getitem__(self, i):
        return self.cells[i]

    def __setitem__(self, i, value):
        self.cells[i] = value

    def __delitem__(self, i):
        self.cells[i] = 0

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        return iter(self.cells)

    def __call__(self, k):
        return k * self[1]
""",
    **BOTH,
)
