"""Built-in functions, and tuples and ranges at run time."""

import numpy as np
from harness import Row, table
from scalars.samples import EDGES, GREATEST, INTS, LEAST, NAN, drawn, pairs, ramp, values

EMPTY = np.zeros(0)
VECTORS = [ramp(4), np.array([NAN, 1.0]), np.array([1.0, NAN, 0.0]), values("u1"), EMPTY]
RANGES = [(0, 10, 3), (10, -5, -4), (5, 5, 1), (-3, 4, 1), (0, 5, -1)]

test_extremes_and_totals = table(
    Row("min(a, b), max(a, b)", *pairs(EDGES), *pairs(INTS), (True, False)),
    Row("min(a, b, c), max((a, b, c)), min([a, b, c])", *drawn(EDGES, 99, 3), (3, 1, 2)),
    Row("float(min(a, b)), float(max(a, b))", (1, 2.5), (np.int32(7), 3), (0.0, np.float32(0.5))),
    Row("min(a), max(a)", *VECTORS),
    Row("max(a, default=-1.0), min(a, key=abs, default=0.0)", EMPTY, np.array([-3.0, 2, -2])),
    Row("min(a, b, key=abs), max(a, b, key=abs)", (-3, 2), (-2, 2)),
    Row("min(range(a, b, c)), max(range(a, b, c)), sum(range(a, b, c))", *RANGES),
    Row("min(a, b), max(a, b)", ((1, 2.0), (1, 1.5)), ((0, 9.0), (1, 1.5)), id="of tuples"),
    Row(
        "sum(a)", *VECTORS[:-1], values("?"), np.full(99, 0.1, "f4"), ramp(3, 2), ((1, 2.5, True),)
    ),
    Row("sum(a, 0.5), sum(a, start=1j)", ramp(3), EMPTY),
    Row("any(a), all(a)", *VECTORS, ((0, 0.0),), ((1, 2j),), ((),)),
    Row("min(a)", 1.0, refused="iterable", id="of one number"),
)

test_iteration = table(
    Row("len(a), len(range(3, len(a), 2)), len([1, 2]), len('abc')", ramp(9, 2), EMPTY, ((1, 2),)),
    Row("len(a)", 3, refused="has no len()"),
    Row("for i, x in enumerate(a, b): print(i, x)", (ramp(3), -1), ((1, 2.5), 7), (EMPTY, 0)),
    Row(
        "for x, y in zip(a, b): print(x, y)",
        (ramp(3), ramp(2)),
        ((1, 2), ramp(3)),
        ((1, 2.5), (3, 4)),
    ),
    Row(
        "for x, y, i in zip(a, b, range(3), strict=True): print(x, y, i)",
        *pairs([ramp(2), ramp(3), ramp(4)]),
    ),
    Row("for x in reversed(a): print(x)", ramp(3), EMPTY, ((1, 2.5),)),
    Row("for i in reversed(range(a, b, c)): print(i)", *RANGES, (GREATEST - 3, GREATEST, 2)),
    Row("sum(map(abs, a)), max(map(operator.sub, a, a[1:]))", np.array([1.0, -4.0, 2.0])),
    Row("reversed(zip(a, a))", ramp(2), refused="not reversible"),
)

test_types = table(
    Row(
        "isinstance(a, int), isinstance(a, float), isinstance(a, (bool, complex)), "
        "isinstance(a, tuple), isinstance(a, np.ndarray), isinstance(a, np.integer), "
        "isinstance(a, np.float32), isinstance(a, np.generic)",
        *(True, 1, 1.0, 1j, np.int8(1), np.float32(1), ((1,),), EMPTY),
        id="isinstance",
    ),
    Row(
        "isinstance(a[0], float), isinstance(a[0], int), isinstance(a[0], np.floating)",
        *(ramp(1, dtype=dtype) for dtype in ("f8", "f4", "i8")),
    ),
    Row("type(a) is int, type(a)(2.5)", 1, 1.0, np.float32(1)),
)

test_printing = table(
    Row("print(a, b, 'text', None, (a, b))", (1, 2.5), (True, 1j), (LEAST, 1e16)),
    Row("print(a, a, sep=', ', end='!')\nprint()\nprint(a, sep=None, end=None, flush=True)", 0.1),
    Row("print(a, sep=1)", 1, refused="sep must be None or a string"),
)

TABLES = """
PRIMES = (2, 3, 5, 7, 11, 13, 17)
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1))
"""

test_sequences = table(
    Row("a[b]", *pairs([(1.5, 2.5, 3.5)], range(-4, 4)), ((1, 2), np.uint8(1)), ((1, 2), True)),
    Row("PRIMES[a], STEPS[a], [a, 4, 5, 6, 7, 8][a]", *range(-6, 6), LEAST),
    Row("(a, a[::-1])[b]", (ramp(3), 0), (ramp(3), 1)),
    Row("a[:b]", ((1, 2), 1)),
    Row(
        "a == b, a != b, a < b, a <= b, a > b, a >= b",
        *pairs([(1, 2.0), (1, 3.0), (0, 9.0)]),
        ((1, 2), (1, 2, 0)),
        ((1, (2, 3)), (1, (2, 4))),
    ),
    Row("a == 1, a != None, a == [1], [a[0]] == [1]", ((1,),)),
    Row("a in PRIMES, a not in [1, 2.5], (a, 0) in STEPS", 1, 2, 2.5),
    Row("a in b", *pairs([2.0, 9.0, NAN], [ramp(2, 2), np.zeros((0, 2))]), (3, ramp(4))),
    Row("d in range(a, b, c)", *((*r, x) for r in RANGES for x in (*range(-4, 11), 6.0, 0.5, NAN))),
    Row("range(a, b, c)[d]", *((*r, i) for r in RANGES for i in range(-5, 5))),
    Row(
        "for i in range(a, b, c)[d:e:f]: print(i)\nfor i in range(a, b, c)[::-1]: print(i)",
        *((*r, *s) for r in RANGES for s in [(1, 3, 1), (-1, -99, -2), (99, 0, -1), (0, 1, 0)]),
    ),
    Row("a[0] = 1", ((1, 2),), refused="does not support item assignment"),
    preamble=TABLES,
)
