"""Every ufunc against NumPy, on the edge values of each kind of dtype."""

import numpy as np
from harness import Row, signature_of, table
from scalars.samples import crossed, values

# NumPy's own vector routines are up to 4 ULP from the true value.
ROUGH = 6


def contiguous(*arguments):
    return signature_of(*arguments).replace("'A'", "'C'")


def rows(names, dtypes, arguments=None, **comparison):
    """One function for each dtype, which calls all of these ufuncs."""
    ufuncs = [getattr(np, name) for name in names.split()]
    unary = ufuncs[0].nin == 1
    code = ", ".join(f"np.{name}({'a' if unary else 'a, b'})" for name in names.split())
    for dtype in dtypes.split():
        given = (values(dtype),) if unary else crossed(*dtype.split(","))
        given = arguments(*given) if arguments else given
        yield Row(code, given, signature=contiguous(*given), id=f"{names} {dtype}", **comparison)


def unless_both_zero(x, y):
    """Which of two zeros is the larger varies with NumPy's build, and within one array."""
    keep = (x != 0) | (y != 0)
    return x[keep], y[keep]


def natural_exponents(x, y):
    return x[y >= 0], y[y >= 0]


def not_zero(x):
    return (x[x != 0],)


test_arithmetic = table(
    *rows("add multiply divide", "? i1 u8 f4 f8 i8,u8 i4,f4 u1,i1"),
    *rows("add subtract divide", "c8 c16 f8,c8"),
    *rows("multiply", "c8 c16", ulps=1),
    *rows("subtract", "u1 i8 f4 ?,i1"),
    *rows("floor_divide remainder fmod", "? i1 u4 i8 f4 f8"),
    *rows("divmod", "i4 f8"),
    *rows("power", "? i1 u8 i8", natural_exponents),
    *rows("power", "i4"),
    *rows("power float_power", "f4 f8 c16", ulps=ROUGH),
    *rows("gcd lcm", "i1 u2 i8"),
    *rows("heaviside copysign nextafter", "i2,u2 f4 f8"),
    *rows("negative positive sign", "i1 u4 f4 f8 c16"),
    *rows("absolute conjugate square", "? i1 u4 f4"),
    *rows("absolute conjugate square", "c8 c16", ulps=1),
    *rows("reciprocal", "i4 u1", not_zero),
    *rows("reciprocal", "f4 c16"),
)

ANALYTIC = ["exp exp2 expm1", "log log2 log10 log1p", "sin cos tan", "arcsin arccos arctan"]
ANALYTIC += ["sinh cosh tanh", "arcsinh arccosh arctanh"]

test_analytic_functions = table(
    *(row for names in ANALYTIC for row in rows(names, "f4 f8 c8 c16", ulps=ROUGH)),
    *rows("sqrt fabs radians degrees deg2rad rad2deg", "i2 u4 f4 f8"),
    *rows("sqrt", "c8 c16", ulps=1),
    *rows("cbrt", "i8 f4", ulps=ROUGH),
    *rows("hypot arctan2 logaddexp logaddexp2", "f4 f8", ulps=ROUGH),
)

COMPARISONS = "equal not_equal less less_equal greater greater_equal"

test_order_and_bits = table(
    *rows(COMPARISONS, "? i8,u8 u8,i1 i8,f8 f4 c16"),
    *rows("maximum minimum fmax fmin", "? i1 u8 f4 f8 c16", unless_both_zero),
    *rows("bitwise_and bitwise_or bitwise_xor left_shift right_shift", "? i1 u4 i8,u1"),
    *rows("invert bitwise_count", "? i1 u8"),
    *rows("logical_and logical_or logical_xor", "? i4,f4 c8,f8"),
    *rows("logical_not isnan isinf isfinite", "? i4 f4 f8 c16"),
)

test_parts_of_floats = table(
    *rows("floor ceil trunc", "? i4 f4 f8"),
    *rows("rint", "i4 f4 c16"),
    *rows("signbit", "i1 f4 f8"),
    *rows("modf frexp spacing", "i2 f4 f8"),
    *rows("ldexp", "f4,i8 f8,i2"),
)

test_other_names = table(
    *rows("abs conj acos acosh asin asinh atan atanh", "f8", ulps=ROUGH),
    *rows("atan2 mod pow true_divide", "f4", ulps=ROUGH),
    *rows("bitwise_left_shift bitwise_right_shift", "i2"),
    *rows("bitwise_invert bitwise_not", "i2"),
)

test_refusals = table(
    Row("np.sqrt(a)", values("u1"), refused="float16"),
    Row("np.hypot(a, 1)", values("i1"), refused="float16"),
    Row("-a", values("?"), refused="np.negative is not defined for bool"),
    Row("a & 1", values("f8"), refused="np.bitwise_and is not defined for float64"),
    Row("a // 2", values("c8"), refused="np.floor_divide is not defined for complex64"),
    Row("np.add(a, 'one')", values("f8"), refused="expected a number or an array"),
    Row("np.add(a, a, casting='no')", values("f8"), refused="casting"),
)
