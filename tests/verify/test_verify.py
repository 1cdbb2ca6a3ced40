"""`pycc verify`: what it finds, what it lets pass, and what it says."""

import json
import os
import pty
import re
import subprocess
import sys

import numpy as np
import pytest
from harness import PYCC, REPOSITORY, Module, difference, project, pycc
from interpreters import interpreter_path


def verify(folder, *arguments, count=12, planted="", python=sys.executable):
    flags = ["--python", python, "--count", count]
    return pycc("verify", *flags, *arguments, cwd=folder, env={"PYCC_PLANT": planted})


def verified(done):
    """For each export that is reported as verified, the number of inputs that were compared."""
    assert done.returncode == 0, done.stderr
    found = re.findall(r"Verified [\w.]+\.(\w+)\(.* on (\d+) input", done.stderr)
    return {symbol: int(count) for symbol, count in found}


def call_in(done):
    assert done.returncode == 1, done.stderr
    return re.search(r"the call: (.*)", done.stderr)[1]


def arguments_of(call):
    found = []
    exec(call, {"np": np, "f": lambda *a, **k: found.extend([*a, *k.values()])})  # noqa: S102
    return tuple(found)


@pytest.mark.parametrize(
    ("example", "symbols"), [("tour", {"plan"}), ("dtmf", {"synthesize", "detect"})]
)
def test_the_examples_have_no_difference(example, symbols):
    folder = REPOSITORY / "examples" / example
    before = set(folder.rglob("*"))
    assert verified(verify(folder, count=50)).keys() == symbols
    assert set(folder.rglob("*")) == before


ARRAYS = """
import numpy as np

def f(a, b):
    c = np.exp(a) - b
    a[1:] += a[:-1]
    return c if len(a) > 2 else c[::-1], (c * c).sum()
"""


def test_a_wrong_rewrite_is_named_with_a_small_call_that_shows_it():
    folder = project(ARRAYS, {"f": "(f8[:], f8[:])"})
    done = verify(folder, planted="add-for-subtract")
    assert "the first pass that disagrees is `add-for-subtract`" in done.stderr
    arguments = arguments_of(call_in(done))
    assert [array.size for array in arguments] == [1, 1]
    assert set(np.concatenate(arguments)) <= {0, 1}

    assert pycc("build", cwd=folder, env={"PYCC_PLANT": "add-for-subtract"}).returncode == 0
    module = Module(folder)
    assert difference(module.python.f, module.native.f, arguments, int, ulps=4)


def test_a_leak_is_a_difference_that_no_earlier_stage_has():
    done = verify(project(ARRAYS, {"f": "(f8[::1], f8[::1])"}), planted="never-release")
    assert "is `never-release`: after it, the IR raises Fault: compiled code leaked" in done.stderr


def test_a_missing_check_is_a_difference():
    folder = project("def f(a, *, i):\n    return a[1:-1][i]\n", {"f": "(i2[::1], i8)"})
    done = verify(folder, planted="clamp-indices")
    assert call_in(done) == "f(np.zeros((0,), np.int16), i=0)"
    assert "the source raises IndexError" in done.stderr
    assert "`clamp-indices`" in done.stderr


# The compiler reads a module's functions when it builds, and cannot see this change.
DISGUISE = "\nglobals().update(f=other)\n"


@pytest.mark.parametrize(
    ("condition", "signature"),
    [
        ("a.size == 0", "(f8[:], f8[:])"),
        ("a.size > 20", "(u1[:], u1[:])"),
        ("a.shape != b.shape", "(i4[:], i4[:])"),
        ("a[1:].ctypes.data < a.ctypes.data", "(f4[:], f4[:])"),
        ("np.isfortran(a)", "(c16[:, :], f8)"),
        ("np.shares_memory(a, b)", "(f8[:, ::1], f8[::1])"),
        ("np.isnan(a).any()", "(f8[:], b1)"),
        ("a[1] < 0", "(Tuple((b1, i2)), none)"),
        ("abs(b) > 2**62", "(b1, i8)"),
    ],
)
def test_awkward_inputs_are_tried_and_can_be_pasted(condition, signature):
    source = f"import numpy as np\ndef f(a, b): return 0\ndef other(a, b): return int({condition})"
    done = verify(project(source + DISGUISE, {"f": signature}), count=40)
    a, b = arguments_of(call_in(done))
    assert eval(condition, {"np": np, "a": a, "b": b})
    assert "disagrees before any pass" in done.stderr


@pytest.mark.parametrize(
    ("compiled", "interpreted", "fact"),
    [
        ("return a * 3", "return np.nextafter(a * 3, 0)", "element [0] of the result"),
        ("return np.exp(a)", "return np.exp(a) * (1 + 1e-14)", "element [0] of the result"),
        ("return a @ a", "return a @ a * (1 + 1e-12)", "the result"),
        ("return a * 0", "return a * -0.0", "element [0] of the result"),
        ("a += 1", "a += 2", "element [0] of `a` after the call"),
        ("return a", "return a.copy()", "whether the result is a view of `a`"),
        ("print(a[0])", "print(a[0], end='')", "the printed text"),
        ("raise KeyError", "raise LookupError", "the result"),
        ("raise OverflowError", "return", "the result"),
        ("while a[0] > -1e9: pass", "a[0]", "the result"),
    ],
)
def test_a_difference_beyond_the_deviations_is_found(compiled, interpreted, fact):
    source = f"import numpy as np\ndef f(a):\n {compiled}\ndef other(a):\n {interpreted}"
    folder = project(source + DISGUISE, {"f": "(f8[::1])"})
    done = verify(folder, "--timeout", 0.05 if "while" in compiled else 2)
    assert f"differs from its source in {fact}\n" in done.stderr


DEVIATIONS = """
import math
import numpy as np

np.seterr(all='raise')
TABLE = np.exp(np.linspace(0, 1, 50))

def cancels(a):
    return np.exp(a) - 1 - np.expm1(a), TABLE[1:] - TABLE[:-1], sum(map(math.sin, a))

def amplifies(x):
    for _ in range(20):
        x = 4 * np.exp(np.sin(3 * x))
    return (x * 1e15).astype(np.int64)

def multiplies(a):
    a @= a.T @ a
    a[0] **= 1.5
    return (a + 1).sum()

def leaves_gaps(a):
    out = np.empty(len(a) + 2)
    out[1:-1] = a
    return out

def grows(n, k):
    return 1000**n, n ** (k - 3)

def joins(a):
    total = 0
    for x in a:
        total += x
    print(total)
    return -total

def ties(a):
    return np.argsort(np.floor(a)), np.partition(a, 1), a.astype(np.uint32), (a * 0).max()

def splits(a):
    return np.partition(np.resize(np.floor(a), 300), 40)[:41].max(), np.argpartition(a, 1)

def factorises(a):
    square = a @ a.T + np.eye(len(a))
    return np.linalg.solve(square, a), np.linalg.eigh(square)[1], np.linalg.svd(a, False)[2]

def transforms(a):
    return np.fft.rfft(a), np.abs(np.roots(a[:5])).sum()

def searches(a):
    return a.searchsorted(a[::-1], 'right'), np.interp(0.5, a, a * a)

def copies(a, b):
    a[:] = b

def narrows(x):
    return x * 30

def regroups(a):
    total = 0.0
    for x in a:
        total += x * x
    return total

def trusts(a, i):
    return a[i * 2]
"""


def test_the_documented_deviations_are_not_differences():
    exports = dict.fromkeys(["cancels", "leaves_gaps", "joins", "ties", "searches"], "(f8[::1])")
    exports |= {"amplifies": "(f8[::1])", "multiplies": "(f4[:, :])", "grows": "(i8, i8)"}
    exports |= {"copies": "(f8[:], f8[:])", "narrows": "i1(f8)"}
    exports |= {"splits": "(f8[::1])", "factorises": "(f8[:, ::1])", "transforms": "(f8[::1])"}
    exports["regroups"] = {"signature": "(f8[::1])", "fast-math": True}
    exports["trusts"] = {"signature": "(f8[::1], i8)", "bounds-check": False}
    done = verify(project(DEVIATIONS, exports), count=25, python=interpreter_path("3.13", "2"))
    assert verified(done).keys() == exports.keys()
    for reason in ("more than 64 bits", "too sensitive to rounding", "is not checked"):
        assert reason in done.stderr


HOPELESS = """
import numpy as np

def endless(n):
    while n == n:
        pass

def greedy(n):
    return np.ones(2**28).sum()

def picky(n):
    if n != 123456:
        raise ValueError("wrong number")

def fine(n):
    return n
"""


def test_an_export_without_a_useful_call_is_not_verified():
    folder = project(HOPELESS, dict.fromkeys(["endless", "greedy", "picky", "fine"], "(i8)"))
    done = verify(folder, "--timeout", 0.1, "--memory", 200, count=5)
    assert verified(done) == {"fine": 5}
    assert done.stderr.count("is not verified") == 3
    assert "skipped: the call runs out of time" in done.stderr
    assert "5 inputs skipped: the call runs out of memory" in done.stderr
    assert "ValueError: wrong number" in done.stderr


SUPPLIERS = """
def one(random):
    return (123456,)

def several(random):
    yield from [(1,), (2.5,), (3,)]

def wrong(random):
    return ("text",)

def broken(random):
    return 1 / 0
"""


def test_inputs_from_the_users_functions():
    def export(function, inputs, signature="(i8)"):
        return {"function": function, "signature": signature, "inputs": f"checks.make:{inputs}"}

    exports = {"picky": export("picky", "one"), "fine": export("fine", "several", ["(i8)", "(f4)"])}
    exports |= {name: export("fine", name) for name in ("wrong", "broken", "absent")}
    folder = project(HOPELESS, exports, files={"checks/make.py": SUPPLIERS}, name="m")
    good = verify(folder, "picky", "m.fine").stderr.splitlines()
    assert good == [
        "Verified m.picky(i8) on 12 inputs",
        "Verified m.fine(i8) on 2 inputs",
        "Verified m.fine(f4) on 1 input",
    ]
    bad = verify(folder, "wrong", "broken", "absent")
    assert bad.returncode == 1
    assert "argument 'n' must be an int (i8), not str" in bad.stderr
    assert "return 1 / 0" in bad.stderr
    assert "`absent` cannot be imported" in bad.stderr


def test_a_package_that_imports_its_own_extension_and_has_an_old_build():
    files = {
        "geo/__init__.py": "from ._fast import f\nprint('imported')\n",
        "geo/kernels.py": "from .scale import K\ndef f(x):\n    return K * x\n",
        "geo/scale.py": "K = 2\n",
        "geo/scale.abi3.so": "",
        "geo/_fast.abi3.so": "",
        "pycc.toml": "",
    }
    folder = project("", {}, files=files)
    manifest = '[[module]]\nname = "geo._fast"\nsource = "geo/kernels.py"\nexports.f = "(f8)"\n'
    (folder / "pycc.toml").write_text(manifest)
    done = verify(folder, count=3)
    assert (verified(done), done.stdout) == ({"f": 3}, "")


def test_the_seed_decides_the_inputs():
    source = "def f(x): return 0.0\ndef other(x): return x - round(x, 1)"
    folder = project(source + DISGUISE, {"f": "(f8)"})
    first, again, other = (call_in(verify(folder, "--seed", seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.fixture(scope="module")
def plain():
    return project("import nowhere\ndef area(x):\n    return x\n", {"area": "(f8)"})


def test_a_misspelt_symbol_gets_a_suggestion(plain):
    done = verify(plain, "aera")
    assert done.returncode == 1
    assert "did you mean `area`?" in done.stderr


def test_a_source_that_cannot_be_imported(plain):
    done = verify(plain, "--message-format", "json")
    assert done.returncode == 1
    assert "No module named 'nowhere'" in json.loads(done.stderr)["notes"][0]


def test_numpy_1_is_no_reference(plain):
    done = verify(plain, python=interpreter_path("3.11", "1.26"))
    assert done.returncode == 1
    assert "needs NumPy 2" in done.stderr


def test_a_terminal_is_shown_progress():
    folder, (screen, terminal) = project(HOPELESS, {"fine": "(i8)"}), pty.openpty()
    command = [PYCC, "verify", "--python", sys.executable, "--count", "2"]
    subprocess.run(command, cwd=folder, stderr=terminal, check=True)
    assert "fine(i8): input 2\r" in os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
