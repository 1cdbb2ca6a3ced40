"""`match`, and what conditions tell of a variable's type."""

import numpy as np
from harness import Row, table

PREAMBLE = """
def mixed(n):
    if n == 0:
        return None
    if n == 1:
        return "one"
    if n == 2:
        return n > 1
    return np.float32(n) if n == 3 else n / 2

def maybe(n):
    return np.arange(n) if n > 0 else None
"""


def match(subject, *inputs, cases):
    arms = "".join(f"    case {case}\n" for case in cases.split(" ; "))
    return Row(f"match {subject}:\n{arms}return -1", *inputs)


test_rows = table(
    match("a", *range(6), 2.0, np.int8(3), cases="0: return 5 ; 1 | 2 | -3: return 6 ; 4: pass"),
    match("a", *range(5), cases="n if n % 2: return n ; (2 | 4) as n: return n * n ; _: return 9"),
    match("a", 0, 1, 2, cases="n if n > 1: pass ; 1: return n + 7"),
    match("a", 1, True, None, 1.0, cases="True: return 1 ; None: return 2 ; 1: return 3"),
    match("a", np.pi, 1j, 3.0, cases="math.pi: return 1 ; 0 + 1j: return 2"),
    match("f'{a}x'", 1, 2, 3, cases="'1x' | '2x' as s: return len(s) ; [c, _]: return 0"),
    match(
        "a % 3, a % 5",
        *range(16),
        cases="0, 0: return 15 ; (0, n) | (n, 0): return n ; x, y if x == y: return 100",
    ),
    match(
        "a",
        ((),),
        ((1,),),
        ((1, 2),),
        ((2, 3, 4, 5),),
        ((1, (2, 3)),),
        np.arange(2),
        3,
        cases="[]: return 0 ; [x]: return x ; [1, [x, *_]]: return x ; [1, int(x)]: return -x"
        " ; [x, *rest, y]: return x + sum(rest)",
    ),
    match("range(a)", *range(5), cases="[x, y]: return x + y ; [_, *_, last]: return last"),
    match(
        "mixed(a)",
        *range(5),
        cases="None: return 0 ; str(s): return len(s) ; bool(): return 7 ; float(x): return int(x * 3)",
    ),
    match("a", 1j, 2 + 0j, cases="complex(real=0, imag=y): return int(y)"),
    Row(
        """
        x = maybe(a)
        match x:
            case None:
                return 0
            case _:
                return x.sum()
        """,
        0,
        4,
    ),
    Row(
        """
        x = 0
        try:
            match a, b:
                case x, 1 if 1 // x:
                    return 1
                case 5, x:
                    return 10 // x
        except ZeroDivisionError:
            return x - 1
        return x
        """,
        (0, 1),
        (5, 0),
        (3, 1),
        (3, 3),
    ),
    Row("if (x := maybe(a)) is None:\n    return np.zeros(1, int)\nreturn x", 0, 2),
    Row("x = maybe(a)\nif x is None:\n    x = np.arange(2)\nreturn x", 0, 3),
    Row(
        "while True:\n    a += 1\n    if (x := maybe(a)) is not None:\n        break\nreturn x", -3
    ),
    Row("x = maybe(a)\nassert x is not None\nreturn x", 0, 2),
    Row("x = maybe(a)\nwhile x is None:\n    a += 1\n    x = maybe(a)\nreturn x", -2, 2),
    Row("n = 0\nwhile (x := maybe(a - n)) is not None:\n    n += len(x)\nreturn n", 0, 3),
    Row(
        "x = mixed(a)\nif not x or isinstance(x, str):\n    return 0.0\nreturn float(x)", *range(5)
    ),
    Row("x = maybe(a)\nif x is None or len(x) < 2:\n    raise ValueError\nreturn x", 0, 1, 2),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
