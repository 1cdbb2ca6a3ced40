"""The text and the hash of containers and instances."""

from harness import Row, table
from strings.texts import BOTH

PREAMBLE = """
class Shown:
    def __init__(self, n):
        self.n = n

    def __repr__(self):
        return f"{type(self).__name__}({self.n!r})"

    def __hash__(self):
        return self.n - 1

class Told(Shown):
    def __str__(self):
        return "#" + str(self.n)

class Formatted(Told):
    def __format__(self, spec):
        return f"<{self.n:{spec}}>"

class Tree:
    def __init__(self, depth):
        self.children = [Tree(k) for k in range(depth)]

    def __repr__(self):
        return f"Tree{self.children}"

class Plain:
    pass

class Wrong:
    def __str__(self):
        return 1
"""

test_objects = table(
    Row("x = [str(k) for k in range(a)]\nprint(x, [x, x], (x,))\nreturn f'{x} {x!r}'", 0, 1, 3),
    Row("x = [a]\ntext = f'{x}'\nx.append(2)\nreturn text, '%s' % x, type(a).__name__, str(type(''))", 1),
    Row("d = {str(k): (k, k / 2) for k in range(a)}\nprint(d, d.keys(), d.values(), d.items())", 0, 2),
    Row("s = set(range(a))\nreturn str(s), repr(frozenset(s)), hash(frozenset(s)), str((1, 2, 3)[:a])", 0, 1, 3),
    Row("for x in (Shown(a), Told(a), Formatted(a)):\n    print(x, [x], f'{x} {x!s} {x!r:>14}', '%s %r' % (x, x), '{}'.format(x), hash(x))", 0, 5),
    Row("f'{Formatted(a):04d}', format(Formatted(a), 'x'), hash((Shown(a), 1))", 26),
    Row("t = tuple(range(a))\nreturn hash(t), repr(t), '%d-%d' % t", 1, 2, 3),
    Row("repr(Tree(a))", 0, 3),
    Row("x = Plain()\nreturn hash(x) == hash(x), 'Plain object at 0x' in str(x)"),
    Row("raise ValueError(f'{Told(a)} in {[Told(a)]}')", 1, message=True),
    Row("try:\n    return a.decode()\nexcept UnicodeDecodeError as error:\n    return str(error)", b"a", b"a\xff"),
    Row("f'{Shown(a):5}'", 1, refused="unsupported format string"),
    Row("str(Wrong())", refused="__str__ must return a string"),
    Row("hash([a])", 1, refused="unhashable type"),
    preamble=PREAMBLE,
    **BOTH,
)  # fmt: skip
