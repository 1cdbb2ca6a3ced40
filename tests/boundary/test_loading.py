"""One small file that loads on every supported Python, and only on a CPU that can run it."""

import os
import platform
import re
import subprocess
import sys

import pytest
from harness import build, project, pycc

ARRAYS = """
import numpy as np

SQUARES = np.arange(4) ** 2

def scale(x, factor=2.0, *, shift=0.0):
    "Scale and shift."
    out = np.empty(len(x))
    for i in range(len(x)):
        out[i] = x[i] * factor + shift
    return out, x[::2], SQUARES[len(x) % 4]

def odd(a=(1, 2), b=np.nan, c=1 + 2j, d=-np.inf):
    return a, b, c, d
"""
SCALARS = """
import math

def haversine(lat1, lon1, lat2, lon2):
    a = math.sin((lat2 - lat1) / 2) ** 2
    a += math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * math.asin(math.sqrt(a))
"""
USE = """
import inspect, pickle, sys, numpy as np, arrays, source
x = np.arange(37.0)
for call in [(x,), (x[::-3], np.float32(0.5)), (x.view(np.recarray), np.int8(3))]:
    got, want = arrays.scale(*call, shift=1), source.scale(*call, shift=1)
    assert all(np.array_equal(a, b) for a, b in zip(got, want, strict=True))
    assert got[0].flags.owndata and np.shares_memory(got[1], x)
    got[0].resize(1000, refcheck=False)
for wrong in [x.astype("f4"), x.astype(">f8"), np.ma.array(x)]:
    try:
        arrays.scale(wrong)
    except TypeError as error:
        assert "'x'" in str(error)
    else:
        raise AssertionError(wrong)
for name in arrays.__all__:
    ours, theirs = getattr(arrays, name), getattr(source, name)
    assert str(inspect.signature(ours)) == str(inspect.signature(theirs))
    assert pickle.loads(pickle.dumps(ours)) is ours
assert repr(arrays.odd()) == repr(source.odd())
del got, sys.modules["arrays"]
import arrays
assert arrays.scale(x[:3])[2] == 9 and arrays._pycc_live_allocations() == 0
"""
X86 = platform.machine() == "x86_64"
LEVELS = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"] if X86 else ["generic"]


@pytest.fixture(scope="module")
def arrays():
    exports = {"scale": "(f8[:], f8, f8)", "odd": "(UniTuple(i8, 2), f8, c16, f8)"}
    return build(ARRAYS, exports, name="arrays", cpu="portable")


@pytest.fixture(scope="module")
def scalars():
    return build(SCALARS, {"haversine": "f8(f8, f8, f8, f8)"}, name="scalars", cpu="portable")


def run(folder, code, interpreter=sys.executable, level=""):
    env = os.environ | {"PYCC_CPU_LEVEL": level}
    command = [interpreter, "-X", "dev", "-c", code]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    return done.returncode, done.stderr


def test_one_file_serves_every_python_and_numpy(arrays, interpreter):
    assert run(arrays.folder, USE, interpreter) == (0, "")


@pytest.mark.parametrize("level", LEVELS)
def test_every_cpu_level_gives_the_same_results(arrays, level):
    assert run(arrays.folder, USE, level=level) == (0, "")


def test_a_module_for_another_cpu_names_what_is_missing():
    cpu, feature = ("haswell", "avx2") if X86 else ("neoverse-v1", "sve")
    folder = project(SCALARS, {"haversine": "f8(f8, f8, f8, f8)"}, name="tuned", cpu=cpu)
    assert pycc("build", cwd=folder).returncode == 0
    status, said = run(folder, "import tuned", level=LEVELS[0])
    assert status == 1
    assert re.search(rf"ImportError: tuned was built for the CPU {cpu}.* lacks:.* {feature}", said)


def test_a_free_threaded_python_is_refused(scalars):
    said = run(scalars.folder, "import sys; sys.abiflags = 't'; import scalars")[1]
    assert re.search("ImportError: .* free-threaded CPython", said)


def test_a_misspelt_level_is_an_error(scalars):
    said = run(scalars.folder, "import scalars", level="avx")[1]
    assert f"ImportError: PYCC_CPU_LEVEL must be one of: {' '.join(LEVELS)}" in said


def test_numpy_is_imported_only_to_return_an_array(scalars, arrays):
    code = "import scalars, sys; scalars.haversine(1, 2, 3, 4); assert 'numpy' not in sys.modules"
    assert run(scalars.folder, code) == (0, "")
    code = """if True:
        import array, arrays, sys
        sys.modules["numpy"] = None
        try:
            arrays.scale(array.array("d", [1]))
        except ImportError:
            del sys.modules["numpy"]
        assert "numpy" not in sys.modules and arrays._pycc_live_allocations() == 0
        assert arrays.scale(array.array("d", [1]))[0].tolist() == [2]
    """
    assert run(arrays.folder, code) == (0, "")


def test_a_scalar_module_is_small_and_needs_only_the_c_library(scalars):
    assert scalars.path.stat().st_size < 100_000
    dynamic = subprocess.check_output(["readelf", "-d", scalars.path], text=True)
    assert set(re.findall(r"NEEDED.*\[lib(\w+)", dynamic)) <= {"c", "m", "pthread"}
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", scalars.path], text=True)
    assert symbols.split() == ["PyInit_scalars"]
