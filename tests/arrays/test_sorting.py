"""Sorting, and what is found by it: quantiles, sets and positions in tables."""

import numpy as np
from harness import Row, build, table
from harness.operands import noise

RANDOM = np.random.default_rng(0)
DTYPES = ("?", "u1", "i2", "u8", "i8", "f4", "f8")
LENGTHS = (0, 1, 2, 7, 8, 9, 16, 17, 100, 1001)
VECTORS = [(RANDOM.random(n) * 40).astype(dtype) for dtype in DTYPES for n in LENGTHS]
SPECIAL = np.array([2.0, np.nan, -np.inf, 1.0, np.nan, np.inf, 2.0, 0.0] * 3)
PARTS = (1.0, np.nan, -2.0)
COMPLEX = np.array([complex(x, y) for x in PARTS for y in PARTS] * 2)
BLOCK = RANDOM.integers(0, 9, (3, 11, 4)).astype("f8")
BLOCKS = (BLOCK, BLOCK.T, BLOCK[::-1, ::2], BLOCK[:, :0], np.where(BLOCK == 8, np.nan, BLOCK))
ALONG_AXES = [(block, axis) for block in BLOCKS for axis in range(-4, 4)]
# Orders that give a partition bad pivots, or many equal items.
AWKWARD = [np.arange(999.0) % k for k in (1, 2, 250, 999)] + [abs(np.arange(-400.0, 400))]
# Keys that differ only in bits that do not fit beside a position.
CLOSE = np.append(1 + RANDOM.integers(0, 300, 700) * 2.0**-52, [-1e300, 1e300, -np.nan])
EXTREMES = [noise(300, dtype) for dtype in ("i1", "u2", "i4", "u4", "i8", "u8")]
LONG = np.stack([np.resize(SPECIAL, 703), CLOSE, RANDOM.normal(size=703)])

PREAMBLE = """
    def sides(rows, k):
        return np.sort(rows[..., :k]), rows[..., k].copy(), np.sort(rows[..., k:])
"""

test_sorting = table(
    Row("np.sort(a), np.argsort(a, kind='stable')", *VECTORS, SPECIAL, SPECIAL[::-3], COMPLEX),
    Row("np.sort(a, stable=True)", np.concatenate([SPECIAL, -SPECIAL])),
    Row("np.sort(a), np.argsort(a, stable=True)", *AWKWARD, CLOSE, *EXTREMES),
    Row("np.sort_complex(a)", COMPLEX, EXTREMES[0], SPECIAL),
    Row("np.sort(a, b), a.argsort(b, stable=True)", *ALONG_AXES),
    Row("np.sort(a, axis=None), np.argsort(a, None, 'stable')", *BLOCKS),
    Row("a.sort(axis=0)", *BLOCKS),
    Row("a[1::2].sort()", SPECIAL),
    Row("a.sort()", *BLOCKS, COMPLEX),
    Row("np.sort([a, 3, 1.5])", 2),
    Row("np.sort(a, kind='bubble')", SPECIAL, refused="`kind` must be"),
    Row("np.lexsort((a[0], a[1] > 3)), np.lexsort(a)", BLOCK[0].T, BLOCK[0, :0].T),
    Row(
        "np.partition(a, b)[b], np.sort(a[np.argpartition(a, (0, b))[:b]])",
        *((SPECIAL, k) for k in (0, 5, -1, 24)),
    ),
    Row("np.lexsort((a, a[::-1] * 1j), axis=0)", BLOCK),
    Row("np.lexsort((a, b))", (SPECIAL, SPECIAL[1:])),
    Row("np.lexsort(a)", BLOCK[0, :0]),
    Row(
        "sides(np.partition(a, b), b), sides(np.take_along_axis(a, a.argpartition(b), -1), b)",
        *((LONG, k) for k in (0, 200, -1, 703)),
        (EXTREMES[3], 100),
    ),
    Row("b = a.copy()\nb.partition(np.arange(1, 3), axis=0)\nreturn b", LONG),
    Row("np.partition(a, 1.5)", SPECIAL, refused="`kth` must be"),
    preamble=PREAMBLE,
)

SHARES = (0, 0.1, 0.5, 0.77, 1, 1.5, np.nan)

DIGITS, GRID = np.array([0, 3, 1, 4, 1, 5, 9, 2, 6, 5]), np.arange(41) / 40
SERIES = [DIGITS[:n] / 3 for n in (1, 2, 5, 10)] + [SPECIAL]
METHODS = """
    inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull
    median_unbiased normal_unbiased lower higher midpoint nearest
"""

test_quantiles = table(
    Row("np.median(a)", *VECTORS, SPECIAL, *AWKWARD, *BLOCKS),
    Row("np.median(a, axis=b)", *((block, axis) for block in BLOCKS for axis in (0, 1, -1, 3))),
    Row("np.median(a, (2, 0), keepdims=True), np.nanmedian(a, 1)", *BLOCKS[:3], BLOCKS[-1]),
    Row("np.quantile(a, b)", *((a, float(q)) for a in VECTORS[-20:] + AWKWARD for q in SHARES)),
    Row("np.percentile(a, [5, 50, 99.5], 1), np.nanpercentile(a, 25, keepdims=True)", *BLOCKS),
    Row("np.percentile(a, b)", *((a, np.arange(0, 101, 5)) for a in VECTORS[10:20] + [SPECIAL])),
    Row("np.percentile(a, [0, 50, 100])", -np.zeros(1), np.array([np.inf, 1, 2, -np.inf])),
    Row("np.quantile(a, 1), np.quantile(a, [0, 1])", SPECIAL, DIGITS),
    Row("np.nanquantile(a, (0.2, 0.9), 0)", BLOCKS[-1].astype("f4")),
    *(
        Row(f"np.quantile(a, b, method='{method}')", *((a, GRID) for a in SERIES))
        for method in METHODS.split()
    ),
    Row(
        "np.percentile(a, 30, method='hazen'), np.quantile(a, 0.5, method='lower')",
        DIGITS,
        DIGITS.astype("f4"),
    ),
    Row(
        "np.median(a, 0, a[1]), np.nanquantile(a, 0.3, 1, a[:, 0], False, 'nearest')",
        BLOCKS[-1],
    ),
    Row(
        "np.quantile(a, b, 0, method='inverted_cdf', weights=c)",
        *((a, GRID, w) for a in (DIGITS, DIGITS * np.nan) for w in (DIGITS, DIGITS * 0, -DIGITS)),
    ),
    Row(
        "np.nanpercentile(a, 40, 1, method='inverted_cdf', weights=np.isnan(a).cumsum(1) + 1)",
        BLOCKS[-1],
    ),
    Row("np.quantile(a, 0.5, weights=a)", SPECIAL, refused="takes `weights`"),
    Row("np.quantile(a, 0.5, method='middle')", SPECIAL, refused="the methods are"),
)

FLAGS = "return_index=True, return_inverse=True, return_counts=True"
PAIRS = [(x, y) for x in (BLOCK[0], BLOCKS[-1][1], BLOCK[0, :0]) for y in (SPECIAL, SPECIAL[:0])]
REPEATS = [DIGITS.reshape(5, 2) % 2 * 1.5, np.zeros((3, 0)), np.full((2, 2), np.nan)]

test_sets = table(
    Row("np.unique(a)", *VECTORS, SPECIAL, *BLOCKS),
    Row(f"np.unique(a, {FLAGS})", *VECTORS[-10:], SPECIAL, *BLOCKS),
    Row("np.isin(a, b), np.isin(a, [1, 4], invert=True), np.isin(2, b)", *PAIRS),
    Row("np.union1d(a, b), np.intersect1d(a, b), np.setdiff1d(a, b)", *PAIRS),
    Row(f"np.unique(a, {FLAGS}, axis=b)", *((a, k) for a in REPEATS for k in (0, -1, 2))),
    Row(
        "np.unique(a, equal_nan=False), np.sort(np.unique_values(a))",
        np.array([2, np.nan, 2, np.nan]),
    ),
    Row(
        "np.intersect1d(a, b, return_indices=True), np.setxor1d(a, b)",
        *PAIRS,
        (DIGITS, DIGITS[::3] + 1),
    ),
    Row(
        "np.intersect1d(a, b, True, True), np.setxor1d(a, b, True), np.setdiff1d(a, b, True)",
        (DIGITS[:4], DIGITS[3:9]),
    ),
    Row(
        "np.isin(a, b, kind='table'), np.isin(a, b * 2**60, invert=True)",
        *((DIGITS - k, DIGITS[:n] - 3) for k in (0, 5, 2**63 - 1) for n in (0, 4)),
    ),
)

TABLES = [np.sort(a) for a in (*VECTORS[-10:], SPECIAL)]
POINTS = np.concatenate([SPECIAL, TABLES[-3], np.linspace(-1, 41, 300)])
EDGES = [np.array(e, float) for e in ([], [2], [0, 2, 2, 9], [9, 2, 1], [1, 1], [0, 3, 1])]

test_searching = table(
    Row("np.searchsorted(a, b), a.searchsorted(b, 'right')", *((a, POINTS) for a in TABLES)),
    Row("np.searchsorted(a, 0.1), np.searchsorted([1, 3], a)", np.array([0, 0.1, 3], "f4")),
    Row("np.searchsorted(a, 2, sorter=b)", (SPECIAL, SPECIAL.argsort()), (SPECIAL, np.arange(3))),
    Row("np.digitize(a, b), np.digitize(a, b, right=True)", *((POINTS, e) for e in EDGES)),
    Row("np.interp(a, b, b * b)", *((POINTS, b) for b in TABLES[:1] + TABLES[2:-1])),
    Row(
        "np.interp(a, [0, 1, 2, 9], b, -1, right=7)",
        *((POINTS, SPECIAL[k : k + 4]) for k in range(6)),
    ),
    Row("np.interp(a, (0, 3), (1j, 2)), np.interp(a, (0, 3), (1, np.inf))", 1, 3, 7),
    Row("np.interp(1, a, a[1:])", SPECIAL),
)


def test_a_module_that_sorts_stays_small():
    source = "import numpy as np\ndef f(a): return np.sort(a), np.argsort(a, stable=True)"
    module = build(source, {"f": "(f8[::1],)"}, emit=["extension", "bytecode"])
    module.check("f", CLOSE)
    assert module.path.stat().st_size < 200_000
