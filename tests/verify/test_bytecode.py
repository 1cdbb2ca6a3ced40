"""Modules built with `emit = ["bytecode"]`, beside their source and their extension."""

import array
import importlib.util
import inspect
import pickle
import subprocess
import sys
import textwrap
import traceback

import numpy as np
import pytest
from conformance.comparison import outcome
from harness import Module, difference, project, pycc
from harness.projects import interpret
from interpreters import interpreter_path

SOURCE = '''
"""Things to call."""

import cmath
import math

import numpy as np

TABLE = np.sqrt(np.arange(4.0))


def at(a, i):
    return a[i]


def picked(a, /, i=0, *, scale=1.5):
    """One element, scaled."""
    twice = a * 2
    return at(twice, i) * scale


def scaled(a, by, rounded=False):
    a *= by
    return a


def parts(pair):
    a, n = pair
    fresh = np.zeros(n, "i2")
    return a[1:], fresh, fresh, fresh[::2], TABLE, np.broadcast_to(a[0], 3)


def numbers(x, z, n):
    print(f"{x} {z} {n:+08d} {x:.3e} {x:*^9.1%}", n > 2)
    return np.exp(x), math.gamma(x), cmath.sqrt(z), x // 0.3, n / 7, n * n, n.bit_length()


def depth(a, n):
    return a.sum() if n == 0 else depth(a + 1, n - 1) + a[0]


def product(a):
    return a @ a.T, (a * a).sum()
'''
EXPORTS = {
    "picked": "f8(f8[:], i8, f8)",
    "scaled": ["(f4[::1], f4)", "(i4[:, :], i2)"],
    "parts": "(Tuple((u1[:], i8)))",
    "numbers": "(f4, c16, i8)",
    "depth": "f8(f8[:], i8)",
    "product": "(f8[:, :])",
}
VECTOR = np.arange(4.0)
MATRIX = np.arange(6, dtype="i4").reshape(2, 3)


def load(path, name):
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def bytecode_of(folder, env=None):
    done = pycc("build", "--python", sys.executable, cwd=folder, env=env)
    assert done.returncode == 0, done.stderr
    return load(folder / f"build/{folder.name}.pyc", f"{folder.name}_bytecode")


@pytest.fixture(scope="module")
def folder():
    return project(SOURCE, EXPORTS, emit=["extension", "bytecode"])


@pytest.fixture(scope="module")
def bytecode(folder):
    return bytecode_of(folder)


@pytest.fixture(scope="module")
def native(folder, bytecode):
    return Module(folder).native


CALLS = [
    ("picked", VECTOR, 2),
    ("picked", VECTOR[::-2], np.int8(-1)),
    ("picked", array.array("d", [1, 2]), True),
    ("picked", VECTOR, 4),
    ("picked", VECTOR, 2**63),
    ("picked", VECTOR, 1.0),
    ("picked", VECTOR, 1, 2.0),
    ("picked",),
    ("picked", [1.0]),
    ("picked", VECTOR.astype(">f8")),
    ("picked", np.ma.array(VECTOR)),
    ("picked", np.zeros(17, "u1")[1:].view("f8")),
    ("scaled", VECTOR.astype("f4"), 0.1),
    ("scaled", VECTOR.astype("f4"), 2, False),
    ("scaled", VECTOR.astype("f4"), 2, True),
    ("scaled", VECTOR.astype("f4")[::2], 2),
    ("scaled", np.frombuffer(bytes(8), "f4"), 2),
    ("scaled", MATRIX.T, 30000),
    ("scaled", MATRIX, 40000),
    ("scaled", np.lib.stride_tricks.as_strided(MATRIX, (2, 2), (4, 4)), 2),
    ("scaled", VECTOR, 2),
    ("parts", (np.arange(5, dtype="u1")[::2], 3)),
    ("parts", (b"abc", 0)),
    ("parts", (b"abc", -1)),
    ("parts", (b"abc", 2**55)),
    ("parts", (b"abc", None)),
    ("parts", (b"abc",)),
    ("numbers", 2.7, -4 + 1j, -1234),
    ("numbers", 0.0, 2, 3),
    ("numbers", 1.0, 2, 2**32),
    ("numbers", 10**400, 2, 3),
    ("depth", VECTOR, 50),
    ("product", np.arange(600.0).reshape(20, 30)),
    ("product", np.arange(600.0).reshape(20, 30).T[::2]),
]


@pytest.mark.parametrize("call", CALLS, ids=[f"{call[0]}{n}" for n, call in enumerate(CALLS)])
def test_a_call_is_that_of_the_extension(native, bytecode, call):
    symbol, *arguments = call
    functions = getattr(native, symbol), getattr(bytecode, symbol)
    assert difference(*functions, tuple(arguments), int, message=True) == ""


def test_functions_look_like_those_of_the_extension(native, bytecode):
    assert [name for name in vars(bytecode) if not name.startswith("__")] == list(EXPORTS)
    assert (bytecode.__all__, bytecode.__doc__) == (native.__all__, native.__doc__)
    for symbol in EXPORTS:
        ours, theirs = getattr(bytecode, symbol), getattr(native, symbol)
        assert inspect.isfunction(ours)
        assert (ours.__name__, ours.__doc__) == (theirs.__name__, theirs.__doc__)
        assert inspect.signature(ours) == inspect.signature(theirs)
        assert pickle.loads(pickle.dumps(ours)) is ours
    assert bytecode.picked(VECTOR, scale=2, i=3) == native.picked(VECTOR, scale=2, i=3)


def test_results_are_the_objects_that_the_extension_gives(bytecode):
    a = np.arange(3, dtype="u1")
    view, fresh, again, half, table, repeated = bytecode.parts((a, 4))
    assert view.base is a
    assert fresh is again is half.base
    assert fresh.flags.owndata
    assert not table.flags.writeable
    assert not repeated.flags.writeable
    assert bytecode.scaled(MATRIX, 1) is MATRIX


def places(function, *arguments):
    frames = traceback.extract_tb(outcome(function, arguments).__traceback__)[1:]
    return [(frame.filename, frame.name, frame.lineno) for frame in frames]


def test_a_traceback_is_that_of_the_source(folder, bytecode):
    source = interpret(folder)
    assert places(bytecode.picked, VECTOR, 9) == places(source.picked, VECTOR, 9)
    assert places(bytecode.depth, VECTOR[:0], 2) == places(source.depth, VECTOR[:0], 2)
    assert places(bytecode.picked, "a") == []


def test_endless_recursion_releases_its_arrays(bytecode):
    with pytest.raises(RecursionError):
        bytecode.depth(VECTOR, -1)


SCRIPT = """
import pdb, sys, traceback
import numpy as np

sys.path.insert(0, "build")
import fast, source

a = np.linspace(1, 2, 200)
assert fast.picked(a[::2], 3, scale=2) == source.picked(a[::2], 3, scale=2)
assert fast.product(a.reshape(5, 40))[1] == source.product(a.reshape(5, 40))[1]
try:
    fast.picked(a, 200)
except IndexError:
    traceback.print_exc(file=sys.stdout)
pdb.run("fast.picked(a)")
"""


@pytest.mark.parametrize("versions", [("3.11", "1.26"), ("3.12", "2.0"), ("3.13", "2")])
def test_each_cpython_runs_it_and_shows_the_source(versions):
    python, exports = interpreter_path(*versions), ["picked", "product"]
    folder = project(SOURCE, {it: EXPORTS[it] for it in exports}, name="fast", emit="bytecode")
    done = pycc("build", "--python", python, cwd=folder)
    assert done.returncode == 0, done.stderr
    line = SOURCE.splitlines().index("    return at(twice, i) * scale") + 1
    commands = f"break {folder}/source.py:{line}\ncontinue\nclear 1\ncontinue\n"
    printed = subprocess.check_output([python, "-c", SCRIPT], cwd=folder, input=commands, text=True)
    assert "in picked\n    return at(twice, i) * scale\n           " in printed
    assert "in at\n    return a[i]\n" in printed
    assert f"source.py({line})picked()\n-> return at(twice, i) * scale" in printed


def nested_loops(depth):
    """Once inlined, far deeper than CPython allows, with jumps from the inside to every level."""
    template = """
        def level{0}(a, total):
            for i in range(2 if total % 7 == 0 else 1):
                for _ in range(2):
                    total = level{1}(a, total + i)
                    if total % 11 == 0:
                        return total + 1
                    if total % 5:
                        break
                if total % 3 == 0:
                    continue
                a[total % 4] += 1
            return total
    """
    levels = [textwrap.dedent(template).format(n, n + 1) for n in range(depth)]
    return "".join(levels) + f"def level{depth}(a, total):\n    return total + int(a[total % 5])\n"


def many_branches(count):
    branches = (f"    elif n == {k}:\n        a[{k % 4}] += n\n" for k in range(1, count))
    return f"def branches(a, n):\n    if n == 0:\n        return a[9]\n{''.join(branches)}    return a[0]"


def test_nesting_beyond_the_limits_of_cpython():
    exports = dict.fromkeys(["level0", "branches"], "(f8[::1], i8)")
    folder = project(nested_loops(14) + many_branches(130), exports, emit="bytecode")
    bytecode, source = bytecode_of(folder), interpret(folder)
    text = pycc("check", "--print-ir=python", cwd=folder).stdout
    assert all("nonlocal" in unit for unit in text.split("\ndef unit1("))
    for symbol in exports:
        for arguments in ((np.ones(size), n) for size in (4, 5) for n in range(0, 140, 3)):
            functions = getattr(source, symbol), getattr(bytecode, symbol)
            assert difference(*functions, arguments, int) == ""


FAULTY = """
def f(a, i):
    b = a + 1
    c = b if i else b[::-1]
    return c[i] + c[0], b
"""


@pytest.mark.parametrize(
    ("planted", "index", "complaint"),
    [
        ("clamp-indices", 4, r"used the index \(4,\) in an array of shape \(4,\)"),
        ("never-release", 1, "leaked 1 of its arrays"),
        ("never-retain", 1, "used an array after releasing it"),
    ],
)
def test_a_wrong_optimisation_is_an_error(planted, index, complaint):
    folder = project(FAULTY, {"f": "(f8[::1], i8)"}, emit="bytecode")
    with pytest.raises(SystemError, match=complaint):
        bytecode_of(folder, {"PYCC_PLANT": planted}).f(VECTOR, index)


def test_it_lands_at_its_import_name_and_replaces_only_itself():
    folder = project(FAULTY, {"f": "(f8[::1], i8)"}, name="geo._fast", emit="bytecode")
    for _ in range(2):
        assert pycc("build", cwd=folder).returncode == 0
    (folder / "build/geo/_fast.pyc").write_bytes(importlib.util.MAGIC_NUMBER + bytes(99))
    assert "is in the way" in pycc("build", cwd=folder).stderr


@pytest.mark.parametrize(("python", "complaint"), [("./none", "cannot run"), ("false", "failed")])
def test_a_python_that_does_not_work(python, complaint):
    folder = project(FAULTY, {"f": "(f8[::1], i8)"}, emit="bytecode")
    done = pycc("build", "--python", python, cwd=folder)
    assert done.returncode == 1
    assert complaint in done.stderr
    assert "--python PATH" in done.stderr
