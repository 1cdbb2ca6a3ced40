"""The comparison that all other tests rely on must be able to fail."""

import itertools
import math
import os
import signal

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import Row, difference, table
from harness.tables import build_all


def write(a):
    a[0] = 7


def write_outside(a):
    a.base[-1] = 7


def read_only(a):
    a = a[:]
    a.flags.writeable = False
    return a


def fail(error):
    raise error


AFTER_ONE = math.nextafter(1, 2)

DIFFERENT = {
    "value": (lambda a: 1.0, lambda a: AFTER_ONE, {}),
    "type": (lambda a: 1, lambda a: 1.0, {}),
    "zero": (lambda a: 0.0, lambda a: -0.0, {"ulps": 2}),
    "nan": (lambda a: math.nan, lambda a: 1.0, {"ulps": 2}),
    "infinity": (lambda a: math.inf, lambda a: np.finfo("f8").max, {"ulps": 2}),
    "largest": (lambda a: np.finfo("f8").max, lambda a: 1.0, {"ulps": 2}),
    "imaginary": (lambda a: complex(1, 0.0), lambda a: complex(1, -0.0), {}),
    "ulps": (lambda a: 1.0, lambda a: 1 + 3 * math.ulp(1), {"ulps": 2}),
    "rtol": (lambda a: a + 0, lambda a: a * 1.001, {"rtol": 1e-4}),
    "precision": (lambda a: np.float32(0.1), lambda a: 0.1, {}),
    "dtype": (lambda a: a + 0, lambda a: a.astype("f4"), {}),
    "shape": (lambda a: a + 0, lambda a: a[None] + 0, {}),
    "write": (write, lambda a: None, {}),
    "write outside the view": (lambda a: None, write_outside, {}),
    "view": (lambda a: a[:], lambda a: a.copy(), {}),
    "writability": (lambda a: a[:], read_only, {}),
    "exception": (lambda a: a[9], lambda a: 1 / 0, {}),
    "no exception": (lambda a: a[9], lambda a: 1.0, {}),
    "message": (lambda a: a[9], lambda a: fail(IndexError("no")), {"message": True}),
    "deviation": (lambda a: 1, lambda a: 1, {"raises": OverflowError}),
    "print": (lambda a: print(1), lambda a: print(1.0), {}),
}

ALIKE = {
    "nan": (lambda a: math.nan, lambda a: -math.nan, {}),
    "ulps": (lambda a: 1.0, lambda a: AFTER_ONE, {"ulps": 1}),
    "single ulps": (lambda a: np.float32(1), lambda a: 1 + 2.0**-23, {"ulps": 1}),
    "complex ulps": (lambda a: 1 + 0j, lambda a: 1 + 1e-17j, {"ulps": 1}),
    "scalar": (lambda a: a[1], lambda a: 1.0, {}),
    "update": (lambda a: np.add(a, 1, out=a), lambda a: np.add(a, 1, out=a), {}),
    "view": (lambda a: a[:], lambda a: a.copy(), {"aliasing": False}),
    "exception": (lambda a: a[9], lambda a: fail(IndexError("no")), {}),
    "deviation": (lambda a: 1, lambda a: fail(OverflowError()), {"raises": OverflowError}),
}


def compare(reference, compiled, comparison, live_allocations=lambda: 0):
    return difference(reference, compiled, (np.arange(4.0)[:3],), live_allocations, **comparison)


@pytest.mark.parametrize("case", DIFFERENT)
def test_a_difference_is_seen(case):
    assert compare(*DIFFERENT[case])


@pytest.mark.parametrize("case", ALIKE)
def test_agreement_is_seen(case):
    assert compare(*ALIKE[case]) == ""


@pytest.mark.parametrize("function", [len, lambda a: a[9]])
def test_a_leak_is_seen(function):
    assert "live allocations" in compare(function, function, {}, itertools.count().__next__)


def test_a_crash_is_a_difference():
    assert in_child(lambda: os.kill(os.getpid(), signal.SIGKILL)) == "crashed with status -9"


def test_a_refused_row_leaves_the_others_alone():
    [good] = Row("a + 1", 1).functions(0)
    [bad] = Row("a + nowhere", 1).functions(1)
    built = build_all("", [good, bad], {})
    assert "nowhere" in built[bad.symbol]
    built[good.symbol].check(good.symbol, 41)


test_forms_of_rows = table(
    Row("a + b", (1, 2), (np.float32(1.5), 2.0), (np.arange(3), np.int8(2))),
    Row("total = twice(x)\nreturn total, x", 1.5, names="x"),
    Row("a[0] + a[1]", ((1, 2.0),)),
    Row("a[2]", np.zeros(2), signature="f8(f8[::1])"),
    Row("a * a", 2**40, raises=OverflowError),
    Row("nowhere", refused="nowhere"),
    preamble="def twice(x): return 2 * x",
)
