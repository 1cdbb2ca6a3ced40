"""Ufuncs in C, in stubs, under `pycc verify`, on each NumPy, and in other processes."""

import ast
import multiprocessing
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from harness import build, project, pycc, run
from ufuncs.comparing import gufunc, ufunc

SOURCE = '''
import numpy as np

def drop(a, b):
    """How far it falls. Not a comment's end: */"""
    if b == 13:
        raise ValueError("unlucky")
    return a - b

def parts(x):
    return np.exp(x), x > 1

def steps(x, scale, out):
    for i in range(len(x)):
        out[i] = (x[i] - x[i - 1]) * scale

def turn(v, out):
    out[0], out[1] = -v[1], v[0]

def both(a):
    return steps(drop(a, 1.0), 2.0), drop(2.0, 1.0)

def pairs(random):
    return random.normal(size=(2, 3, 4)), random.integers(5, size=3)
'''
EXPORTS = {
    "drop": ufunc("f4(f4, f4)", "f8(f8, f8)", identity="reorderable"),
    "parts": ufunc("(f8)"),
    "steps": gufunc("(n),()->(n)", "void(f8[:], f8, f8[:])"),
    "turn": gufunc("(2)->(2)", "void(i4[:], i4[:])"),
}

C_PROGRAM = r"""
#include <assert.h>
#include <string.h>
#include "loops.h"

int main(void) {
    double x[] = {1, 4, 9, 16, 25, 36}, out[6] = {0}, two = 2, bad = 13;
    int32_t v[] = {3, 4}, turned[2];
    char *args[] = {(char *)x, (char *)&two, (char *)out}, *pair[] = {(char *)v, (char *)turned};
    int64_t six[] = {6}, five[] = {5}, scalar[] = {8, 0, 8}, dense[] = {8, 8, 8};
    int64_t shape[] = {2, 3}, rows[] = {24, 0, 24, 8, 8}, columns[] = {8, 0, 24, 16, 8};
    int64_t right[] = {1, 2}, wrong[] = {1, 1}, negative[] = {-1}, ints[] = {0, 0, 4, 4};

    assert(loops_drop_f64_f64(args, six, scalar) == PYCC_OK && out[0] == -1 && out[5] == 34);
    assert(loops_steps(args, shape, rows) == PYCC_OK && out[1] == 6 && out[3] == -40);
    assert(loops_steps(args, shape, columns) == PYCC_OK && out[1] == 16 && out[5] == 40);
    assert(loops_turn(pair, right, ints) == PYCC_OK && turned[0] == -4 && turned[1] == 3);
    assert(loops_turn(pair, wrong, ints) == PYCC_VALUE_ERROR);
    assert(loops_drop_f64_f64(args, negative, scalar) == PYCC_VALUE_ERROR);
    assert(loops_drop_f64_f64(args, six, NULL) == PYCC_VALUE_ERROR);

    /* An output one element ahead of an input: each iteration sees the one before. */
    args[1] = args[2] = (char *)(x + 1);
    assert(loops_drop_f64_f64(args, five, dense) == PYCC_OK && x[5] == 1 - 4 - 9 - 16 - 25 - 36);
    args[1] = (char *)&bad;
    assert(loops_drop_f64_f64(args, five, scalar) == PYCC_VALUE_ERROR);
    assert(strstr(loops_last_error(), "source.py:7: in drop: ValueError: unlucky"));
    args[1] = NULL;
    assert(loops_drop_f64_f64(args, five, scalar) == PYCC_VALUE_ERROR);
    assert(strstr(loops_last_error(), "'b'"));
    return 0;
}
"""

USE = """
import pickle, numpy as np, loops
a = np.arange(40_000.0)[::-1] + 14
assert type(loops.drop) is np.ufunc and (loops.drop(a, 1) == a - 1).all()
assert loops.drop.reduce(a.reshape(-1, 4)[:1], None) == np.subtract.reduce(a[:4])
assert (loops.steps(a, 2, out=a)[1:] == -2).all()
b = np.full(40_000, 13, "i2")
for use in "f(a, b)", "f.reduce(b)", "f.accumulate(b)", "f.reduceat(b, [0])", "f.at(a, b, b)":
    try:
        eval(use, {"f": loops.drop, "a": a, "b": b})
    except ValueError as error:
        assert str(error) == "unlucky"
    else:
        raise AssertionError(use)
assert pickle.loads(pickle.dumps(loops.steps)) is loops.steps
"""

OUTLIVE = """
import contextlib, ctypes, threading, time, numpy as np, loops
with contextlib.suppress(ValueError):
    loops.drop(1.0, 13.0)
x, out = (np.lib.stride_tricks.as_strided(np.ones(9), (2**40, 9), (0, 8)) for _ in range(2))
threading.Thread(target=loops.drop, args=(x, x, out), daemon=True).start()
time.sleep(0.1)
# The process lingers after the interpreter has ended.
libc = ctypes.CDLL(None)
libc.__cxa_atexit(libc.usleep, ctypes.c_void_p(100_000), None)
"""


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS, name="loops", emit=["extension", "shared"])


@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["c++", "-std=c++11", "-xc++"]])
def test_c_calls_the_loops(module, compiler, tmp_path):
    built = module.folder / "build"
    (tmp_path / "main.c").write_text(C_PROGRAM)
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{built}", f"-L{built}", f"-Wl,-rpath,{built}"]
    run(*compiler, "main.c", *flags, "-lloops", cwd=tmp_path)
    run(tmp_path / "a.out")


def test_the_header_says_what_the_arrays_hold(module):
    header = (module.folder / "build/loops.h").read_text()
    assert "How far it falls." in header
    assert "dimensions[1]: n\n" in header
    assert re.search(
        r"args\[2\]: the output `out` of double.*steps\[2\].*steps\[4\] along n", header
    )
    assert re.search(r"args\[2\]: the output `out2` of bool", header)


def test_the_stub_declares_ufuncs(module):
    stub = ast.parse((module.folder / "loops.pyi").read_text())
    declared = [ast.unparse(it) for it in stub.body if isinstance(it, ast.AnnAssign)]
    assert [f"{name}: np.ufunc" for name in EXPORTS] == declared


def test_every_supported_numpy(module, interpreter):
    run(interpreter, "-X", "dev", "-c", USE, cwd=module.folder)


def test_a_daemon_thread_outlives_the_interpreter(module):
    run(sys.executable, "-c", OUTLIVE, cwd=module.folder)


def test_a_fresh_process_finds_it_by_name(module):
    code = "import pickle, sys; f = pickle.load(sys.stdin.buffer); print(f.__name__, f(5.0, 2))"
    pickled = pickle.dumps(module.native.drop)
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=pickled, cwd=module.folder
    )
    assert printed == b"drop 3.0\n"


def test_multiprocessing(module):
    rows = np.arange(12.0).reshape(3, 4)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        found = pool.starmap(module.native.steps, [(row, 2.0) for row in rows])
        with pytest.raises(ValueError, match="unlucky"):
            pool.apply(module.native.drop, (rows, 13))
    np.testing.assert_array_equal(found, module.native.steps(rows, 2.0))


def test_pandas_and_xarray_keep_their_labels(module):
    import pandas as pd
    import xarray as xr

    drop, values = module.native.drop, np.arange(6.0).reshape(2, 3)
    frame = pd.DataFrame(values, ["p", "q"], [*"abc"])
    pd.testing.assert_frame_equal(drop(frame, 1), frame - 1)
    pd.testing.assert_series_equal(drop(frame.a, frame.a[::-1] * 2), -frame.a + 0)
    cube = xr.DataArray(values, {"y": [10, 20], "x": [*"abc"]})
    xr.testing.assert_identical(drop(cube, cube.T[0]), cube - cube.T[0])
    cores = {"input_core_dims": [["y"], []], "output_core_dims": [["y"]]}
    found = xr.apply_ufunc(module.native.steps, cube, 1.0, **cores)
    xr.testing.assert_identical(found.T, cube - cube.roll(y=1))


def verify(exports, **env):
    arguments = ["verify", "--python", sys.executable, "--count", 14]
    return pycc(*arguments, cwd=project(SOURCE, exports), env=env)


def test_verify_compares_each_loop():
    supplied = EXPORTS["steps"] | {"function": "steps", "inputs": "pairs"}
    done = verify(EXPORTS | {"both": "(f8[:, :])", "supplied": supplied})
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
    found = re.findall(r"Verified \w+\.(\w+)\(.* on (\d+) inputs", done.stderr)
    assert [name for name, _ in found] == ["drop", *EXPORTS, "both", "supplied"]
    assert min(int(count) for _, count in found) >= 12


@pytest.mark.parametrize("symbol", ["drop", "steps"])
def test_verify_finds_a_wrong_loop(symbol):
    exports = {symbol: EXPORTS[symbol] | {"signature": EXPORTS[symbol]["signature"][-1]}}
    done = verify(exports, PYCC_PLANT="add-for-subtract")
    assert done.returncode == 1, done.stderr
    assert f"the call: {symbol}(np.array(" in done.stderr
    assert "the first pass that disagrees is `add-for-subtract`" in done.stderr
