"""Operators, constructors and methods of Python's own numbers."""

import math

import numpy as np
from harness import Row, table
from scalars.samples import (
    COMPLEXES,
    EDGES,
    FLOAT_PAIRS,
    FLOATS,
    GREATEST,
    INF,
    INTS,
    LEAST,
    NAN,
    ORDINARY,
    SMALL_INTS,
    drawn,
    pairs,
)

REAL_POWERS = [(x, y) for x, y in FLOAT_PAIRS if not (-INF < x < 0 and math.isfinite(y) and y % 1)]
INT_POWERS = [(x, n) for x, n in pairs(INTS, SMALL_INTS) if n >= 0 and LEAST <= x**n <= GREATEST]
LEFT_SHIFTS = [(x, n) for x, n in pairs(INTS, SMALL_INTS) if n < 0 or LEAST <= x << n <= GREATEST]
FAR_POWERS = [1e-160, 1e-105, -3e-27, 5e25, 1e102, 1.4e154]
BOOLS = pairs([False, True])

test_floats = table(
    Row("a // b", *FLOAT_PAIRS, (7, 0.5), (-7.5, 2), (True, 0.3)),
    Row("a % b", *FLOAT_PAIRS, (2.0**53, 3.0), (0.3, 0.1), (1e17, 7.0), (7, -0.5)),
    Row("divmod(a, b)", *FLOAT_PAIRS),
    Row("a ** b", *REAL_POWERS, (2, 0.5), (-2.0, 3), (0.0, -1)),
    Row("a ** b", (-8.0, 1 / 3), raises=ValueError, id="a negative base to a fraction"),
    *(Row(f"a ** {n}", *FLOATS, *FAR_POWERS, ulps=1) for n in (0, 1, 2, 3, 4, 7, 12, -1, -2, -6)),
    Row("a ** 0.5", *(x for x in FLOATS if not -INF < x < 0), ulps=1),
    Row("a ** 0.5", -1.0, raises=ValueError, id="the root of a negative number"),
    Row("abs(a), +a", *EDGES),
    Row("a.is_integer(), a.real, a.imag, a.conjugate()", *EDGES),
    Row("a << 1", 1.0, refused="unsupported operand types for <<"),
    Row("~a", 1.0, refused="bad operand type for ~"),
)

test_ints = table(
    Row("a ** b", *INT_POWERS, (0, -1), (-1, GREATEST), (True, True)),
    Row("a ** b", (2, 63), (3, 40), (-3, 41), (2**32, 2), raises=OverflowError, id="large powers"),
    Row("a ** b", (2, -1), raises=ValueError, id="a negative exponent at run time"),
    Row("a ** 2, a ** 3, a ** 0, a ** 5", *SMALL_INTS),
    Row("a ** -2", *INTS, ulps=1),
    Row("2 ** a, (-1) ** a, 10 ** (a // 4)", 0, 1, 7, 62),
    Row("2 ** a", 63, 200, raises=OverflowError),
    Row("a << b", *LEFT_SHIFTS, (True, True)),
    Row("a << b", (1, 63), (3, 62), (-3, 62), (1, 64), raises=OverflowError, id="lost bits"),
    Row("a >> b", *pairs(INTS, SMALL_INTS)),
    Row("divmod(a, b)", *(p for p in pairs(INTS) if p != (LEAST, -1)), *BOOLS),
    Row("~a, +a, a.bit_length(), a.bit_count(), a.real, a.imag, a.conjugate()", *INTS, True),
    Row("abs(a)", *INTS[:-1], True),
    Row("abs(a)", LEAST, raises=OverflowError, id="abs of the least int"),
    Row("pow(a, b, c)", *drawn(INTS[:-1], 600, 3), (LEAST, 3, GREATEST)),
    Row("pow(a, b, c)", (2.0, 3, 5), refused="Python ints", id="pow of a float with a modulus"),
    Row("a & 0xFFFFFFFFFFFFFFFF, a % 2**64, a / 2**64", 0, 5, GREATEST),
    Row("a & 0xFFFFFFFFFFFFFFFF", -1, raises=OverflowError),
    Row("a < 2**63, a == 2**64, a >= -(2**70), 2**64 > a", GREATEST, LEAST, 2.0**64, 1e30, NAN),
    Row("a * 2**64, 10**30 / a", 0.3),
    Row("a * 0x9E3779B97F4A7C15", 3, refused="beyond 64 bits"),
    Row("sys.maxsize, sys.float_info.max, sys.float_info.epsilon, sys.float_info.min"),
)

COMPLEX_PAIRS = drawn(COMPLEXES, 900)
WITH_REALS = [(1 - 2j, 2.5), (complex(-0.0, INF), 0.0), (3, 0.5j), (0, 0j), (0j, True)]

test_complex_numbers = table(
    Row("a + b, a - b, a * b, a == b, a != b", *COMPLEX_PAIRS, *WITH_REALS),
    Row("a / b", *COMPLEX_PAIRS, *WITH_REALS),
    Row("a ** b", *COMPLEX_PAIRS, *WITH_REALS, *pairs(COMPLEXES[::9], [2, -3, 0, 100, 101])),
    *(Row(f"a ** {n}", *COMPLEXES) for n in (2, 5, -1, 0.5)),
    Row("abs(a)", *COMPLEXES),
    Row("-a, +a, a.real, a.imag, a.conjugate(), bool(a), not a", *COMPLEXES[:50]),
    Row("a == b", (complex(2**53), 2**53 + 1), (3 + 0j, 3), id="an int is compared exactly"),
    Row("a / b[0]", (1j, np.zeros(1)), (1j, np.zeros(1, "f4")), id="np.float64 is a float"),
    Row("a < b", (1j, 2j), refused="unsupported operand types for <"),
    Row("a // b", (1j, 2j), refused="unsupported operand types for //"),
)

TIES = [2.675, 0.125, 1250.0, 0.15, 0.25, -0.05, 2.0**-24, 5e22, 25e22, 4503599627370497.5]
SCALED = [(x * 10.0**k, 7 - k) for x, k in pairs(ORDINARY[::6], range(-320, 300, 31))]

test_rounding = table(
    Row("round(a)", 0.5, 1.5, -2.5, 0.49999999999999994, 9e18, INF, NAN, 7, True),
    Row("round(a, b)", *pairs(FLOATS + TIES, [0, 1, 2, -1, -2, 15, 22, 23, -23, 323, -308, 400])),
    Row("round(a, b)", *SCALED, (1.0, LEAST), id="digits of very large and small numbers"),
    Row("round(a, 2), round(a, 0), round(a, -1), round(a, None) if abs(a) < 9 else 0", *TIES),
    Row("round(a, b)", *pairs([*INTS[:-2], 15, 25, -15, 250], [1, 0, -1, -2, -18, -19]), id="ints"),
    Row("round(a, b)", (GREATEST, -1), (GREATEST, -19), raises=OverflowError, id="past 64 bits"),
    Row("round(a)", 1j, refused="round() does not take complex", id="complex"),
)

test_constructors = table(
    Row("int(a)", *ORDINARY, -0.0, -(2.0**63), 2.0**63 - 1024, INF, NAN, True, 3),
    Row("int(a)", 2.0**63, -1e19, raises=OverflowError, id="int of a large float"),
    Row("float(a), bool(a), complex(a)", *INTS, *EDGES, True),
    Row("complex(a, b)", *pairs(EDGES[:4]), (1, 2), (1 + 2j, 3 - 0j), (-0.0, 1j), (1j, -0.0)),
    Row("int(), float(), bool(), complex()"),
    Row("float('inf'), float('-inf'), float('nan'), float('+Infinity'), float(2**70)"),
    Row("bool(a), bool(()), bool(None), bool(range(a[0]))", ((0, 1),)),
    Row("float('one')"),
    Row("float(a)", 1j, refused="cannot convert complex"),
    Row("int(a)", np.zeros(2), refused="expected a number", id="int of an array"),
)

test_operator_module = table(
    Row(
        "operator.add(a, b), operator.sub(a, b), operator.mul(a, b), operator.truediv(a, b), "
        "operator.floordiv(a, b), operator.mod(a, b), operator.pow(a, b), operator.neg(a), "
        "operator.lt(a, b), operator.ge(a, b), operator.eq(a, b), operator.not_(a)",
        (7, 2),
        (0.0, 1.5),
        (False, True),
        (np.int32(7), 2),
    ),
    Row("operator.and_(a, b), operator.or_(a, b), operator.xor(a, b)", (6, 3), *BOOLS),
    Row(
        "operator.lshift(a, b), operator.rshift(a, b), operator.inv(a), operator.invert(b), "
        "operator.pos(a), operator.gt(a, b), operator.le(a, b), operator.ne(a, b)",
        (-7, 2),
    ),
    Row(
        "operator.setitem(a, 0, operator.getitem(a, -1))\n"
        "return operator.contains(a, 2), operator.matmul(a, a)",
        np.arange(4),
    ),
    Row("operator.index(a), operator.truth(a), operator.abs(a)", np.int8(-3), True),
)
