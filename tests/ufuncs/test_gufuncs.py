"""Exported gufuncs, against those of NumPy that compute the same."""

import itertools
import traceback

import numpy as np
import pytest
from harness import build
from ufuncs.comparing import BOTH, agree, gufunc, numbers

SOURCE = """
import numpy as np

def vecdot(a, b, out):
    out[0] = (a * b).sum()

def matmul(a, b, out):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            out[i, j] = 0
            for k in range(a.shape[1]):
                out[i, j] += a[i, k] * b[k, j]

def roll(x, shift, out):
    for i in range(len(x)):
        out[(i + shift) % len(x)] = x[i]

def extremes(x, least, most):
    least[0], most[()] = x.min(), x.max()

def cross(a, b, out):
    for i in range(3):
        out[i] = a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2]

def bincount(x, out):
    out[:] = 0
    for k in x:
        out[k] += 1

def twice(x, out):
    out[0] = x[0]
    out[0] += x[0]
"""
EXPORTS = {
    "vecdot": gufunc("(n),(n)->()", "void(f8[:], f8[:], f8[:])", "void(f4[::1], f4[:], f4[:])"),
    "matmul": gufunc("(m?,k),(k,n?)->(m?,n?)", "(f8[:, :], f8[:, :], f8[:, :])"),
    "roll": gufunc("(n),()->(n)", "void(f8[:], i8, f8[:])"),
    "extremes": gufunc(" (n) -> (), ()", "void(f8[:], f8[:], Array(f8, 0, 'C'))"),
    "cross": gufunc("(3),(3)->(3)", "void(f8[:], f8[:], f8[:])"),
    "bincount": gufunc("(n)->(k)", "void(i8[:], i8[:])"),
    "twice": gufunc("()->()", "void(f8[:], f8[:])"),
}
VIEWS = ["a", "a.T", "a[::-1]", "a[:, ::-1]", "a[:1]", "a[2]", "a[:, 3]", "a[:, None]"]


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS, emit=BOTH)


def test_it_is_a_ufunc(module):
    extremes, vecdot = module.native.extremes, module.native.vecdot
    assert type(vecdot) is np.ufunc
    assert (vecdot.signature, vecdot.types) == ("(n),(n)->()", ["ff->f", "dd->d"])
    assert (extremes.signature, extremes.nin, extremes.nout) == ("(n)->(),()", 1, 2)
    assert module.native.matmul.signature == "(m?,k),(k,n?)->(m?,n?)"


@pytest.mark.parametrize(("name", "dtype"), [("vecdot", "f8"), ("vecdot", "f4"), ("matmul", "f8")])
def test_every_pair_of_views(module, name, dtype):
    uses = [f"f({x}, {y.replace('a', 'b')})" for x, y in itertools.product(VIEWS, VIEWS)]
    agree(module, name, getattr(np, name), uses, *abs(numbers(2, 4, 4, dtype=dtype)))


def test_axes_and_outputs(module):
    uses = [
        *("f(a, b, axis=0)", "f(a, b, axis=1, keepdims=True)", "f(a, b[0], axes=[1, 0])"),
        *("f(a, b, out=a[:, :, 0])", "f(a, b, a[0], axis=0)", "f(a, b, out=b[0].T.astype('f4'))"),
        *("f(a[..., :0], b[..., :0])", "f(a[:0], b[:0])", "f(a, b[..., :2])", "f(a, 1.0)"),
        *("f(a.astype('i4'), b.astype('>f8'))", "f([1.0, 2], [3, 4])", "f(a, b, axis=5)"),
    ]
    agree(module, "vecdot", np.vecdot, uses, *abs(numbers(2, 3, 3, 3)))
    uses = [
        "f(a, b, out=a)",
        "f(a, a, out=a)",
        "f(a, b, out=b[::-1].mT)",
        "f(a[0], b[0, 0], b[0, 0])",
    ]
    uses += ["f(a, b, axes=[(0, 2), (1, 0), (2, 1)])"]
    agree(module, "matmul", np.matmul, uses, *abs(numbers(2, 3, 3, 3)))


def test_a_number_for_each_call(module):
    x, shifts = numbers(4, 7), np.array([1, -2, 0, 9])
    for roll in module.native.roll, module.bytecode.roll:
        np.testing.assert_array_equal(roll(x, 2), np.roll(x, 2, 1), strict=True)
        np.testing.assert_array_equal(roll(x, 1, axis=0), np.roll(x, 1, 0))
        np.testing.assert_array_equal(roll(x, shifts), list(map(np.roll, x, shifts)))
        np.testing.assert_array_equal(roll(y := x.copy(), 3, out=y), np.roll(x, 3, 1))
        with pytest.raises(TypeError, match="not supported for the input types"):
            roll(x, 0.5)


def test_other_layouts(module):
    a, b = numbers(2, 5, 3) + 0.5
    extremes = lambda x: (x.min(-1), x.max(-1))
    agree(module, "extremes", extremes, ["f(a)", "f(a.T)", "f(a[0])", "f(a[:, :0])"], a)
    agree(module, "cross", np.cross, ["f(a, b)", "f(a[::-1], b[0])", "f(a.T, b.T)"], a, b)
    agree(
        module, "twice", lambda x, **k: np.add(x, x, **k), ["f(a)", "f(a, out=a)", "f(a[0, 0])"], a
    )
    counts = module.native.bincount([[0, 2, 2], [3, 3, 3]], np.empty((2, 4), "i8"))
    assert counts.tolist() == [[1, 0, 2, 0], [0, 0, 0, 3]]


@pytest.mark.parametrize("rows", [3, 3000])
def test_an_exception_ends_the_loop(module, rows):
    x, out = np.zeros((rows, 2, 4), "i8"), np.full((rows, 2, 5), -1)[:, ::-1]
    x[1, 0, 2], x[2] = 6, 9
    with pytest.raises(IndexError, match="index 6 is out of bounds") as caught:
        module.native.bincount(x, out)
    assert traceback.extract_tb(caught.tb)[-1].line == "out[k] += 1"
    assert (out[0, :, 0] == 4).all()
    assert (out[2:] == -1).all()
