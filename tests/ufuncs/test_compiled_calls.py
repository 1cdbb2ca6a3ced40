"""Ufuncs that compiled code calls, against the same calls made through NumPy."""

import textwrap

import numpy as np
import pytest
from harness import Row, build, project, pycc, signature_of, table
from optimizer.listing import Code
from ufuncs.comparing import gufunc, numbers, ufunc

SOURCE = """
import math

import numpy as np

def gap(a, b):
    return a - b if a > b else b - a

def weigh(a, b):
    return 2 * a + b

def root(x):
    return math.sqrt(x)

def parts(x):
    return x // 4, x > 0

def loud(x):
    print(x)
    return x

def smooth(x, weight, out):
    level = 0.0
    for i in range(len(x)):
        level += weight * (x[i] - level)
        out[i] = level

def product(a, b, out):
    for i, j in np.ndindex(out.shape):
        out[i, j] = (a[i] * b[:, j]).max()

def span(x, y, least, most):
    least[0], most[0] = (x + y).min(), (x + y).max()
"""
EXPORTS = {
    "gap": ufunc("f8(f8, f8)", "f4(f4, f4)", "u1(u1, u1)", identity=0),
    "weigh": ufunc("f8(f8, f8)"),
    "root": ufunc("f8(f8)"),
    "parts": ufunc("(i4)"),
    "loud": ufunc("i8(i8)"),
    "smooth": gufunc("(n),()->(n)", "void(f8[:], f8, f8[:])"),
    "product": gufunc("(m?,k),(k,n?)->(m?,n?)", "void(f8[:, :], f8[:, :], f8[:, :])"),
    "span": gufunc("(n),(n)->(),()", "void(f8[:], f8[:], f8[:], f8[:])"),
}
MATRIX, ROW = numbers(3, 5), numbers(5)
NARROW = MATRIX.astype("i2"), ROW.astype("f4")

# Each is a function of `a` and `b`, and has one or more pairs of them.
CALLS = {
    "gap(a, b) + 1": [(MATRIX, ROW), (MATRIX, ROW[:3]), (MATRIX[:0], ROW)],
    "gap(a, b), gap(b, 2), gap(a, 0.5), gap(1, a), gap(b, np.float64(2))": [NARROW],
    "gap(a, b)": [(ROW.astype("u1"), 7), (ROW.astype("u1"), 300)],
    "gap(a, b, out=a[::-1], where=b > 0)": [(MATRIX, ROW)],
    "gap.reduce(a), gap.reduce(a[:0]), weigh.reduce(a, 1), weigh.accumulate(b)": [(MATRIX, ROW)],
    "weigh.outer(b, a), weigh.reduceat(b, [0, 3, 1]), weigh.at(a, (0, [1, 1]), b[:2])": [
        (MATRIX, ROW)
    ],
    "root(a)[:1].sum() + b": [(abs(ROW), 1.0), (np.array([1.0, 4, -1]), 1.0)],
    "parts(a), parts(a, out=(a, None)), loud(b)": [(NARROW[0].astype("i4"), np.arange(3))],
    "product(a, b), product(b, b), product(b, a.T)": [(MATRIX, ROW)],
    "smooth(a, b) * 2": [(MATRIX, 0.5), (MATRIX.T, 0.25)],
    "smooth(a, b, axis=0), smooth(a, 0.5, out=a[::-1]), smooth(b, 1)": [(MATRIX, ROW)],
    "span(a, b), span(b, b), span(a, a, axis=0, keepdims=True)": [
        NARROW,
        (NARROW[0], NARROW[1][:2]),
    ],
}
NUMBERED = {f"call{number}": (code, pairs) for number, (code, pairs) in enumerate(CALLS.items())}


def function(name, code):
    return f"def {name}(a, b):\n    return {code}\n"


@pytest.fixture(scope="module")
def module():
    source = SOURCE + "".join(function(name, code) for name, (code, _) in NUMBERED.items())
    signatures = {name: signature_of(*pairs[0]) for name, (_, pairs) in NUMBERED.items()}
    return build(source, EXPORTS | signatures)


@pytest.mark.parametrize("name", NUMBERED, ids=list(CALLS))
def test_a_call_with_arrays_is_that_of_the_ufunc(module, name):
    code, pairs = NUMBERED[name]
    reference = eval(f"lambda a, b: ({code})", vars(module.native) | {"np": np})
    module.check_all(name, pairs, reference=reference)


def test_ufuncs_fuse():
    source = SOURCE + function("f", "(weigh(gap(a, b), a * b) + 1).sum()")
    exports = {"f": "(f8[::1], f8[::1])", "gap": EXPORTS["gap"], "weigh": EXPORTS["weigh"]}
    listed = pycc("check", "--print-ir=final", cwd=project(source, exports)).stdout
    code = Code(listed.split("== ")[1].splitlines())
    assert (code.allocations, code.count("call")) == (0, 0)
    assert code.count("load") > 0


def test_a_wrong_call_is_refused():
    cases = {
        "gap(a * 1j, b)": "no signature of `gap` takes (complex128, float64)",
        "gap(a)": "`gap` takes 2 inputs",
        "weigh.reduce(a[None], None)": "not reorderable",
        "root.reduce(a)": "needs a ufunc with two inputs",
        "smooth(a[0], b)": "at least 1 axes",
        "span(a, b, out=a)": "give 2 outputs",
    }
    source = SOURCE + "".join(function(f"f{k}", code) for k, code in enumerate(cases))
    exports = {f"f{k}": "(f8[:], f8[:])" for k in range(len(cases))}
    done = pycc("check", cwd=project(source, EXPORTS | exports))
    errors = done.stderr.split("error: ")[1:]
    for (code, message), error in zip(cases.items(), errors, strict=False):
        assert message in error
        assert code in error
    assert len(errors) >= len(cases)


test_numpys_vectorize = table(
    Row("np.vectorize(clipped)(a, b) * 2", (MATRIX, ROW), (MATRIX[:0], ROW)),
    Row("halves(a), np.vectorize(clipped, otypes=['f4'])(a, 1)", NARROW[0]),
    Row("np.vectorize(lambda x: 1 / x)(a)", ROW + 0.5, ROW * 0),
    Row(
        "np.vectorize(clipped)(top=b, x=a), np.vectorize(pick, excluded=[0])(b, i=[1, 0])",
        (MATRIX, ROW),
    ),
    Row("np.vectorize(lambda n: n - 1)(a)", np.arange(3, dtype="u8")),
    Row("np.vectorize(shown)(a)", np.arange(3)),
    preamble="""
        def clipped(x, top):
            return min(x, top)

        @np.vectorize
        def halves(n):
            return n // 2, n / 2

        def pick(a, i):
            return a[i]

        def shown(n):
            print(n)
            return n * n
    """,
)

DECORATED = """
    import numba
    import numpy as np
    from numba import float64, guvectorize, vectorize

    @vectorize(["i4(i4, i4)", float64(float64, float64)], identity=1)
    def times(a, b):
        return a * b

    @numba.vectorize
    def inverse(x):
        return 1 / x

    @guvectorize([(float64[:], float64, float64[:])], "(n),()->(n)", nopython=True)
    def shifted(x, by, out):
        for i in range(len(x)):
            out[i] = x[i - 1] + by

    def f(a, b):
        return times(a, b), times.reduce(a, None), inverse(b * 0), shifted(a, b[0], axis=0)
"""


def test_numbas_decorators():
    exports = {
        "f": "(f8[:, :], f8[:])",
        "times": ufunc("i4(i4, i4)"),
        "shifted": gufunc("(n),()->(n)", "void(f8[:], f8, f8[:])"),
    }
    module = build(textwrap.dedent(DECORATED), exports)
    theirs = module.python
    module.check("f", MATRIX, ROW)
    module.check("shifted", MATRIX, 2.0)
    module.check("times", np.array([3, 2**30], "i4"), np.int32(6))
    assert module.native.times.identity == theirs.times.identity == 1
