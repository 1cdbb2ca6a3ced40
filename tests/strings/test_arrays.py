"""`str` of an array."""

import numpy as np
from harness import Row, table

RANDOM = np.random.default_rng(0)
SHAPES = (0, 3), (1, 1), (2, 40), (7, 7), (7, 150), (1001, 1), (2, 6), (3, 3)
SPECIAL = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1e-4, 1e6, 1e8, 999.5, 5e-324, 1e100]


def floats(count):
    """Few digits or many, over a narrow range or a wide one, and perhaps with special values."""
    for number in range(count):
        shape, spread = SHAPES[number % len(SHAPES)], RANDOM.choice([0, 0, 1, 4])
        values = RANDOM.uniform(0.1, 9, shape).round(RANDOM.choice([0, 1, 3, 7, 15]))
        values *= 10.0 ** (RANDOM.integers(-5, 8) + RANDOM.integers(-spread, spread + 1, shape))
        values *= RANDOM.choice([1, RANDOM.choice([1, -1])], shape)
        special = RANDOM.choice(SPECIAL, 1 + number % 2)
        is_special = RANDOM.random(shape) < RANDOM.choice([0, 0, 0.2, 1])
        yield np.where(is_special, RANDOM.choice(special, shape), values)


def as_complex(real):
    values = real.astype("c16")
    values.imag = real[::-1, ::-1]
    return values


with np.errstate(over="ignore"):
    SINGLES = [it.astype("f4") for it in floats(80)]

test_arrays = table(
    Row("str(a)", *floats(120), *SINGLES, *map(as_complex, floats(30))),
    Row("print('a:', a, a > 0)", *(RANDOM.integers(-99, 999, (2, *it)) for it in SHAPES)),
    Row("f'{a} {a[::-1]!s}'", np.arange(2000, dtype="u1"), np.arange(30, dtype="u1")),
    Row("str(a)", np.array(1.5)),
    Row("repr(a)", np.zeros(2), refused="into text is not supported"),
)
