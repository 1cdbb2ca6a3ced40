"""Whole programs that work on text, and what strings add to a module."""

import ctypes
import os
import subprocess
import sys

from harness import Row, build, project, pycc, table

PREAMBLE = """
UNITS = {"k": 1e3, "m": 1e-3}
GREETING = ", ".join(word.title() for word in "hello wide world".split())

def tokens(text):
    word = ""
    for c in text + " ":
        if c.isalnum() or c == ".":
            word += c
            continue
        if word:
            yield word
        word = ""
        if not c.isspace():
            yield c

def value(token):
    try:
        return float(token)
    except ValueError:
        return float(token[:-1]) * UNITS[token[-1]]

def permutations(text):
    if len(text) <= 1:
        return [text]
    return [c + rest for i, c in enumerate(text) for rest in permutations(text[:i] + text[i + 1 :])]

def roman(n):
    text = ""
    for size, letters in ((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")):
        count, n = divmod(n, size)
        text += letters * count
    return text

def frequent(text):
    counts = {}
    for word in text.lower().split():
        word = word.strip(".,")
        counts[word] = counts.get(word, 0) + 1
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return "\\n".join(f"{word:<8}{n:>3}" for word, n in ranked)

def states(text):
    state = "start"
    for c in text:
        if state == "start":
            state = "sign" if c in "+-" else "whole" if c.isdigit() else "bad"
        elif c == ".":
            state = "fraction" if state in ("sign", "whole") else "bad"
        elif c == "e":
            state = "exponent"
    return state
"""

test_programs = table(
    Row("[value(t) for t in tokens(a) if t not in '+()']", "1.5k + (2m+ 3)", "", "2x", "k"),
    Row("' '.join(permutations(a)), GREETING", "", "abc"),
    Row("roman(a)", 0, 14, 89),
    Row("frequent(a)", "The cat, the Dog. THE end, dog", ""),
    Row("states(a)", "", "-1.5", "1e", "1..", "x"),
    Row("' '.join(sorted(a.split(), key=str.lower)), max(a.split(), key=len, default='')", "b A ccc", ""),
    preamble=PREAMBLE,
)  # fmt: skip


def test_a_module_links_only_what_it_uses():
    def size(expression):
        return build(f"def f(s, x): print({expression})", {"f": "(str, f8)"}).path.stat().st_size

    assert size("x") + 8000 < size("s.upper(), s.isalpha()")
    assert size("x") + 8000 < size("float(s)")


def test_hash_in_c_is_that_of_an_unseeded_interpreter():
    expression = "hash(('', 'a' * n, chr(200 * n), chr(30000 * n), bytes(n), 0.5))"
    folder = project(f"def f(n): return {expression}", {"f": "i8(i8)"}, name="m", emit=["shared"])
    assert pycc("build", cwd=folder).returncode == 0
    library, result = ctypes.CDLL(folder / "build/libm.so"), ctypes.c_int64()
    script = f"for n in (1, 2, 9): print({expression})"
    unseeded = os.environ | {"PYTHONHASHSEED": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=unseeded)
    for n, expected in zip((1, 2, 9), printed.split(), strict=True):
        assert library.m_f(ctypes.c_int64(n), ctypes.byref(result)) == 0
        assert result.value == int(expected)
