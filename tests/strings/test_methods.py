"""The methods of `str` and `bytes`."""

import itertools
import sys
import unicodedata

import numpy as np
from harness import REPOSITORY, Row, build, table
from strings.texts import BOTH, spelt, with_bytes

SEARCHES = with_bytes(list(itertools.product(spelt("ab", 3), spelt("ab", 2))))
WINDOWS = [("abcab", part, i, j) for part in ("", "ab") for i in (-9, -2, 0, 1, 5, 6) for j in (-9, -1, 2, 5, 9)]  # fmt: skip
CASES = with_bytes([
    "", "a", "Z", "7", " ", "Hello, wORLD 3rd", "Title Case", "it's", "UP 1", "straße", "ǅǆ ǉ", "İı",
    "ΟΔΥΣΣΕΥΣ", "Σ", "AΣ.", "AΣ'b", "ŉﬃ", "²", "٣", "½", "\x1c", "\xa0", "_x1", "1x", "a\ud7ff",
])  # fmt: skip
SPACES = with_bytes([*spelt(" a\n", 3), " a  b\tc ", "\x1ca\u2003b\x85", "a\r\nb\rc\n\nd\v\u2028"])
WIDTHS = with_bytes([(s, n) for s in ("", "a", "-7", "+é1", "a\tbc\td\n\te") for n in (-1, 0, 3, 4, 9)])  # fmt: skip
UTF_8 = [bytes(it) for it in itertools.product((0x41, 0x80, 0xA0, 0xC2, 0xE0, 0xED, 0xF4), repeat=3)]  # fmt: skip
UTF_8 += ["é€\U0001f600".encode(), b"\xf0\x8f\x80\x80", b"\xf4\x90\x80\x80", b"\xc0\x80", b""]
ENCODABLE = "", "abc", "é", "a€€b\U0001f600", "\x7f\x80\u07ff\u0800\uffff", "a\ud800"

test_methods = table(
    Row("a.find(b), a.rfind(b), a.count(b), a.startswith(b), a.endswith((b, b + b))", *SEARCHES),
    Row("a.find(b, c, d), a.rfind(b, c, d), a.count(b, c, d), a.find(b, c), a.startswith(b, c, d), a.endswith(b, c, d)", *WINDOWS),
    Row("a.index(b), a.rindex(b)", *SEARCHES, (b"abc", 99), message=True),
    Row("a.replace(b, b + a), a.replace(b, a[:0], 1), a.removeprefix(b), a.removesuffix(b), a.strip(b), a.partition(b), a.rpartition(b)", *SEARCHES),
    Row("a.replace(b, '-'), a.replace(b, '', 2), a.lstrip(b), a.rstrip(b)", *SEARCHES[:100]),
    Row("a.strip(), a.lstrip(), a.rstrip()", *SPACES),
    Row("a.lower(), a.upper(), a.title(), a.capitalize(), a.swapcase()", *CASES),
    Row("a.isalpha(), a.isalnum(), a.isdigit(), a.isspace(), a.isascii(), a.islower(), a.isupper(), a.istitle()", *CASES),
    Row("a.casefold(), a.isdecimal(), a.isnumeric(), a.isprintable(), a.isidentifier(), str.upper(a)", *CASES[:25]),
    Row("''.join(c.upper() if c.islower() else c.lower() for c in a if not c.isdigit())", *CASES[:25]),
    Row("'ab'.center(b, a), 'ab'.ljust(b, a)", ("*", 5), ("", 5)),
    Row("a.ljust(b), a.rjust(b), a.center(b), a.zfill(b), a.expandtabs(b), a.expandtabs()", *WIDTHS),
    Row("a.join((b, a, b)), ', '.join(b), '-'.join(str(i) for i in range(40)), a.join(())", ("", "xy"), ("--", "")),
    Row("print(a.split(), a.rsplit(None, 1), a.split(maxsplit=1), a.splitlines(), a.splitlines(True))", *SPACES),
    Row("print(a.split(b), a.split(b, 1), a.rsplit(sep=b), a.rsplit(b, 1), b.join(a.split(b)))", *SEARCHES),
    Row("x, y = a.split(',')\nreturn int(x) + sum(map(int, y.split())), ''.join(sorted(a))", "1,2 3", "1", "a,"),
    Row("a.translate(str.maketrans('ab', b, 'c')), a.translate(str.maketrans({'a': 'é!', 'd': None})), a.translate(b * 50)", ("abcd€", "xy"), ("", "x")),
    Row("a.encode()", *ENCODABLE, message=True),
    Row("bytes(a, 'Latin_1'), a.encode(encoding='ascii')", *ENCODABLE, message=True),
    Row("a.encode('ascii', 'ignore'), a.encode('utf8', errors='replace')", *ENCODABLE),
    Row("a.decode()", *UTF_8, message=True),
    Row("a.decode(errors='replace'), str(a, 'utf-8', 'ignore'), a.decode('latin1'), a.decode('ascii')", *UTF_8[:60]),
    Row("a.decode(errors='replace'), a.decode('ascii', 'ignore')", *UTF_8),
    Row("a.hex(), a.hex(':'), a.hex(' ', b), a.translate(bytes.maketrans(b'ab', b'xy'), b'c')", *((b"abc\xff\0", n) for n in (-2, 0, 2))),
    Row("bytes.fromhex(a)", "", "0aFf", " 0a  ff ", "0 a", "abc", "zz", message=True),
    Row("bytes(a), bytes(range(a)), bytes()", -1, 0, 40, 257),
    Row("bytes(a), bytes(a.T)", np.arange(6, dtype="i4").reshape(2, 3)),
    Row("a.to_bytes(b, 'little', signed=c), a.to_bytes(b, signed=c)", *itertools.product((0, 127, 128, -128, -129, 2**63 - 1, -(2**63)), (0, 1, 8, 9), (False, True))),
    Row("int.from_bytes(a, 'little'), int.from_bytes(a, signed=True)", b"", b"\x80", b"\x01\xff", b"\0" * 9),
    Row("a.encode('utf-16')", "a", refused="the encoding 'utf-16' is not supported"),
    Row("a.find(1)", "a", refused="expected str, not int"),
    Row("''.join((a, 1))", "a", refused="join() takes items of str, not int"),
    **BOTH,
)  # fmt: skip

EVERY_CHARACTER = """
def classes(c):
    tests = (
        c.isalpha(), c.isalnum(), c.isdecimal(), c.isdigit(), c.isnumeric(), c.isspace(),
        c.islower(), c.isupper(), c.istitle(), c.isprintable(), c.isidentifier(),
    )
    return sum(holds << bit for bit, holds in enumerate(tests))

def all_classes(text):
    return "".join(chr(classes(c)) for c in text)

def all_cases(text):
    return text.lower(), text.upper(), text.title(), text.casefold(), text.swapcase(), repr(text)
"""


def test_every_character():
    """A newer interpreter knows more characters, so then only those of Unicode 3.2 are tried."""
    tables = (REPOSITORY / "runtime/core/src/unicode/tables.rs").read_text()
    characters = list(map(chr, range(sys.maxunicode + 1)))
    if f"Unicode {unicodedata.unidata_version}" not in tables:
        characters = [c for c in characters if unicodedata.ucd_3_2_0.category(c) in ("Lu", "Ll")]
    unusual = [c for c in characters if unicodedata.category(c) not in ("Cn", "Co")]
    module = build(EVERY_CHARACTER, {"all_classes": "(str)", "all_cases": "(str)"})
    module.check("all_classes", "".join(unusual + characters[::97]))
    module.check("all_cases", "".join(f"{c}AΣ{c} " for c in unusual))
