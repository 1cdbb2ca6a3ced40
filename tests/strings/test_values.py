"""Strings and bytes as values: operators, variables, helpers and messages."""

import itertools

from harness import Row, table
from strings.texts import BOTH, WORDS

PREAMBLE = """
import string

NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CODES = ((".-", "a"), ("-...", "b"), ("-.-.", "c"), ("-..", "d"), (".", "e"), ("..-.", "f"))
SHOUT = "straße".upper() + "!" * 2
MAGIC = b"\\x89PNG"

def nested(text, n):
    return text if n == 0 else nested(text + "(", n - 1) + nested(f"{n}{text}", n - 1)

def binary(n):
    return str(n) if n < 2 else binary(n // 2) + str(n % 2)

def require(holds, message):
    if not holds:
        raise ValueError(message)
"""
PAIRS = list(itertools.product(WORDS, repeat=2))
BYTE_PAIRS = [(a.encode(), b.encode()) for a, b in PAIRS[::3]]
PLACES = [(word, k) for word in ("", "a\U0001f600b", "abcdef", b"abc") for k in range(-8, 8)]
COUNTS = range(12)

test_values = table(
    Row("len(a), bool(a), not a, isinstance(a, str), type(a) is bytes", *WORDS, b"", b"ab"),
    Row("a == b, a != b, a < b, a <= b, a > b, a >= b, a in b, a + b", *PAIRS, *BYTE_PAIRS),
    Row("a == 'abc', 'b' in a, a in 'abc', a < 'b', a in ('a', 'b'), a == None, a == 1", *WORDS),
    Row("a * b, b * a, '-' * b", *PLACES),
    Row("len(a * b)", ("ab", 2**62), ("ab", 2**58), ("", 2**62)),
    Row("a[b]", *PLACES, message=True),
    Row("a[b:], a[:b], a[::-1], a[1::2], a[b - 3 : b], a[True:9], a[::b]", *PLACES),
    Row("'abcdefghij'[a], 'abcde'[1:-1], 'abc'[-1], 'abc'[:a]", *COUNTS),
    Row("for i, c in enumerate(reversed(a)): print(i, c, c in 'aeiou', 'a' <= c <= 'z')", *WORDS),
    Row("sum(x != y for x, y in zip(a, b)), min(a, b), max(a + 'c')", *PAIRS),
    Row("x, y = a\nreturn y + x", *WORDS),
    Row("sum(a), 98 in a, b in a", (b"abc", 97), (b"", 0), (b"a", 256)),
    Row("s = ''\nfor i in range(a): s += str(i) if i % 3 else 'x'\nreturn s", 0, 1, 5, 300),
    Row("s = b''\nfor i in range(a): s += bytes((i, 7))\nreturn s", 0, 3, 300),
    Row("s = a + 'x'; t = s + 'y'; u = s + 'z'\nreturn s, t, u, t + t, t[1:] + s", *WORDS),
    Row("s = None\nfor i in range(a): s = f'{s}{i}'\nprint(s)", 0, 1, 7),
    Row("s, t = 'a', 'ab'\nfor _ in range(a): s, t = t, t + s\nreturn s", 0, 1, 9),
    Row("s = 'few' if a < 2 else f'{a} of them' if a < 5 else None\nprint(s, s is None)", *COUNTS),
    Row("a or 'empty', a and a[0]", *WORDS),
    Row("NAMES[a], CODES[a % 6][0], SHOUT, MAGIC, string.digits[a % 10]", *COUNTS),
    Row("string.ascii_letters, string.ascii_lowercase, string.ascii_uppercase, string.hexdigits, string.octdigits, string.printable, string.punctuation, string.whitespace"),
    Row("for k, name in enumerate(NAMES):\n    if name == a: return k\nreturn -1", "six", "x"),
    Row("nested('', a), binary(a * 12)", 0, 3),
    Row("print(a, (a, [a]), sep=a, end=a)", *WORDS),
    Row("raise ValueError(f'bad {a + a} {len(a)}')", *WORDS, message=True),
    Row("assert len(a) < 2, a * 2", *WORDS, message=True),
    Row("require(a != 'b', 'got ' + a)\nrequire(len(a) < 3, f'{len(a)} is long')", *WORDS, message=True),
    Row("ord(a)", *WORDS, b"a", message=True),
    Row("chr(a), ord(chr(a))", -1, 0, 65, 127, 128, 0xD800, 0x10FFFF, 0x110000, 2**31),
    Row("a + 1", "a", refused="unsupported operand types for +: str and int"),
    Row("a < b", ("a", b"a"), refused="unsupported operand types for <: str and bytes"),
    Row("a[0] = 'x'", "a", refused="str does not support item assignment"),
    Row("a is b", ("a", "a"), refused="`==`"),
    Row("'\\ud800'", refused="a lone surrogate"),
    Row("a.uper()", "a", refused="`upper`"),
    preamble=PREAMBLE,
    **BOTH,
)  # fmt: skip
