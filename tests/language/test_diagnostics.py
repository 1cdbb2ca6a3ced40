"""What is said about programs that cannot be compiled."""

import json
import re
import textwrap

import pytest
from harness import build, project, pycc, refusal

PREAMBLE = """\
import math
import os
import numpy as np
TABLE = np.zeros(3)
COUNT = 0
def helper(x, scale=2):
    return x * scale
async def numbers():
    yield 1
"""


def diagnostics(source, exports, **options):
    done = pycc("check", "--message-format", "json", cwd=project(source, exports, **options))
    assert done.returncode == 1, done.stderr
    return [json.loads(line) for line in done.stderr.splitlines()]


# The body of `f(a, n)` as (f8[:, :], i8), where `# !` marks the line at fault, and what is said.
FAULTS = [
    ("x = (1,\n2 +)  # !", ["syntax error"]),
    ("if n:\n    break  # !", ["`break` outside a loop"]),
    ("try:  # !\n    n += 1\nexcept* ValueError:\n    pass", ["`except*` is not supported"]),
    ("xs = [n]\nxs.append(a)  # !", ["two types: `int` and `f8[:, :]`", "xs = [n]"]),
    ("return eval('n')  # !", ["the builtin `eval` is not supported"]),
    ("return lenn(a)  # !", ["`lenn` is not defined", "`len`"]),
    ("x = n if n else None\nreturn x or unknown  # !", ["`unknown` is not defined"]),
    ("return np.cumsumm(a)  # !", ["`numpy.cumsumm`", "`cumsum`"]),
    ("return math.sqrtt(n)  # !", ["`math.sqrtt`", "`sqrt`"]),
    ("return a.summ()  # !", ["`summ`", "`sum`"]),
    ("return np.sum(a, axes=0)  # !", ["`np.sum`", "`axes`", "`axis`"]),
    ("return np.zeros(3, device='cpu')  # !", ["`device`", "`dtype`"]),
    ("return np.zeros(3, 4)  # !", ["expected a dtype, not int"]),
    ("return helper(a, 1, 2)  # !", ["`helper`", "1 positional argument too many"]),
    ("return helper(scale=a)  # !", ["`helper` is missing its argument `x`"]),
    ("return helper(a, x=a)  # !", ["two values for `x`"]),
    ("return a[0, 0, 0]  # !", ["too many indices"]),
    ("return a[n / 2]  # !", ["cannot be indexed by float"]),
    ("return n + 'x'  # !", ["unsupported operand types for +: int and str"]),
    ("return math.sqrt(a)  # !", ["expected a number, not f8[:, :]"]),
    ("for i in range(n / 2):  # !\n    pass", ["`range` takes integers", "`//`"]),
    ("for i in n:  # !\n    pass", ["`int` is not iterable"]),
    ("x, y, z = a.shape  # !", ["2 values cannot be unpacked into 3"]),
    ("global COUNT\nCOUNT = n  # !", ["globals are read at build time"]),
    ("TABLE[0] = n  # !", ["write to a global array"]),
    ("x = a\nif n:\n    x = a[0]  # !\nreturn x", ["`x` is", "f8[:, :]", "on another path"]),
    ("if n:\n    return a\nreturn a.sum()  # !", ["the result is a number here, but an array"]),
    ("if n:\n    return a > 0\nreturn a  # !", ["`b1[:, :] | f8[:, :]`", "return a > 0"]),
    ("return helper  # !", ["returns `function`"]),
    ("return f(a[None], n)  # !", ["at most 32 axes"]),
]


@pytest.mark.parametrize(("body", "phrases"), FAULTS, ids=[body for body, _ in FAULTS])
def test_a_fault_is_shown_once_at_its_line(body, phrases):
    source = f"{PREAMBLE}def f(a, n):\n{textwrap.indent(body, '    ')}\n"
    [error] = diagnostics(source, {"f": "(f8[:, :], i8)"})
    assert error["file"] == "source.py"
    assert source.splitlines()[error["line"] - 1].endswith("# !")
    assert [phrase for phrase in phrases if phrase not in error["rendered"]] == []
    assert "prelude" not in error["rendered"]
    assert len(error["rendered"].splitlines()) < 25


def test_each_function_reports_its_first_syntax_error():
    source = "def f(x):\n    return x +\n\ndef g(x):\n    return x\ndef h(x)\n    x = = 1"
    assert [error["line"] for error in diagnostics(source, {"g": "(f8)"})] == [2, 6]


@pytest.mark.parametrize(
    "change",
    [
        "last = TABLE.pop(os.getpid())",
        "count = fill(TABLE)",
        "fill(TABLE)",
        "TABLE[0] = os.getpid()",
    ],
)
def test_a_change_to_a_global_is_never_skipped(change):
    fill = "def fill(table):\n    table[0] = os.getpid()"
    source = f"import os\n{fill}\nTABLE = [1, 2]\n{change}\ndef f():\n    return sum(TABLE)"
    assert "needed by `f`" in refusal(source, {"f": "()"})


def test_a_conflict_shows_both_places():
    source = """
        def peak(rows):
            best = rows[0]
            for i in range(len(rows)):
                best = rows[i].max()
            return best
    """
    said = refusal(source, {"peak": "(f8[:, :])"})
    assert said.strip() == textwrap.dedent("""\
        error: `best` is a number here, but an array before the loop
         --> source.py:5:9
          |
        3 |     best = rows[0]
          |     -------------- f8[:]
        4 |     for i in range(len(rows)):
        5 |         best = rows[i].max()
          |         ^^^^^^^^^^^^^^^^^^^^ np.float64
          |
          = note: while compiling `peak` as (f8[:, :]), pycc.toml:6
          = help: start from a value of the type that the loop gives it""")


def test_the_call_chain_leads_from_the_fault_to_the_export():
    source = "from lib import middle\ndef top(x):\n    return middle(x)"
    library = "def bottom(x):\n    return x[0]\ndef middle(x):\n    return bottom(x)"
    said = refusal(source, {"top": "(f8)"}, files={"lib.py": library})
    assert "--> lib.py:2:12" in said
    assert re.findall("note: (.*)", said) == [
        "in `bottom`, called from `middle`, lib.py:4",
        "in `middle`, called from `top`, source.py:3",
        "while compiling `top` as (f8), pycc.toml:6",
    ]


@pytest.mark.parametrize(
    ("expression", "line", "phrase"),
    [("os.getpid()", 2, "the module `os`"), ("sum(numbers())", 8, "`async`")],
)
def test_a_global_that_cannot_be_compiled_names_its_user(expression, line, phrase):
    [error] = diagnostics(f"{PREAMBLE}def f():\n    return {expression}", {"f": "()"})
    assert error["line"] == line
    assert phrase in error["message"]
    assert "needed by `f`, source.py:11" in error["rendered"]


def test_independent_errors_come_in_one_run_without_echoes():
    source = """
        def f(a):
            x = missing(a)  # !
            for i in range(x):
                a[i, i] = x  # quiet, since `i` and `x` are unknown
                a.nothing()  # !
            if x > 0:
                return eval(x)  # !
            return x + 1
        def g(a):
            return one(a) + other(a)  # ! !
        def h(a):
            return f(a) + a[0][0]  # !
    """
    exports = {"f": ["(f8[:])", "(f4[:])"], "g": "(f8)", "h": "(f8[:])"}
    lines = textwrap.dedent(source).splitlines()
    marked = [n for n, line in enumerate(lines, 1) for _ in range(line.count("!"))]
    assert sorted(error["line"] for error in diagnostics(source, exports)) == marked


@pytest.mark.parametrize(
    ("exports", "phrases"),
    [
        ({"halve": "f8(f8)"}, ["has no function `halve`", "did you mean `half`?"]),
        ({"half": "f8(f8, f8)"}, ["`half` has 1 parameter, but this signature gives 2"]),
        ({"half": "f8()"}, ["`half` has 1 parameter, but this signature gives 0"]),
        ({"half": "f8(f8[:])"}, ["source.py:3:5", "returns `f8[:]`, but its signature says `f8`"]),
        ({"half": "void(f8)"}, ["returns `float`, but its signature says `none`"]),
        ({"nothing": "f8(f8)"}, ["returns `None`", "has no `return`"]),
        ({"LIMIT": "f8(f8)"}, ["`LIMIT` is `int`, not a function"]),
    ],
)
def test_a_wrong_export(exports, phrases):
    said = refusal("LIMIT = 3\ndef half(x):\n    return x / 2\ndef nothing(x):\n    pass", exports)
    assert [phrase for phrase in [*phrases, "pycc.toml:6"] if phrase not in said] == []


@pytest.mark.parametrize(
    "expression",
    ["(" * 3000 + "x" + ")" * 3000, "x" + " + x" * 20000, "-" * 20000 + "x", "x" + ".real" * 2000],
    ids=["parentheses", "sum", "signs", "attributes"],
)
def test_deep_nesting_does_not_crash(expression):
    folder = project(f"def f(x):\n    return {expression}", {"f": "(f8)"})
    assert pycc("check", cwd=folder).returncode in (0, 1)


def test_a_narrowed_total_is_a_warning():
    source = "def f(a):\n    s = 0\n    for x in a:\n        s += x\n    return s"
    assert "warning: `s` becomes `np.uint8`" in build(source, {"f": "i8(u1[:])"}).stderr
