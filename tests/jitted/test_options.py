"""Which options hold for a function, what is refused, and what `pycc verify` says."""

import sys

import numpy as np
import pytest
from harness import build, project, pycc, refusal, run
from optimizer.listing import ir

GAPS = """
import os
import numba
import numba.core.types
from numba import *
from numba.typed.typedlist import List
from numba.pycc import export
from pycc import CC

def plain(a, b):
    return a - b

@njit
def jitted(a, b):
    return plain(a, b)

def wrapper(a, b):
    return jitted(a, b), plain(a, b)

cc = CC("gaps")
cc.verbose = True

@cc.export("listed", (uint8, numba.core.types.uint8))
@export("listed u8(u1, u1)")
@jit(nopython=True, cache="CI" not in os.environ)
def listed(a, b):
    return List([a - b])[0]

if __name__ == "__main__":
    cc.compile()
"""
BYTES = np.uint8(1), np.uint8(2)
NARROW, WIDE = 2**8 - 1, 2**64 - 1


@pytest.fixture(scope="module")
def gaps():
    exports = {name: "(u1, u1)" for name in ("plain", "jitted", "wrapper", "listed")}
    for name, rules in [("plain", "numba"), ("jitted", "python")]:
        exports[f"{name}_as_{rules}"] = {
            "function": name,
            "signature": "(u1, u1)",
            "arithmetic": rules,
        }
    return build(GAPS, exports)


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("plain", NARROW),
        ("jitted", WIDE),
        ("wrapper", (WIDE, NARROW)),
        ("listed", WIDE),
        ("plain_as_numba", WIDE),
        ("jitted_as_python", NARROW),
    ],
)
def test_a_decorator_decides_unless_the_manifest_does(gaps, name, result):
    assert getattr(gaps.native, name)(*BYTES) == result


def test_numba_is_needed_neither_to_build_nor_to_call(gaps, tmp_path):
    assert pycc("check", cwd=gaps.folder, env={"PATH": str(tmp_path)}).returncode == 0
    call = f"import sys; sys.modules['numba'] = None; import {gaps.folder.name} as m; print(m.listed(1, 2))"
    assert int(run(sys.executable, "-c", call, cwd=gaps.folder)) == WIDE


def test_an_export_converts_what_it_stores_and_returns():
    source = """
        from numba import float32, int8, njit
        from numba.experimental import jitclass

        @njit
        def count(items, counts):
            items.append(0.1)
            counts[2**32 + 1] += 200
            return counts[1] * 3

        @jitclass([("total", float32), ("steps", int8)])
        class Meter:
            def __init__(self, steps):
                self.steps = steps
    """
    exports = {
        "count": "u1(ListType(f4), DictType(i4, u1))",
        "Meter": {"kind": "class", "signature": "(i8)", "methods": {}},
    }
    module, items, counts = build(source, exports).native, [], {1: 100}
    assert module.count(items, counts) == 300 * 3 % 256
    assert (items, counts) == ([np.float32(0.1)], {1: 300 % 256})
    meter = module.Meter(200)
    assert (meter.total, meter.steps) == (0.0, 200 - 256)


def loop_under(helper, caller="", **options):
    helpers = f"""
        import numba

        @numba.njit({helper})
        def total(a, at):
            s = 0.0
            for i in at:
                s += a[i]
            return s

        @numba.njit({caller})
        def outer(a, at):
            return total(a, at)
    """
    return ir({"a": "f8[:]", "at": "i8[:]"}, "return outer(a, at)", helpers, **options)


@pytest.mark.parametrize(
    ("helper", "caller", "is_loose"),
    [
        ("fastmath=True", "", True),
        ("", "fastmath={'reassoc', 'nsz'}", True),
        ("fastmath={'nsz'}", "", False),
        ("fastmath=False", "fastmath=True", False),
    ],
)
def test_fastmath_holds_for_a_function_and_what_it_calls(helper, caller, is_loose):
    assert bool(loop_under(helper, caller).count("looseadd")) == is_loose


@pytest.mark.parametrize(
    ("decorators", "options", "is_checked"),
    [
        (("", ""), {}, True),
        (("boundscheck=False", ""), {}, False),
        (("boundscheck=False", "boundscheck=True"), {}, True),
        (("boundscheck=False", ""), {"bounds_check": True}, True),
        (("", ""), {"bounds_check": False}, False),
    ],
)
def test_indices_are_checked_unless_every_function_declines(decorators, options, is_checked):
    source = f"""
        import numba

        @numba.njit({decorators[0]})
        def f(a, i):
            return item(a, i)

        @numba.njit({decorators[1]})
        def item(a, i):
            return a[i]
    """
    done = pycc("check", "--print-ir=final", cwd=project(source, {"f": "(f8[::1], i8)"}, **options))
    assert done.returncode == 0, done.stderr
    assert ("= index " in done.stdout) == is_checked


THREADS = """
import numpy as np
from numba import config, get_num_threads, get_thread_id, njit, prange, set_num_threads

def total(a):
    s = 0
    for i in prange(len(a)):
        s += a[i] * a[i]
    return s

serial, declined = njit(total), njit(parallel=False)(total)
threaded = njit(parallel=True, fastmath=True)(total)

@njit(parallel=True)
def calls_serial(a):
    return serial(a)

def calls_declined(a):
    return declined(a)

@njit
def calls_threaded(a):
    return threaded(a)

@njit(parallel=True)
def by_thread(a):
    set_num_threads(1)
    parts = np.zeros(get_num_threads(), np.int64)
    for i in prange(len(a)):
        parts[get_thread_id()] += a[i] * a[i]
    return parts.sum(), len(parts), config.NUMBA_NUM_THREADS
"""


@pytest.mark.parametrize(
    ("name", "options", "is_threaded"),
    [
        ("total", {}, False),
        ("serial", {}, False),
        ("threaded", {}, True),
        ("calls_serial", {}, False),
        ("calls_threaded", {}, True),
        ("calls_serial", {"parallel": True}, True),
        ("calls_declined", {"parallel": True}, False),
        ("calls_threaded", {"parallel": False}, False),
    ],
)
def test_prange_uses_threads_only_where_it_is_asked_to(name, options, is_threaded):
    folder = project(THREADS, {name: "(u1[::1],)"}, **options)
    done = pycc("check", "--print-ir=passes", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert ("for parallel" in done.stdout) == is_threaded


def test_programs_that_ask_about_threads(monkeypatch):
    monkeypatch.setenv("PYCC_NUM_THREADS", "3")
    exports = {"threaded": "(u1[::1],)", "by_thread": "(u1[::1],)"}
    module = build(THREADS, exports, emit=["extension", "bytecode"])
    assert "runs on one thread, since it calls `get_thread_id`" in module.stderr
    for built, size in (module.native, 10**6), (module.bytecode, 999):
        a = np.arange(size).astype(np.uint8)
        want = (a.astype(int) ** 2).sum()
        assert (built.threaded(a), built.by_thread(a)) == (want, (want, 3, 3))


REFUSED = {
    "intrinsic": (
        "@numba.extending.intrinsic\ndef g(context, x): pass",
        "`intrinsic` is not supported",
        "x.bit_count()",
    ),
    "overload": (
        "def g(x): pass\n@numba.extending.overload(g)\ndef h(x): return lambda x: x",
        "`overload` is not supported",
        "isinstance(x, np.ndarray)",
    ),
    "overload by another name": (
        "from numba.extending import overload as ol\ndef g(x): pass\nol(g)(lambda x: abs)",
        "`overload` is not supported",
        "source.py:4",
    ),
    "objmode": (
        "def g(x):\n    with numba.objmode(y='f8'):\n        y = x\n    return y",
        "`objmode` is not supported",
        "pass its result as an argument",
    ),
    "stencil": ("g = numba.stencil(lambda a: a[0])", "`stencil` is not supported", "slices"),
    "forceobj": ("@numba.jit(forceobj=True)\ndef g(x): pass", "`forceobj=True`", "from Python"),
    "an option": ("@numba.njit(fast=True)\ndef g(x): pass", "option `fast`", "remove it"),
    "a signature": ("@numba.njit('f8(f8[:])')\ndef g(x): pass", "takes (float)", "array(float64"),
    "a local": (
        "@numba.njit(locals={'y': numba.int8})\ndef g(x): y = (x, x)",
        "cannot convert `tuple[float, float]`",
        "`int8`",
    ),
    "a spec from a loop": (
        "s = []\nfor k in 'ab': s.append((k, numba.f4))\n@numba.experimental.jitclass(s)\nclass g: ...",
        "must be known at build time",
        'globals = "import"',
    ),
    "two types of list": (
        "e = numba.typed.List.empty_list\ndef g(x):\n  (e(bool) if x else e(int)).append(x)",
        "either of two declared types",
        "source.py:4",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_says_what_to_do(case):
    definition, *phrases = REFUSED[case]
    source = f"import numba\n{definition}\n@numba.njit\ndef f(x): return g(x)\n"
    said = refusal(source, {"f": "(f8,)"})
    assert [phrase for phrase in phrases if phrase not in said] == [], said


def verified(source, exports, **options):
    folder = project(source, exports, **options)
    return pycc("verify", "--python", sys.executable, "--count", 6, cwd=folder)


def test_verify_shows_where_numbas_rules_change_a_result():
    done = verified("def f(a, b): return a - b", {"f": "(u1, u1)"}, arithmetic="numba")
    assert done.returncode == 1
    for phrase in (f"source gives {NARROW}", f"code gives {WIDE}", 'set `arithmetic = "python"`'):
        assert phrase in done.stderr
    assert "bug" not in done.stderr


def test_verify_compares_a_jitted_function_with_numba():
    source = """
        import numpy as np
        from numba import njit, vectorize

        @vectorize(["f8(f8)"])
        def unused(x):
            return x * 2

        @njit
        def f(a, b, i):
            total = 0.0
            for k in range(99):
                total += np.exp((a + k) / 99) - np.exp((b + k) / 99)
            return a - b, total, (a, b)[i]
    """
    done = verified(source, {"f": "Tuple((u2, f8, u1))(u1, u1, i8)"})
    assert done.returncode == 0 and "on 6 inputs" in done.stderr, done.stderr
