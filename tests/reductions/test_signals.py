"""Functions of sampled signals: convolution, derivatives, integrals and polynomials."""

import itertools

import numpy as np
from harness import Row, table
from harness.operands import noise

SIGNAL, MATRIX = noise(12), noise((5, 12))
TIMES = [np.cumsum(abs(noise(12, seed=1))), np.arange(12.0), np.arange(3.0)]
LENGTHS = list(itertools.product([0, 1, 2, 3, 4, 9, 2500], repeat=2))
COUNTS = [(noise(n, "i2"), noise(m, "i4", 1)) for n, m in LENGTHS]

test_convolution = table(
    *(
        Row(f"np.convolve(a, b, '{mode}'), np.correlate(a, b, '{mode}')", *COUNTS)
        for mode in ("full", "same", "valid")
    ),
    Row(
        "np.convolve(a, [0.25, 0.5, 0.25]), np.correlate(a, a[:4])",
        SIGNAL[::-1],
        noise(9, "c16"),
        rtol=1e-14,
    ),
    Row("np.convolve(a, a)", MATRIX, refused="must have one dimension"),
    Row(
        "np.hanning(a), np.hamming(a), np.blackman(a), np.bartlett(a)", -1, 0, 1, 2, 11, rtol=1e-14
    ),
    Row(
        "np.unwrap(a), np.unwrap(a, 5.0, 0)",
        3 * MATRIX,
        MATRIX[:, :0],
        np.pi * np.array([[0, 1, 0, -1, 2]]),
    ),
    Row("np.kaiser(a, b), np.i0(b)", *itertools.product([0, 1, 12], [0.0, 8.6, 40.0]), rtol=1e-13),
    Row("np.interp(a, a[0], a[1], period=b)", *((MATRIX, t) for t in (0.0, 1.5, -40.0))),
    Row("np.ediff1d(a), np.ediff1d(a, a[0], 7)", MATRIX, noise(1, "i2")),
    Row("np.cumulative_sum(a, axis=1, include_initial=True), np.cumulative_prod(a[0])", MATRIX),
    Row("np.unwrap(a, period=b)", *((noise(40, "i1") // np.int64(9), n) for n in (4, 5))),
)

test_calculus = table(
    Row("np.gradient(a)", SIGNAL, SIGNAL[:2], SIGNAL[:1], noise(9, "i1"), noise((3, 4), "f4")),
    Row("np.gradient(a, 0.3, b, edge_order=c)", *((MATRIX, t, k) for t in TIMES for k in (1, 2))),
    Row(
        "np.gradient(a, 0.1, axis=b, edge_order=2)",
        *((MATRIX[:n], k) for n in (2, 3) for k in (0, -1)),
    ),
    Row("np.gradient(a, 1, 2, 3)", MATRIX, refused="one for each axis"),
    Row("np.trapezoid(a), np.trapezoid(a, dx=0.1, axis=0)", MATRIX, MATRIX[:0], noise(9, "i4")),
    Row("np.trapezoid(a, b)", *((MATRIX, t) for t in (*TIMES, MATRIX**2))),
    Row("np.polyval(a, b)", *((SIGNAL, x) for x in (0.3, MATRIX, 1j)), (SIGNAL[:0], MATRIX)),
    Row("np.polyval([2, 0, 1], a), np.vander(a), np.vander(a, 3, True)", SIGNAL, noise(4, "i1")),
    Row("np.geomspace(a, b, c)", *itertools.product([1, -3, 0], [1e3, -0.1], [0, 1, 7]), ulps=32),
)

SERIES = [np.array(c, float) for c in ([2, -3, 0.5, 7, 1], [0, 4, 1, 0], [3], [0], [])]
BOTH, ORDERS = (
    list(itertools.product(SERIES, SERIES)),
    list(itertools.product(SERIES[:4], range(-1, 4))),
)
SERIAL = "np.polynomial.polynomial"

test_polynomials = table(
    Row("np.polyadd(a, b), np.polysub(a, b), np.polymul(a, b)", *BOTH, aliasing=False, ulps=2),
    Row("np.polydiv(a, b)", *BOTH),
    Row("np.polyder(a, b), np.polyint(a, b), np.polyint(a, b, [1, 2])", *ORDERS),
    Row("np.polyder([1, 2, 3]), np.polyint([1, 2, 3], k=4)"),
    *(
        Row(f"{SERIAL}.poly{name}(a, b)", *BOTH, aliasing=False)
        for name in ("add", "sub", "mul", "div")
    ),
    Row(f"{SERIAL}.polyder(a, b, 0.5), {SERIAL}.polyint(a, b, [1], 2, 3)", *ORDERS),
    Row(f"{SERIAL}.polyder(a, axis=1), {SERIAL}.polyint(a, 2, axis=1)", MATRIX),
    Row(f"{SERIAL}.polyval(a, b), {SERIAL}.polyval(2, [1, 2])", (SIGNAL, SIGNAL), (SIGNAL, MATRIX)),
    Row("np.polynomial.polyutils.trimseq(a), *np.polynomial.polyutils.as_series((a, 1))", *SERIES),
)
