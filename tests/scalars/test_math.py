"""`math` and `cmath` give CPython's very bits, and its exceptions."""

import math
from fractions import Fraction

import numpy as np
from harness import Row, build, table
from scalars.samples import (
    COMPLEXES,
    FLOAT_PAIRS,
    FLOATS,
    GREATEST,
    INF,
    INTS,
    LEAST,
    NAN,
    ORDINARY,
    SMALL_INTS,
    drawn,
    pairs,
)

UNARY = """acos acosh asin asinh atan atanh cbrt cos cosh degrees erf erfc exp exp2 expm1 fabs frexp
    isfinite isinf isnan log log1p log2 log10 modf radians sin sinh sqrt tan tanh ulp"""
BINARY = "atan2 copysign fmod isclose log nextafter pow remainder"
QUARTERS = [k / 4 for k in range(-30, 100)]
SUMMANDS = [*FLOATS, *[1e16, -1e16, 2.0**-53, 1.0] * 20]
SQUARES = [k * k + d for k in (94906267, 2**31 + 5, 3037000499) for d in (-1, 0, 1)]
COUNTS = pairs(SMALL_INTS)


def fitting(function, inputs):
    return [given for given in inputs if min(given) < 0 or function(*given) <= GREATEST]


test_math = table(
    *(Row(f"math.{name}(a)", *FLOATS) for name in UNARY.split()),
    *(Row(f"math.{name}(a, b)", *FLOAT_PAIRS) for name in BINARY.split()),
    *(Row(f"math.{name}(a)", *FLOATS, *QUARTERS, 171.7, -300.5) for name in ("gamma", "lgamma")),
    Row("math.sqrt(a), math.log(a, 2), math.exp(a)", 4, 0, True, np.float32(0.1), np.uint8(3)),
    Row("math.floor(a), math.ceil(a), math.trunc(a)", *ORDINARY, -0.0, 3.0, INF, NAN, GREATEST),
    Row("math.floor(a[0]), math.ceil(a[0])", np.array([2**53 + 1]), np.array([-2.5], "f4")),
    Row("math.floor(a)", 1e19, raises=OverflowError),
    Row("math.ldexp(a, b)", *pairs(FLOATS[:21], INTS)),
    Row("math.pow(a, 2), math.pow(a, 3)", *FLOATS, ulps=1),
    Row(
        "math.isclose(a, b, rel_tol=c, abs_tol=0.1)", (1, 1.05, 0.0), (9, 10.0, 0.1), (1, 1.0, -1.0)
    ),
    Row("math.pi, math.e, math.tau, math.inf, math.nan, math.copysign(1, math.nan)"),
    Row("math.sqrt(a)", 1j, refused="expected a real number", id="sqrt of complex"),
    Row("math.sin(a)", np.zeros(3), refused="expected a number", id="sin of an array"),
)

test_sums_and_lengths = table(
    Row("math.hypot(a, b)", *FLOAT_PAIRS),
    Row("math.hypot(a, b, c), math.hypot(a), math.hypot()", *drawn(FLOATS, 200, 3)),
    Row("math.dist(a, b)", ((1.0, 2), (4.5, -6)), (np.array(ORDINARY), np.array(ORDINARY[::-1]))),
    Row("math.dist(a, b)", (np.zeros(2), np.zeros(3)), id="points of different lengths"),
    Row("math.fsum(a)", *(np.array(xs) for n in (0, 2, 3, 9) for xs in drawn(SUMMANDS, 150, n))),
    Row("math.fsum(a)", ((0.1, 3, 0.2),), np.array([1e308, 1e308, -1e308]), id="fsum of others"),
    Row("math.prod(a), math.prod(a, start=0.5)", ((2, 3, 4),), np.array([100, 3], "i1")),
)

test_integers = table(
    Row("math.gcd(a, b)", *pairs(INTS[:-1]), (LEAST, 6), (np.int8(4), True)),
    Row("math.lcm(a, b), math.lcm(a, b, 4), math.gcd(a, b, 4), math.gcd(), math.lcm()", *COUNTS),
    Row("math.isqrt(a)", *INTS, *SQUARES),
    Row("math.factorial(a)", *range(-1, 21)),
    Row("math.factorial(a)", 21, GREATEST, raises=OverflowError, id="a large factorial"),
    Row("math.comb(a, b)", *fitting(math.comb, COUNTS), (GREATEST, GREATEST - 1)),
    Row("math.comb(a, b)", (67, 33), raises=OverflowError, id="a large binomial"),
    Row("math.perm(a, b)", *fitting(math.perm, COUNTS)),
    Row("math.factorial(a)", 3.0, refused="cannot be interpreted as an integer", id="of a float"),
)


def test_fma_rounds_once():
    """CPython has `math.fma` only from 3.13 on, so fractions stand in for it."""
    module = build("import math\ndef f(a, b, c): return math.fma(a, b, c)", {"f": "(f8, f8, f8)"})
    inputs = [(0.1, 10.0, -1.0), (1e308, 2.0, -1e308), (1e308, 2.0, 0.0), *drawn(ORDINARY, 50, 3)]
    module.check_all(
        "f", inputs, reference=lambda a, b, c: float(Fraction(a) * Fraction(b) + Fraction(c))
    )
    module.check("f", INF, 0.0, 1.0, raises=ValueError)


COMPLEX_UNARY = """acos acosh asin asinh atan atanh cos cosh exp isfinite isinf isnan log log10 sin
    sinh sqrt tan tanh"""
# Some releases of CPython raise OverflowError when the angle underflows.
WITH_ANGLES = [z for z in COMPLEXES if not (z.imag and abs(z.imag) < 1e-300 * z.real)]

test_cmath = table(
    *(Row(f"cmath.{name}(a)", *COMPLEXES) for name in COMPLEX_UNARY.split()),
    Row("cmath.phase(a), cmath.polar(a)", *WITH_ANGLES),
    Row("cmath.rect(a, b)", *FLOAT_PAIRS),
    Row("cmath.log(a, b)", *drawn(COMPLEXES, 200), (1j, 1 + 0j)),
    Row("cmath.isclose(a, b)", (1j, 1j + 1e-10), (1j, 1.1j), (complex(INF), complex(INF))),
    Row("cmath.sqrt(a), cmath.exp(a)", -4, -0.0, np.float32(2), np.complex64(1j)),
    Row("cmath.pi, cmath.e, cmath.tau, cmath.inf, cmath.infj, cmath.nan, cmath.nanj"),
)
