"""Strings, bytes and None as arguments and results."""

import numpy as np
import pytest
from harness import Row, build, refusal, table

TEXTS = ["", "plain", "stra\xdfe \U0001f600", "\ufeff\0\ud800", np.str_("numpy")]

test_values = table(
    Row("a, len(a), a + '!'", *TEXTS, signature="(str)"),
    Row("a, a[1:], len(a)", b"", b"\0\xffab"),
    Row("'few' if a < 3 else f'{a} of them'", 1, 7),
    Row("a if a > 0 else None", 1, -1),
    Row("(a, 'x') if a.size else None", np.ones(2), np.ones(0)),
    Row("None if a is None else a * 2", None, 1.5, signature="optional(f4)(f4 | None)"),
    Row("b if a is None else a", (None, "b"), ("a", "b"), signature="(optional(str), str)"),
    Row(
        """
        if b is None:
            b = np.empty_like(a)
        b[:] = a
        return b
        """,
        (np.ones(3), None),
        (np.ones(3), np.zeros(6)[::2]),
        signature="(f8[:], optional(f8[:]))",
    ),
    Row("Pair(a, 'b')", 1, signature="Tuple((f8, str))(i8)", reference=lambda a: (1.0, "b")),
    Row("a", 1, signature="str(i8)", refused="its signature says `str`"),
    Row("a if a else 'none'", 1, refused="which an export cannot"),
    preamble="from collections import namedtuple\nPair = namedtuple('Pair', 'a b')",
    emit=["extension", "bytecode"],
)

SOURCE = """
def label(text="none", scale=None, raw=None):
    return text if scale is None else None
"""


def test_defaults_and_bad_arguments():
    signature = "(unicode_type, optional(i1), optional(tuple[i8, bytes]))"
    built = build(SOURCE, {"label": signature}, emit=["extension", "bytecode"])
    for module in built.native, built.bytecode:
        assert (module.label(), module.label("x", 1)) == ("none", None)
        with pytest.raises(TypeError, match="argument 'text' must be a str, not .*bytes"):
            module.label(b"x")
        with pytest.raises(TypeError, match=r"'scale' must be an int \(i1\) or None, not float"):
            module.label(scale=1.0)
        with pytest.raises(TypeError, match="item 1 of argument 'raw' must be bytes, not str"):
            module.label(raw=(1, "x"))
    assert built.native._pycc_live_allocations() == 0


def test_an_unknown_type_is_named():
    said = refusal(SOURCE, {"label": "(unicode_typ)"})
    assert "unknown type `unicode_typ`" in said and "`unicode_type`" in said
