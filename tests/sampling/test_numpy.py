"""`numpy.random` gives NumPy's own streams. Each row ends with a draw that shows where it stopped."""

import numpy as np
from harness import Row, table
from harness.operands import noise

NAN, INF = np.nan, np.inf
ERAS = ("np.random.RandomState(7)", "np.random.default_rng(7)")


def drawing(code, *inputs, makers=ERAS, **options):
    """`code` is an expression, or statements and then one, in which `r` is each generator."""
    *statements, last = code.split("; ")
    rest = "".join(f"{statement}\n" for statement in statements) + f"return ({last}), r.random()"
    return [
        Row(f"r = {maker}\n{rest}", *inputs, id=f"{maker[10:]} {code}"[:90], **options)
        for maker in makers
    ]


def legacy(code, *inputs, **options):
    return drawing(code, *inputs, makers=ERAS[:1], **options)


def current(code, *inputs, **options):
    return drawing(code, *inputs, makers=ERAS[1:], **options)


def pairs(firsts, seconds):
    return [(x, y) for x in firsts for y in seconds]


SHAPES = [-1.0, -0.0, 0.0, 1e-110, 1e-3, 0.4, 1.0, 1.5, 30.0, NAN]
SCALES = pairs([-2.5], [-1.0, -0.0, 0.0, 3.0, NAN])
CHANCES = [-0.1, 0.0, 1e-9, 0.02, 0.3, 0.5, 0.9, 1.0, 1.1, NAN]
URNS = [
    (g, b, n) for g in (-1, 0, 9, 400, 10**8) for b in (0, 30, 5000) for n in (0, 4, 10, 25, 420)
]

# Enough draws to reach the tails of the ziggurats, and the rare branches of the other methods.
DISTRIBUTIONS = {
    "standard_normal(200_000), r.standard_exponential(200_000), r.standard_cauchy(9)": [()],
    "uniform(a, b, 9)": pairs([1.0], [-2.0, 1.0, 3.5, INF, NAN]),
    "normal(a, b, 9), r.lognormal(a, b, 9), r.exponential(b, 9), r.rayleigh(b, 9)": SCALES,
    "laplace(a, b, 99), r.gumbel(a, b, 99), r.logistic(a, b, 99)": SCALES,
    "standard_gamma(a, 3000), r.gamma(a, 2.0, 9), r.weibull(a, 9)": SHAPES,
    "chisquare(a, 99), r.standard_t(a, 99), r.pareto(a, 99), r.power(a, 99)": SHAPES,
    "beta(a, b, 500), r.f(a, b, 99), r.wald(a, b, 99)": pairs(SHAPES, SHAPES[2:-1]),
    "noncentral_chisquare(a, b, 99), r.noncentral_f(a, 3, b, 9)": pairs(SHAPES[2:-1], SHAPES),
    "vonmises(a, b, 500)": pairs([-9.0, 3.141], [-1.0, 0.0, 1e-6, 0.5, 40.0, 1e7, NAN]),
    "triangular(0, a, b, 99)": pairs([-1.0, 0.0, 0.3], [0.0, 0.3, 2.0]),
    "poisson(a, 20_000)": [-1.0, 0.0, 0.1, 9.9, 10.0, 777.7, 1e12, 1e19, NAN],
    "binomial(a, b, 20_000)": pairs([-1, 0, 1, 40, 100, 5000, 10**10], CHANCES),
    "negative_binomial(a, b, 300)": pairs([0.0, 0.5, 40.0], CHANCES[:1] + CHANCES[2:]),
    "geometric(a, 3000)": CHANCES,
    "logseries(a, 3000)": CHANCES,
    "zipf(a, 3000)": [1.0, 1.01, 1.5, 9.0, NAN],
    "hypergeometric(a, b, c, 500)": URNS,
    "multinomial(a, b, (2, 9))": pairs(
        [-1, 0, 9, 900],
        [np.array(p) for p in ([0.2, 0, 0.5, 0.1], [1.0, 0], [0.9, 0.2, 0], [NAN], [-0.5, 1])],
    ),
    "dirichlet(a, 9), r.dirichlet(a)": [
        np.array(alpha) for alpha in ([2, 0.5, 9], [0.01, 0.05, 0.002], [0.01, 0, 0], [-1.0], [])
    ],
}

test_distributions = table(
    *(row for call, inputs in DISTRIBUTIONS.items() for row in drawing(f"r.{call}", *inputs))
)

VECTOR, MATRIX = np.arange(1.0, 4.0), noise((4, 3))
WIDTHS = "bool_", "int8", "uint16", "int32", "int64"
BOUNDS = pairs([-129, -3, 0, 1], [0, 2, 100, 256, 30_000, 2**32, 2**32 + 5, 2**63 - 1])

test_arguments = table(
    *drawing("r.normal(), r.poisson(3), r.random(()), r.normal(a[0], size=(0, 2))", VECTOR),
    *current("r.normal(a, b), r.binomial([[5], [50]], b / 4)", (MATRIX, VECTOR), (MATRIX, -VECTOR)),
    *current("r.normal(a, size=(b, 3))", *pairs([MATRIX, MATRIX[:1], MATRIX.T], [-1, 1, 4])),
    *legacy("r.rand(), r.rand(2, a), r.randn(), r.randn(a), r.random_sample(a)", 3, -1),
    *current("r.random(9, np.float32), r.standard_gamma(a, 999, np.float32)", 0.3, 1.0, 4.0),
    *current("r.standard_normal(99_999, 'f4'), r.standard_exponential(99_999, np.float32)"),
    *current("r.standard_exponential(9, method='inv'), r.random(dtype=np.float32) / 3"),
    *current("r.random(out=a)", MATRIX, MATRIX.T, MATRIX[::2]),
    *current("r.multinomial([[3], [70]], a)", np.full((3, 4), 0.25), np.full((3, 4), 0.5)),
    *current("r.random(3, np.int64)", refused="must be float32 or float64"),
    *current(
        "r.multivariate_normal(a, np.eye(3) + b, 4, method='cholesky')",
        (VECTOR, 1),
        (VECTOR, -1),
        (VECTOR[1:], 1),
        rtol=1e-14,
    ),
    *current("r.multivariate_normal(a, np.eye(3))", VECTOR, refused="cholesky"),
    *current("r.nope()", refused="nope"),
    *(row for t in WIDTHS for row in legacy(f"r.randint(a, b, 99, np.{t})", *BOUNDS)),
    *(row for t in WIDTHS for row in current(f"r.integers(a, b, 99, np.{t})", *BOUNDS)),
    *current(
        "r.integers(a, b, endpoint=True), r.integers(b, size=0)", *BOUNDS, (-(2**63), 2**63 - 1)
    ),
    *current("r.integers(2**64, size=3, dtype=np.uint64), r.integers(a, [[9], [2**40]])", VECTOR),
    *legacy("r.randint(a), r.randint([1, 2, 3], a, dtype=np.uint8)", 0, 3, 200, 300),
)

WEIGHTS = [np.array(p) for p in ([0.1, 0, 0.6, 0.3], [0.5, 0.5], [0.5] * 4, [2, -1, 0, 0.0])]
SAMPLES = [(0, 0), (0, 1), (9, -1), (9, 9), (9, 10), (500, 80), (20_000, 700), (20_000, 20_000)]

test_selection = table(
    *drawing(
        "r.shuffle(a), r.permutation(a), r.permutation(len(a))", noise(99), MATRIX.T, MATRIX[:0]
    ),
    *current("r.shuffle(a, 1), r.permutation(a, -1), r.permuted(a, axis=0)", MATRIX),
    *current("r.permuted(a), r.permuted(a, axis=1, out=a)", MATRIX, MATRIX.T),
    *drawing("r.choice(a), r.choice(a, (2, 3)), r.choice([2.5, 7])", 9, 0, VECTOR),
    *drawing("x = list(range(a)); r.shuffle(x); np.array(x), r.choice(x), r.permutation(x)", 9),
    *drawing("r.choice(a, b, replace=False)", *SAMPLES),
    *current("r.choice(a, b, False, shuffle=False)", *SAMPLES),
    *drawing(
        "r.choice(4, a, b, c), r.choice(4, p=c)",
        *((n, k, p) for n, k in pairs([3, 4], [True, False]) for p in WEIGHTS),
    ),
    *current("r.choice(a), r.choice(a, 2, False, axis=1)", MATRIX, aliasing=False),
)

SEEDS = [
    0,
    12345,
    2**32,
    2**63 - 1,
    -1,
    np.uint8(3),
    np.arange(700),
    np.array([5]),
    np.array([-1, 2]),
]

test_seeds = table(
    Row("np.random.RandomState(a).rand(700)", *SEEDS, np.arange(0)),
    Row("np.random.default_rng(a).random(3)", *SEEDS, np.arange(0), np.array([2**40, 0, 7])),
    Row(
        "np.random.default_rng(2**100 + 1).random(), np.random.default_rng((a, 2**70)).random()", 4
    ),
    Row("np.random.default_rng(1.5)", refused="a seed must be an integer"),
    Row("np.random.RandomState(1.5)", refused="a seed must be an integer"),
    Row("np.random.SeedSequence(a, spawn_key=(3, 1)).generate_state(5, np.uint64)", 9),
    Row("np.random.PCG64(a).random_raw(3), np.random.MT19937(a).random_raw((2, 2))", 9),
    *drawing(
        "r.normal(size=9), r.choice(2**40, 3)",
        makers=[
            "np.random.Generator(np.random.MT19937(5))",
            "np.random.RandomState(np.random.MT19937(5))",
            "np.random.default_rng(np.random.SeedSequence(5).spawn(3)[2])",
            "np.random.default_rng(np.random.PCG64(5).spawn(1)[0])",
        ],
    ),
    *current(
        "r.spawn(2); x, y = r.spawn(2); x.random(), np.random.default_rng(y).spawn(1)[0].random()"
    ),
    *legacy("x = r.randn(); r.seed(3); x, r.randn(), isinstance(r, np.random.Generator)"),
    *current("x = [g.random() for g in r.spawn(a)]; np.array(x), r.bit_generator.random_raw(1)", 3),
    Row("np.random.default_rng().random() != np.random.default_rng().random()"),
    Row("np.random.RandomState().random() != np.random.RandomState().random()"),
)

CALLS = """
    beta(2,3) binomial(9,.5) chisquare(2) choice(9) dirichlet((1,2)) exponential() f(2,3) gamma(2)
    geometric(.1) gumbel() hypergeometric(5,5,3) laplace() logistic() lognormal() logseries(.5)
    multinomial(5,(.5,.5)) negative_binomial(3,.5) noncentral_chisquare(2,1) noncentral_f(2,3,1)
    normal() pareto(2) permutation(4) poisson() power(2) rand() randint(9) randn() random()
    random_sample() ranf() rayleigh() sample() shuffle(a) standard_cauchy() standard_exponential()
    standard_gamma(2) standard_normal() standard_t(3) triangular(0,1,2) uniform() vonmises(0,1)
    wald(1,1) weibull(2) zipf(2)
"""

test_functions = table(
    Row("np.random.seed(1), " + ", ".join(f"np.random.{call}" for call in CALLS.split()), noise(9)),
)
