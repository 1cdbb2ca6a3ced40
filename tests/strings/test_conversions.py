"""Between strings and other values: `repr`, `int`, `float`, `hash`."""

import numpy as np
from harness import Row, table
from strings.texts import BOTH, WORDS, spelt

INTS = [
    *spelt("0_1", 3), " +12 ", "-0", "- 1", "1 2", "0x1F", "0X_f", "0x__f", "0o17", "0b2", "0b", "z",
    "١٢٣", "\u20037\xa0", "\x1c7", "1\0", "1.5", "9223372036854775807", "-9223372036854775808", "é" * 300,
]  # fmt: skip
FLOATS = [
    *spelt("1._e", 3), " -1.5E+3\n", "1e400", "-1e-400", "0.1", "4.9e-324", "iNf", "-Infinity", "+nan",
    "infinit", "1_0.0_1e1_0", "1e+", "0x10", "١.٥", "1 2", "+-1", "2.2250738585072011e-308", "1" * 400,
]  # fmt: skip
COMPLEXES = [
    *spelt("1+j", 3), "1e-3-2e+2J", " ( -j ) ", "(1", "1 + j", "inf-infj", "nanj", "1_0j", "-0-0j", "()",
]  # fmt: skip
REALS = (0.0, -0.0, 0.1, 1e16, 1e15, 1e-4, 1e-5, 0.1 + 0.2, 5e-324, 1.5e300, -1.0, np.inf, -np.inf)
WHOLE = (0, -1, 255, 2**61 - 1, 2**61, 2**63 - 1, -(2**63))
NUMPY = (np.float32(0.1), np.uint64(2**64 - 1), np.int8(-1), np.complex64(1 + 2j), np.complex64(2j))
QUOTED = (*WORDS, "it's", '"', "'\"", "\\\t\n\r\0\x7f", "\x80\xa0\xad\u2028\ud800\U000e0001")

test_conversions = table(
    Row("str(a), repr(a), str((a,)), f'{a}'", *REALS, np.nan, *WHOLE, *NUMPY, True, 1 - 2j, None),
    Row("repr(a), ascii(a), f'{a!r:>9}{a!a}', str([a, (a, 1)])", *QUOTED, b"it's\xff\n"),
    Row("str(range(a)), repr(range(1, a, 2)), str(slice(a)), repr(np.ones(1).dtype), repr(np.ones(1)[0] > a), str()", 3),
    Row("bin(a), oct(a), hex(a)", *WHOLE, True, np.uint64(2**64 - 1)),
    Row("int(a)", *INTS, b" 12", b"\xff", message=True),
    Row("int(a, base=b)", *((a, b) for a in INTS[:-3] for b in (0, 1, 2, 16, 36)), message=True),
    Row("int(a)", "9223372036854775808", "-9223372036854775809", "9" * 30, raises=OverflowError, id="beyond 64 bits"),
    Row("float(a)", *FLOATS, b"1.5", message=True),
    Row("complex(a)", *COMPLEXES),
    Row("np.int8(a), np.float32(a), float('2.5'), float('-inf'), int('7')", "12", "300"),
    Row("hash(a)", *REALS, *WHOLE, *NUMPY, True, 1.5 - 2j, None, *QUOTED, b"", b"abc", ((),), ((1, (2.5, "é"), None),)),
    Row("hash(2**100), hash('constant'), hash(f'{a}!')", 1),
    Row("hash(a)", np.zeros(1), refused="unhashable type"),
    Row("int(a, 10)", 1, refused="non-string with explicit base"),
    **BOTH,
)  # fmt: skip
