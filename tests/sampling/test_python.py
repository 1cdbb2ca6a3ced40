"""The `random` module gives CPython's own streams."""

import numpy as np
from harness import Row, table


def repeated(call, *inputs, **options):
    code = f"random.seed(3)\nx = np.empty(500)\nfor k in range(500):\n    x[k] = random.{call}\n"
    return Row(code + "return x, random.random()", *inputs, id=call, **options)


PAIRS = [(x, y) for x in (-1.0, 0.0, 0.3, 1.0, 7.5) for y in (0.0, 0.5, 2.0)]

test_numbers = table(
    Row("random.seed(a), random.random(), random.Random(a).random()", 0, -5, 2**40, -(2**63), True),
    Row("random.Random(-(2**90)).random(), random.Random().random() != random.Random().random()"),
    Row("random.seed(1.5)", refused="the seed must be an int or None"),
    Row("random.seed(1), random.getrandbits(a), random.random()", -1, 0, 1, 32, 33, 63),
    repeated("randrange(a)", 0, 1, 6, 2**32, 2**50),
    repeated("randrange(a, b, c)", (0, 9, 0), (5, 50, 7), (9, -9, -2), (3, 3, 1)),
    repeated("randint(a, b)", (1, 6), (2, 1), (-4, -4), (0, 2**63 - 1)),
    repeated("uniform(a, b) + random.triangular(a, b) + random.triangular(a, b, 0.4)", *PAIRS),
    repeated("gauss(a, b) + random.normalvariate(a, b) + random.lognormvariate(a, b)", *PAIRS),
    repeated("expovariate(a) + random.paretovariate(a) + random.weibullvariate(b, a)", *PAIRS),
    repeated("vonmisesvariate(a, b)", *PAIRS),
    repeated("gammavariate(a, b) + random.betavariate(a, b)", *PAIRS),
)

ITEMS = np.arange(9.0)

test_sequences = table(
    repeated(
        "choice(a) + random.choice((1, 2, 5)) + random.choice(range(len(a)))", ITEMS, ITEMS[:0]
    ),
    Row("random.seed(1), random.shuffle(a)", ITEMS, ITEMS[:0]),
    Row("random.shuffle(a)", np.eye(2), refused="would duplicate rows"),
    Row(
        "random.seed(1)\nx = [1, 2, 3, a]\nrandom.shuffle(x)\nreturn np.array(x), random.choice('abc')",
        7,
    ),
    Row("np.array(random.Random(2).choices(list(a), k=b))", (ITEMS, 20), (ITEMS[:0], 1)),
    repeated(
        "sample(range(a), b)[-1]", *((n, k) for n in (6, 21, 22, 85, 86, 10**12) for k in (3, 7))
    ),
    repeated("choices(a, k=2)[1] + random.choices(a, b)[0]", (ITEMS, ITEMS), (ITEMS, ITEMS * 0)),
    repeated("choices((4, 5, 6), cum_weights=a)[0]", np.array([1, 1, 4]), np.array([1, 2])),
)
