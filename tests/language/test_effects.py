"""`raise`, `assert` and `print`."""

import numpy as np
from harness import Row, table

CLASSES = [
    "ArithmeticError",
    "AssertionError",
    "Exception",
    "FloatingPointError",
    "IndexError",
    "KeyError",
    "LookupError",
    "NotImplementedError",
    "OverflowError",
    "RuntimeError",
    "TypeError",
    "ValueError",
    "ZeroDivisionError",
]


def raising(exception, *inputs):
    return Row(f"if a < 0:\n    raise {exception}\nreturn a", *inputs, message=True, id=exception)


test_raise = table(
    *(raising(f"{name}('negative')", 1, -1) for name in CLASSES),
    raising("ValueError", -1),
    raising("ValueError()", -1),
    raising("ValueError(a)", -1, -0.25),
    raising("ValueError('bad', a)", -1),
    raising("ValueError('bad') from None", -1),
    raising("ValueError(f'{a} is not in {(0, a * 2)}')", -1, -1e-7, -np.inf),
    raising("ValueError('got ' + str(a))", -3, np.float32(-0.1)),
    raising("ValueError('got %d of %s' % (a, 'them'))", -3),
    raising("ValueError('got {} and {}'.format(a, a + 1))", -3),
    raising("ValueError(f'{a!r}, {a!s}, {a=}')", -3, -0.5),
    raising("(ValueError if a < -5 else TypeError)('which')", -1, -9),
    Row("raise ValueError(f'shape {a.shape}, {a.dtype}')", np.eye(2), message=True),
    Row("x = np.ones(3)\na[0] = 1\nif a[1]:\n    raise ValueError\nreturn x", np.arange(2)),
    Row("for i in range(len(a)):\n    if i == 2:\n        raise IndexError\n    a[i] = 9", np.arange(4)),
)  # fmt: skip

test_assert = table(
    Row("assert a > 0", 1, 0, message=True),
    Row("assert a > 0, 'must be positive'\nreturn a", 1, 0, message=True),
    Row("assert a, f'{10 // (a + 1)} left'", -1, 0, message=True),
    Row("assert a.shape == b.shape and a.ndim == 1", (np.ones(2), np.ones(2)), (np.ones(2), np.ones(3))),
    Row("assert (a > 0).all()", np.ones(2), np.zeros(2)),
    Row("if a:\n    return 1\nassert False, 'unreachable'", True, False, message=True),
)  # fmt: skip

test_print = table(
    Row("print(a)", 1, -0.0, 1e22, 1e-5, 0.1, np.nan, True, 1 - 2j, None),
    Row("print(a, f'{a}')", np.float32(0.1), np.uint64(2**64 - 1), np.int8(-3)),
    Row("print()\nprint('a', a, 'b', sep=', ', end='!\\n')\nprint('100%', '{}', 'é', end='')", 2),
    Row("print(a.shape, (a[0], 1.5, 'x', None), [len(a)])", np.arange(3.0)),
    Row("for i in range(a):\n    print('step', i, 10 // (2 - i))", 2, 4),
    Row("s = 0\nfor x in a:\n    s += x\nprint('total', s)", np.arange(4), np.arange(0)),
    Row("s = 0.0\nfor x in a:\n    s += x\nprint(s)", np.full(3, 0.1, "f4"), np.zeros(0, "f4")),
    Row("print('yes' if a else 'no', None if a else 3)", True, False),
)

REALS = (0.0, -0.0, 2.675, -1234567.891, 1e-7, 1e300, np.nan, -np.inf, np.float32(0.1))
WHOLE = (0, 7, -255, 1234567, -(2**63), True, np.uint64(2**64 - 1), np.int8(-3))

test_format_specifications = table(
    Row("print(f'{a:.2f}|{a:12.3e}|{a:<+9g}|{a:*^11.0F}|{a:010.1f}|{a: ,.1%}|{a:9}')", *REALS, *WHOLE),
    Row("print(f'{a:d}|{a:5}|{a:05d}|{a:>+12,}|{a:_d}|{a:04x}|{a:X}|{a:o}|{a=:{3}d}')", *WHOLE),
    Row("print(f'{\"ab\":>4}|{\"ab\":.^5}|{\"abc\":4.2s}|{\"ab\"!r:6}|')"),
    Row("print('%5.2f%%|%-8.1e|%+08.3g|%5s|%-3s|' % (a, a, a, 'ab', 'c'))", *REALS),
    Row("print('%3d|%-5i|%04d|% d|%x' % (a, a, a, a + 0.5, a))", 7, -255),
    Row("print('{:.1f} {n:3d} {}'.format(a, a, n=b), '{1}{0:e}'.format(a, b))", (0.25, 3)),
    Row("s = 0\nfor x in a:\n    s += x\nraise ValueError(f'{s:.3f}')", np.ones(2, "f4"), message=True),
    Row("print(f'{a:d}')", 0.5, refused="Unknown format code 'd' for object of type 'float'"),
)  # fmt: skip
