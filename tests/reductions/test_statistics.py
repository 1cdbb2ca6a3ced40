"""Histograms, covariances, and the reductions that pass over NaN."""

import numpy as np
from harness import Row, table
from harness.operands import noise

SAMPLES, MATRIX = noise(300), noise((5, 40))
GAPS = np.where(noise((5, 40), "?"), np.nan, MATRIX)
HOLED = [GAPS, GAPS.T, np.where(np.arange(40) == 3, np.nan, MATRIX), GAPS[:0], GAPS.astype("f4")]
DIGITS = noise(200, "u1") % 10

test_without_nan = table(
    Row("np.nansum(a), np.nanprod(a, 0), np.nancumsum(a, 1)", GAPS, GAPS[:0], DIGITS[None]),
    Row("np.nanmin(a), np.nanmax(a, 0), np.nanmin(a, 1, keepdims=True)", *HOLED),
    Row("np.nanargmin(a), np.nanargmax(a, 1)", *HOLED),
    Row("np.nanargmax(a, 0)", HOLED[2]),
    Row("np.nanmean(a), np.nanmean(a, 0)", *HOLED[2:], GAPS, DIGITS),
    Row("np.nanvar(a, 0, ddof=2), np.nanstd(a, keepdims=True)", *HOLED[2:], GAPS),
    Row("np.nancumprod(a, 0), np.nansum(a, 0, None, a[0], False, 2, a < 1)", GAPS),
    Row("np.nanmax(a, 1, initial=-1, where=a < 1), np.nanmean(a, 0, 'f4', where=a != 0)", GAPS),
    Row("np.nanstd(a, 0, None, a[0], 1), np.nanvar(a, mean=0.5, correction=1)", GAPS),
    Row("np.var(a, 0, mean=a[:1]), np.std(a, ddof=b, correction=1)", (MATRIX, 0), (MATRIX, 1)),
    Row("np.nanmean(a, dtype=int)", GAPS, refused="must be inexact"),
)

# Values that lie exactly on edges, and more than NumPy weighs at a time.
TENTHS, MANY = np.arange(-3, 14) / 10, noise(70_000)
EDGES = [np.array(e, float) for e in ([-1, 0, 0, 0.5, 1], [0.3], [2, 1])]
SPREADS = [SAMPLES, TENTHS[:1], TENTHS[:0], GAPS[0], DIGITS]

test_histograms = table(
    Row(
        "np.bincount(a, minlength=b)", *((a, n) for a in (DIGITS, DIGITS[:0]) for n in (-1, 0, 20))
    ),
    Row(
        "np.bincount(a, b)",
        *((DIGITS.astype(int) - k, SAMPLES[:n]) for k, n in [(0, 200), (1, 200), (0, 9)]),
    ),
    Row("np.histogram(a)", SAMPLES, SAMPLES[:1], SAMPLES[:0], GAPS[0], MATRIX.astype("f4"), DIGITS),
    Row(
        "np.histogram(a, b, (0, c), density=True)",
        *((TENTHS, n, top) for n in (0, 7, 10) for top in (-1, 0, 1)),
    ),
    Row("np.histogram(a, b)", *((a, e) for a in (TENTHS, GAPS[0]) for e in EDGES)),
    Row("np.histogram(a, 5, weights=a), np.histogram(a, [-9, 0, 1, 4], weights=a)", MANY, TENTHS),
    Row("np.histogram(a, 'auto'), np.histogram(a, 'fd', (0, 2))", *SPREADS),
    *(
        Row(f"np.histogram_bin_edges(a, '{rule}')", *SPREADS[:4])
        for rule in ("doane", "rice", "scott", "sqrt", "sturges")
    ),
    Row("np.histogram(a, 'stone')", SAMPLES, refused="estimator 'stone'"),
    Row(
        "h, e = np.histogramdd(a, (2, 3, [0, 1, 9]), density=True)\nreturn h, *e",
        MATRIX[:3].T,
        MATRIX.T,
    ),
    Row("np.histogramdd((a, a * a, -a), 3, weights=a)[0]", SAMPLES),
    Row("np.histogramdd(a)[0]", MATRIX, refused="not known at build time"),
    Row(
        "np.histogram2d(a, b), np.histogram2d(a, b, (2, [0, 1, 5]), density=True)",
        (MATRIX[0], MATRIX[1]),
        (TENTHS, SAMPLES),
    ),
    Row("np.histogram2d(a, a, 5, [[0, 1], [-1, 0.5]], weights=a)", TENTHS),
)

test_covariance = table(
    Row(
        "np.cov(a), np.corrcoef(a)", MATRIX, MATRIX[:, :1], SAMPLES, noise((3, 9), "c8"), rtol=1e-13
    ),
    Row("np.cov(a, rowvar=False, bias=True), np.cov(a[0], a[1], ddof=3)", MATRIX, rtol=1e-13),
    Row("np.corrcoef(a, a * a)[0, 1]", DIGITS, rtol=1e-13),
    Row(
        "np.cov(a, fweights=b), np.cov(a, ddof=2, fweights=b + 0, aweights=abs(a[0]))",
        *((MATRIX, w) for w in (DIGITS[:40] * 1.0, DIGITS[:40] / 2, DIGITS[:40] - 1.0, np.ones(3))),
        rtol=1e-13,
    ),
    Row("np.cov(a, aweights=a[1] ** 2, dtype='f4'), np.corrcoef(a, dtype='f4')", MATRIX, rtol=1e-5),
    Row("np.cov(a)", MATRIX[:1], raises=ValueError),
)
