"""Format specifications and templates, both constant and known only at run time."""

import itertools
import random

import numpy as np
from harness import Row, table
from strings.texts import BOTH, spelt

REALS = (0.0, -0.0, 2.675, -1234567.891, 1e-7, -1e-7, 999999.5, 100.0, 1e16, 1e300, np.nan, -np.inf)
WHOLE = (0, 65, -255, 1234567, -(2**63))
OTHERS = (True, np.uint64(2**64 - 1), np.int8(-3), np.float32(0.1))


def drawn(values, count, *choices):
    """Pairs of a value and a text that has one of each list of choices."""
    pick = random.Random(0).choice
    return [(pick(values), "".join(map(pick, choices))) for _ in range(count)]


def specifications(values, count, letters):
    return drawn(
        values, count,
        ["", "", "", "<", "^", "=", "é>", "0=", "0^"], ["", "", "", "+", " ", "-"], [""] * 7 + ["z"],
        ["", "", "", "#"], ["", "", "0"], ["", "1", "8", "13"], ["", "", "", ",", "_"],
        ["", "", "", ".0", ".1", ".3", ".17"], ["", "", *letters],
    )  # fmt: skip


def percents(values, count):
    flags = ["", "", "", "-", "+", " ", "#", "0"]
    return drawn(
        values, count, ["%", "a%%%"], flags, flags, ["", "1", "9"], ["", "", ".", ".3"],
        "sradiuoxXeEfFgGcy",
    )  # fmt: skip


MALFORMED = [(1.5, text) for text in (".", "5.f", "ff", ",_", "\0", "9" * 20, ".3000000000f", "٣")]
FIELDS = [
    *spelt("{}0:", 3), "{1}{0!r:>{1}}", "{}{}{}", "{:{}}", "{0}{}", "{}{0}", "{x:^7}", "{y}", "{!s:.1}",
    "{!x}", "{!r", "{:{:{}}}", "{{{}}}", "{0!a}", "{:d}",
]  # fmt: skip

test_formatting = table(
    Row("format(a, b)", *specifications(REALS, 1200, "eEfFgGn%d"), *MALFORMED, (0.1, ".400f"), id="floats"),
    Row("format(a, b)", *specifications(WHOLE, 700, "bcdoxXnfe%s"), *specifications(OTHERS[:1], 30, "dxf"), id="integers"),
    Row("format(a, b)", *specifications(("", "héllo"), 200, "sd"), id="strings"),
    Row("format(a, b)", *specifications((1 + 2j, -1234.5j, 3j, complex(-0.0, np.inf), 1e20 + 0j), 250, "efg%"), id="complex"),
    Row("b % a", *percents(REALS[:8], 250), *percents(WHOLE, 400), *percents(("é", "ab"), 150), id="percent"),
    Row("b % (a, 2.5)", *((3, text) for text in ("%*f", "%.*f", "%d", "%d%d%d", "%d%", "%ld%s", "%(a)s")), (-9, "%*s")),
    Row("a.format('é', 4, x=1.5)", *FIELDS),
    Row("f'{a:#.3g}|{a:z.1f}|{a:.3}|{a:015,.2f}|{a:n}|{a:{b}.{c}f}|{a:{\"<\"}{b}}|'", *itertools.product(REALS, (0, 12), (0, 3))),
    Row("f'{a:#b}|{a:#012_x}|{a:09,}|{a % 99:c}|{a=}'", *WHOLE, OTHERS[1]),
    Row("f'{a:>6}|{a:*^{b}}|{a:.2}|{a!r:<9}|{b:{b}}'", ("abc", 6), ("", 0)),
    Row("'%-5s|%5.2s|%#x|%.3d|%c|%*d|%r' % (a, a, b, b, b, 6, b, a), b'%s=%03d' % (a.encode(), b)", ("abc", 66)),
    Row("'{0[1]} {z.imag:>{0[0]}} {{}} {1!r}'.format((a, b), b, z=1j * a)", (5, "x")),
    Row("d = {'x': a, 'y': 2}\nreturn '%(x)3d%%%(y)s' % d, '{x:>{y}}'.format_map(d), b.format_map(d)", (7, "{y}"), (7, "{z}")),
    Row("format(a), format(a, ''), format(None, ''), f'{2**63:,}'", *OTHERS),
    Row("f'{a:.2d}'", 1, refused="Precision not allowed in integer format specifier"),
    Row("f'{a:5}'", ((1, 2),), refused="unsupported format string"),
    Row("'%d %d' % a", 1, refused="not enough arguments"),
    Row("'%d' % a", "1", refused="a real number is required"),
    Row("'{x}'.format(a)", 1, refused="there is no value for the field `{x}`"),
    **BOTH,
)  # fmt: skip
