"""The code of inner loops, and what is refused."""

import json
import platform
import re

from harness import project, pycc
from ufuncs.comparing import gufunc, ufunc

CPU = {"x86_64": "x86-64-v3", "aarch64": "generic"}[platform.machine()]

# With an instruction that must work on vectors. `long` is too long to be inlined for its size.
KERNELS = {
    "plain": ("a * b + 1", "f8(f8, f8)", "fmul"),
    "branching": ("a - b if a > b else 0", "f4(f4, f4)", "fsub"),
    "dividing": ("a / b", "f8(f8, f8)", "fdiv"),
    "rooted": ("math.sqrt(a - b)", "f8(f8, f8)", "llvm.sqrt"),
    "checked": ("a + b", "i8(i8, i8)", "add"),
    "pair": ("a * b, a < b", "(f4, f4)", "fmul"),
    "long": ("np.exp(a) * np.log(b) + np.tanh(a) * np.exp(b) + np.log(a)", "f8(f8, f8)", "fmul"),
}


def test_rows_and_scalars_are_vectorised():
    """One loop serves both: it reads a broadcast scalar from a row of copies."""
    source = "import math\nimport numpy as np\n"
    source += "".join(f"def {name}(a, b): return {it[0]}\n" for name, it in KERNELS.items())
    folder = project(source, {name: ufunc(it[1]) for name, it in KERNELS.items()}, cpu=CPU)
    units = pycc("check", "--print-ir=llvm", cwd=folder).stdout.split("== ")[1:]
    for (name, (*_, operation)), unit in zip(KERNELS.items(), units, strict=True):
        assert re.search(r"= load <\d+ x ", unit), name
        assert re.search(rf"{operation}\b.*<\d+ x ", unit), name


SOURCE = """
import numpy as np

def one(x):
    return x

def two(a, b):
    return a + b

def many(x):
    return np.zeros(3)

def keyed(a, *, b):
    return a

def either(x):
    return (x, x) if isinstance(x, int) else x

def copy(x, out):
    out[:] = x

def spoil(x, out):
    x[0] = out[0] = 1
"""
ROWS = "void(f8[:], f8[:])"
FAULTS = [
    ("one", ufunc("f8(f8[:])"), "a ufunc takes numbers, not `f8[:]`"),
    ("one", ufunc("void(f8)"), "a ufunc returns numbers"),
    ("one", ufunc("f8()"), "at least one number"),
    ("one", ufunc("f8(f8)", "f8(f8, f8)"), "the same number of parameters"),
    ("one", ufunc("f8(f8)", layout="()->()"), "only a gufunc has `layout`"),
    ("two", ufunc("f8(f8, f8)", identity="zero"), "expected a number"),
    ("two", {"signature": "f8(f8, f8)", "identity": 0}, "only a ufunc has `identity`"),
    ("copy", {"kind": "gufunc", "signature": ROWS}, "has no `layout`"),
    ("copy", gufunc("(n),(n)", ROWS), "no `->`"),
    ("copy", gufunc("(n)->n", ROWS), "expected an output in parentheses"),
    ("copy", gufunc("(n)->(n+1)", ROWS), "neither a name nor a positive length"),
    ("copy", gufunc("(n?)->(n)", ROWS), "`n?` is also written `n`"),
    ("copy", gufunc("(n),(n)->(n)", ROWS), "has 3 operands"),
    ("copy", gufunc("(m,n)->(n)", ROWS), "write `f8[:, :]`"),
    ("copy", gufunc("(n)->()", "void(f8[:], f8)"), "assign to its element 0"),
    ("copy", gufunc("(n)->(n)", "f8(f8[:], f8[:])"), "a gufunc returns nothing"),
]
SOURCE_FAULTS = [
    ("many", ufunc("(f8)"), "a ufunc returns a number or a tuple of numbers"),
    ("one", ufunc("UniTuple(f8, 2)(f8)"), "its signature says"),
    ("one", ufunc("f8(f8, f8)"), "parameter"),
    ("one", ufunc("f8(f8)", identity=0), "two inputs and one output has an identity"),
    ("two", ufunc("u1(u1, u1)", identity=256), "not a value of `u1`"),
    ("keyed", ufunc("f8(f8, f8)"), "keyword-only `b`"),
    ("either", ufunc("(f8)", "(i8)"), "the same number of results"),
    ("two", gufunc("(n)->(n)", ROWS), "a gufunc returns nothing"),
    ("spoil", gufunc("(n)->(n)", ROWS), "may write to `x`, which is an input"),
]


def test_faults_are_named():
    for faults in FAULTS, SOURCE_FAULTS:
        exports = {f"f{k}": keys | {"function": name} for k, (name, keys, _) in enumerate(faults)}
        done = pycc("check", "--message-format", "json", cwd=project(SOURCE, exports))
        assert done.returncode == 1, done.stderr
        errors = [json.loads(line)["rendered"] for line in done.stderr.splitlines()]
        for (*_, message), error in zip(faults, errors, strict=True):
            assert message in error
