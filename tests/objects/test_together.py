"""Programs that use classes, containers and handlers together."""

from harness import Row, table

PREAMBLE = """
from dataclasses import dataclass, field
from typing import List, NamedTuple
from enum import IntEnum
import functools, heapq

class P(NamedTuple):
    cost: float
    name: str = "x"

@dataclass(order=True)
class Job:
    priority: int
    data: np.ndarray = field(compare=False)

class Oops(ValueError):
    pass

class Code(Exception):
    def __init__(self, code, message="bad"):
        self.code = code
        self.message = message
        super().__init__(self.message)

def deco(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs):
        return f(*args, **kwargs) + 1
    return wrapper

@deco
def g(x, y=2):
    return x * y

class K(IntEnum):
    A = 0
    B = 1

@dataclass
class Cfg:
    n: int = 3
    k: K = K.A
    p: P = P(1.0)
    tags: List[str] = field(default_factory=list)

CFG = Cfg(5)

def check(n):
    if n == 0: raise Oops("zero")
    if n == 1: raise Oops(f"n={n}", n)
    if n == 2: raise Code(n)
    if n == 3: raise Oops()
    return n
"""
test_rows = table(
    Row(
        "h = []\nfor i in range(a):\n    heapq.heappush(h, P(-i / 2, str(i)))\nreturn heapq.heappop(h).name",
        4,
    ),
    Row("js = sorted([Job(-i, np.zeros(i)) for i in range(a)])\nreturn len(js[0].data)", 4),
    Row("g(a), g(a, y=3)", 4),
    Row(
        "c = Cfg(k=K(a))\nc.n += 1\nc.tags.append('t')\nreturn c.n, c.k.name, c.p.cost, CFG.n, c == CFG",
        1,
    ),
    Row(
        "try:\n    return check(a)\nexcept ValueError as e:\n    return len(str(e))\nexcept Code as e:\n    return e.code * 100",
        0,
        1,
        2,
        3,
        4,
    ),
    Row(
        "try:\n    return str(check(a))\nexcept Exception as e:\n    m = f'{type(e).__name__}: {e}'\nreturn m",
        0,
        1,
        2,
        3,
        4,
    ),
    Row(
        "try:\n    return int(a)\nexcept ValueError:\n    try:\n        return int(float(a))\n    except (ValueError, OverflowError) as e:\n        raise Oops(f'bad {a!r}') from e",
        "1",
        "2.5",
        "x",
        "inf",
        message=True,
    ),
    Row(
        "d = {}\nfor i in range(a):\n    try:\n        d[i % 3] += 1\n    except KeyError:\n        d[i % 3] = 1\nreturn d[0]",
        10,
    ),
    Row(
        "it = iter(range(a))\nn = 0\nwhile True:\n    try:\n        x = next(it)\n    except StopIteration:\n        break\n    n += x\nreturn n",
        5,
    ),
    Row(
        "xs = [1, 2]\ntry:\n    while True:\n        a += xs.pop()\nexcept IndexError:\n    return a",
        5,
    ),
    Row(
        "'%d %s' % (K(a), K.B), f'{K(a):02d}', hash(K(a)), hash(P(1.0, 'a')) == hash((1.0, 'a'))", 1
    ),
    Row(
        "best = None\nfor i in range(a):\n    p = P(i % 3 * 1.0)\n    if best is None or p.cost > best.cost:\n        best = p\nreturn best.cost",
        5,
        0,
    ),
    Row(
        "np.array([K(i % 2) for i in range(a)]), np.where(np.arange(a) > 1, K.A, K.B), 2.0 ** K.B, K.B << 2, divmod(K.B, 2)",
        4,
    ),
    preamble=PREAMBLE,
)
