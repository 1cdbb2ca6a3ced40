"""`globals = "import"`: values that only a real interpreter can make."""

import importlib.util
import json
import subprocess
import sys

import numpy as np
import pytest
from harness import Module, Row, build, project, pycc, refusal, table


@pytest.fixture(autouse=True)
def this_python(monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)


VALUES = """
import collections, functools, json, types
import scipy.constants
import scipy.constants as sc
from numpy import tanh
from scipy.constants import *
from scipy import constants, special

CONFIG = json.loads('{"gain": 2.5, "taps": [1, 2, 3], "mode": "fast", "off": null, "on": true}')
GAIN, TAPS, MODE, OFF, ON = CONFIG.values()
ODD = float("nan"), -0.0, float("inf"), complex("1-2j"), int("9" * 19), -(2**63)
SCALARS = tuple(np.frombuffer(bytes(range(1, 17)), name)[0] for name in ["u1", "i2", "f4", "c8"])
DTYPE, CLASS, BUILTIN = np.dtype(json.loads('"int16"')), getattr(np, "float32"), eval("float")
WINDOW, STEPS = eval("slice(1, None, 2), range(2, 11, 3)")
MAGIC = bytes.fromhex("89504e47")
MASSES, SEEN = json.loads('{"H": 1.008, "He": 4.0026}'), set(json.loads("[3, 5]"))

rng = np.random.default_rng(7)
NOISE = rng.normal(size=(12, 9))
ARRAYS = (
    NOISE.T, NOISE[::-1, 1:], NOISE[:, 2], NOISE[::6, ::8], NOISE > 0, NOISE.astype("c8"),
    np.broadcast_to(NOISE[0], (4, 9)), np.array(2.5), np.empty((0, 3), "i4"),
    NOISE.reshape(4, 3, 9).transpose(1, 0, 2), np.frombuffer(bytes(range(17)), "u2", offset=1),
)
RECORDS = np.array([(1, 2.5), (3, 4.5)], [("n", "i1"), ("x", "f8")])
OPTIONS = types.SimpleNamespace(inner=types.SimpleNamespace(weights=NOISE[3]), n=4)
PAIR = collections.namedtuple("Pair", "low high")(1, 2.5)

HIDDEN = 1
globals().update(HIDDEN=2)
LATE = None

def prepare():
    global LATE
    LATE = rng.integers(0, 9, 5)

prepare()

STEP = json.loads("3")

def stepped(x, by=STEP, *, times=NOISE[0]):
    return (x + by) * times + STEP

STEP = 4

def polynomial(coefficients):
    def at(x, i=0):
        return coefficients[i] + x * at(x, i + 1) if i < len(coefficients) else 0.0
    return at

fitted = polynomial(np.polyfit([0, 1, 2], [1, 3, 9], 2))
CHOICES = json.loads("1") and (lambda x: x + 1, lambda x: (lambda y: y * 2)(x), lambda x: 7, abs)

def doubled(function):
    @functools.wraps(function)
    def wrapper(x):
        return 2 * function(x)
    return wrapper

@doubled
def shifted(x):
    return x + GAIN

total = np.add.reduce
"""

test_values = table(
    Row("a * GAIN, TAPS[int(a)], MODE == 'fast', OFF is None, ON", 1.0, 3.0),
    Row("ODD[:4], ODD[4] >> 40, ODD[5]"),
    Row("[np.array(x) for x in SCALARS][0], SCALARS[1:], SCALARS[0] * a, SCALARS[2] / 3", 255),
    Row("np.ones(2, DTYPE), np.ones(2, CLASS), BUILTIN(a), NOISE[WINDOW], sum(STEPS)", 2),
    Row("tuple(x.copy() for x in ARRAYS), ARRAYS[1].sum(), ARRAYS[0].sum(), ARRAYS[3].sum()"),
    Row("ARRAYS[0].flags.f_contiguous, ARRAYS[1].flags.c_contiguous, ARRAYS[0].strides"),
    Row("MAGIC[a], len(MAGIC), MAGIC[1:] == b'PNG', MODE[a] == 't'", 0, 3, 4),
    Row("NOISE[a, b], NOISE.shape", (3, -1), (12, 0)),
    Row("scipy.constants.c * a, sc.hbar, constants.N_A, electron_mass, pi", 2.0),
    Row("constants.physical_constants['electron mass'][0], CONFIG['taps'][a]", 1, 3),
    Row("from scipy.constants import g\nimport string\nreturn g, string.digits == '0123456789'"),
    Row("OPTIONS.inner.weights[: OPTIONS.n] * a, PAIR.high, PAIR[0], RECORDS['x'] + 1", 2.0),
    Row("xs = TAPS if a else [7]\nreturn len(xs), xs[-1], sorted(TAPS + [a])[0]", 0, 2),
    Row("MASSES[a], sum(MASSES.values()), len(a) + 1 in SEEN", "He", "H", "Li"),
    Row("HIDDEN, LATE + a, stepped(a)", 1),
    Row("fitted(a), shifted(a), total(TAPS)", 1.5),
    Row("CHOICES[0](a), CHOICES[1](a), CHOICES[2](a), CHOICES[3](a)", -5),
    Row("tanh(a), special.expit(a)", 0.5, ulps=4),
    preamble=VALUES,
    globals="import",
)

OTHERS = """
import enum, json
NOISE = np.ones((2, 2))
Colour = enum.StrEnum("Colour", json.loads('"red green"'))
Odd = type("Meta", (type,), {})("Odd", (), {})
MASKED = np.ma.masked_less(NOISE, 0)
SWAPPED = np.arange(3, dtype=">f8")
CYCLE = [1]
CYCLE.append(CYCLE)
SIZES = json.loads("[1, 2]")

def counter(n):
    def step():
        nonlocal n
        n += 1
        return n
    return step

step = counter(0)
"""

test_refusals = table(
    Row("NOISE[0, 0] = a", 1.0, refused="may write to a global array"),
    Row("json.dumps(a)", 1.0, refused="the function `json.dumps` cannot be used"),
    Row("np.load(a)", 1.0, refused="`numpy.load` is not supported"),
    Row("np.ma.median(a)", 1.0, refused="median` cannot be used"),
    Row("SIZES.append(a)", 1, refused="global"),
    Row("step()", refused="global"),
    Row("Colour.red == 'red', Colour('green').name"),
    Row("Odd()", refused="Odd` cannot be used"),
    Row("MASKED + a", 1.0, refused="MaskedArray` cannot be used"),
    Row("SWAPPED[a]", 1, refused="an array of dtype `>f8`"),
    Row("len(CYCLE[1])", refused="a list that is nested too deeply"),
    Row("json.nope", refused="has no attribute `nope`"),
    Row("json.__dict__['nope']", refused="KeyError: 'nope'"),
    preamble=OTHERS,
    globals="import",
)


@pytest.mark.parametrize(
    ("statement", "read", "named"),
    [
        ("TABLE = np.load('table.npy')", "TABLE[0]", "TABLE"),
        ("import json\nRAW = json.loads('1')\nLEVEL = RAW * 2", "LEVEL", "LEVEL"),
        ("from scipy.constants import c", "c", "c"),
        ("N = 0\ndef prepare():\n    global N\n    N = 1", "N", "N"),
    ],
)
def test_without_the_option_the_error_names_it_and_the_global(statement, read, named):
    said = refusal(f"import numpy as np\n{statement}\ndef f(): return {read}", {"f": "f8()"})
    assert f"the global `{named}`" in said
    assert said.count('globals = "import"') == 1


def test_the_option_is_offered_only_where_it_could_help():
    source = "import scipy.constants\ndef f(): return {}\ndef g(**keywords): pass"
    assert 'globals = "import"' in refusal(source.format("scipy.constants.c"), {"f": "f8()"})
    local = "def f():\n    from scipy.constants import c\n    return c"
    assert 'globals = "import"' in refusal(local, {"f": "f8()"})
    assert 'globals = "import"' not in refusal(source.format("g()"), {"f": "f8()"})


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("import not_installed", "install `not_installed`"),
        ("X = 1 / 0", 'source.py", line 1, in <module>\n'),
        ("raise SystemExit('no data')", "SystemExit: no data"),
        ("X = input()", "EOFError"),
        ("import os; os._exit(0)", "ended too early"),
        ("import os; os.abort()", "SIGABRT"),
    ],
)
def test_a_failing_import_is_one_error(statement, expected):
    said = refusal(f"{statement}\ndef f(): pass\ng = f", {"f": "()", "g": "()"}, globals="import")
    assert expected in said
    assert said.count("error: ") == 1
    assert "pycc.toml" in said
    assert "importlib" not in said


def test_a_large_table_is_stored_once_and_follows_its_file(tmp_path):
    source = """
        import threading, time
        import numpy as np
        print('{"event"')
        threading.Thread(target=time.sleep, args=[600]).start()
        TABLE = ALIAS = np.load("table.npy", mmap_mode="r")
        def at(i): return TABLE[i]
        def mean(a): return (ALIAS[: len(a)] * a).mean()
        def whole(): return TABLE
    """
    exports = {"at": "(i8)", "mean": "(f8[:])", "whole": "()"}
    folder = project(source, exports, globals="import", cpu="portable", name="large")
    for size in [10, 3_000_000]:
        np.save(folder / "table.npy", values := np.random.default_rng(size).random(size))
        flags = "--manifest", folder / "pycc.toml", "--message-format", "json"
        done = pycc("build", *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        *_, finished = map(json.loads, done.stdout.splitlines())
        assert str(folder / "table.npy") in finished["inputs"]
    (folder / "table.npy").unlink()
    module = Module(folder)
    assert module.path.stat().st_size < 1.1 * values.nbytes
    assert module.native.at(-1) == values[-1]
    assert module.native.mean(np.ones(99)) == values[:99].mean()
    assert np.array_equal(module.native.whole(), values)
    assert not module.native.whole().flags.writeable
    assert not list(folder.rglob("__pycache__"))


PACKAGE = {
    "geo/__init__.py": "from ._fast import scaled\nUNIT = scaled(1.0)",
    "geo/units.py": """
        import json, numpy
        FACTOR, TABLE = json.loads("3"), numpy.ones(2)
        def thrice(x): return x * FACTOR
    """,
    "geo/more.py": "import geo\ndef unit(): return geo.UNIT",
    "geo/kernels.py": """
        import numpy as np
        from . import units
        from .units import thrice
        units.TABLE[0] = len(open(__file__).read())
        ROWS = np.random.default_rng(0).random((3, 4)).T
        def scaled(x): return thrice(x) + units.FACTOR + ROWS.sum() + units.TABLE[0]
    """,
}


def test_a_package_that_imports_its_own_extension():
    exports = {"scaled": "(f8)", "unit": {"function": "geo.more:unit", "signature": "()"}}
    options = {"name": "geo._fast", "globals": "import", "emit": ["extension", "bytecode"]}
    folder = project("", exports, files=PACKAGE, **options)
    manifest = folder / "pycc.toml"
    manifest.write_text(manifest.read_text().replace("source.py", "geo/kernels.py"))
    for command in [["build"], ["verify", "--count", "3"]]:
        done = pycc(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    code = "import geo.kernels; print(geo.kernels.scaled(1.0), geo.UNIT, geo._fast.unit())"
    expected, *found = subprocess.check_output([sys.executable, "-c", code], cwd=folder).split()
    assert found == [expected] * 2
    spec = importlib.util.spec_from_file_location("_fast", folder / "build/geo/_fast.pyc")
    spec.loader.exec_module(bytecode := importlib.util.module_from_spec(spec))
    assert bytecode.scaled(1.0) == float(expected)


def test_a_source_that_needs_no_numpy_is_imported_without_it():
    source = "import sys\nLOADED = 'numpy' in sys.modules\ndef f(): return LOADED"
    assert build(source, {"f": "()"}, globals="import").native.f() is False


def test_a_generator_goes_on_from_where_the_import_left_it():
    source = """
        import numpy as np
        rng = np.random.default_rng(1)
        NOISE = np.zeros(3)
        rng.random(out=NOISE)
        def draw(): return NOISE + rng.random()
    """
    module = build(source, {"draw": "()"}, globals="import")
    assert np.array_equal(module.native.draw(), module.python.draw())
