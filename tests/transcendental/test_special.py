"""`scipy.special`, beside SciPy."""

import sys

import numpy as np
from harness import Row, project, pycc, table
from harness.operands import noise

PREAMBLE = "import scipy.special\nfrom scipy import special\nfrom scipy.special import expit"
EDGES = [0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 1e-300, 1e300, np.inf, -np.inf, np.nan]
LINE = np.concatenate([EDGES, np.linspace(-29.9, 29.9, 400), np.geomspace(1e-20, 700, 200)])
MIDDLE = np.concatenate([EDGES, np.linspace(-25.3, 25.3, 90), np.geomspace(1e-20, 1e9, 30)])
UNIT = np.concatenate([EDGES, np.linspace(-1, 2, 301), np.geomspace(1e-300, 0.1), [1 - 1e-15]])
POSITIVE = np.array([0, 1e-3, 0.3, 1, 2.5, 9, 10, 40, 41.5, 170, 3000, 3100, -1, np.inf, np.nan])
SIGNED = np.array([-30, -3, -2.5, -0.5, 0, 1e-9, 1, 2, 3.5, 25, 160, 400, np.nan])
MATRIX = noise((3, 9))
HOLED = np.array([[0, -40, -50], [-np.inf] * 3, [np.inf, 1, np.inf], [np.nan, 1, 2], [800, 800, 3]])


def each(names, values, ulps):
    """Each element is compared for itself."""
    return [Row(f"special.{name}(a)", values, ulps=ulps) for name in names.split()]


def crossed(names, values, ulps):
    return [Row(f"special.{name}(a[:, None], a)", values, ulps=ulps) for name in names.split()]


test_functions = table(
    *each("erf expit expm1 log1p log_expit exprel entr gamma gammasgn", LINE, 16),
    *each("logit erfinv erfcinv ndtri", UNIT, 8),
    *each("i0 i0e i1 i1e", LINE, 32),
    # SciPy rounds a square on the way to the tails, and flushes what is subnormal.
    *each("erfc erfcx ndtr log_ndtr gammaln digamma psi", MIDDLE, 2000),
    Row("special.j0(a), special.j1(a)", LINE[LINE != 1e300], rtol=1e-14),
    Row("special.y0(a), special.y1(a)", LINE[abs(LINE) < 1e3][8:], LINE[8:11], rtol=1e-14),
    *crossed("xlogy xlog1py rel_entr", POSITIVE, 4),
    *crossed("gammainc gammaincc", POSITIVE, 20_000),
    *crossed("beta betaln comb", SIGNED, 20_000),
    Row("special.factorial(a)", np.arange(-2, 180), 2.5, ulps=8),
    Row("special.comb(a, 3, exact=True), special.factorial(a, exact=True)", -1, 2, 20),
    preamble=PREAMBLE,
)

test_arguments = table(
    Row("scipy.special.erf(a), special.gamma(a)", noise((2, 3), "i2") // 9000, 3.5, ulps=4),
    Row("special.ndtr(a), special.xlogy(2, a), special.logit(a)", UNIT[11:].astype("f4"), ulps=8),
    Row(
        "special.entr(a), special.rel_entr(2.0, a * np.float32(1))",
        np.arange(3, dtype="i1"),
        ulps=2,
    ),
    Row("special.expit(a, out=a), expit(0.0)", np.linspace(-30, 30, 99, dtype="f4")[::2], ulps=3),
    Row("special.erf(a)", 1j, refused="erf is not supported for complex"),
    preamble=PREAMBLE,
)

test_sums = table(
    Row("special.logsumexp(a), special.logsumexp(a, 1)", MATRIX, HOLED, ulps=8),
    Row("special.logsumexp(a, 1)", MATRIX[:, :0]),
    Row("special.logsumexp(a, 0, keepdims=True)", MATRIX.astype("f4"), np.arange(4), ulps=8),
    Row("special.logsumexp(a, 1, b, return_sign=True)", (MATRIX, MATRIX[0].round()), rtol=1e-14),
    Row("special.logsumexp(a, b=b)", (MATRIX, 0.0), (MATRIX, -1.0), (MATRIX, 2.0), rtol=1e-14),
    Row("special.softmax(a), special.log_softmax(a, 1)", MATRIX, HOLED, rtol=1e-14),
    preamble=PREAMBLE,
)


def test_verify_allows_the_listed_errors():
    source = f"{PREAMBLE}\ndef f(x): return special.ndtr(x), special.betaln(x, 3.5), special.i0e(x)"
    folder = project(source, {"f": "(f8[::1])"})
    done = pycc("verify", "--python", sys.executable, "--count", 10, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "Verified" in done.stderr
