"""The `math` module. Like CPython, it calls the C library and turns bad results into errors."""

from typing import Any

from .arithmetic import floats, integers, summation
from .arithmetic import gamma as lanczos
from .conversion import construct, index, number, real
from .intrinsics import (
    cast,
    category,
    counted,
    describe,
    libm,
    outlined,
    parts_of,
    primitive,
    static_error,
    type_of,
)
from .numpy.dtypes import float64
from .transcendental.twins import from_library

__all__ = [
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "comb", "copysign",
    "cos", "cosh", "degrees", "dist", "e", "erf", "erfc", "exp", "exp2", "expm1", "fabs",
    "factorial", "floor", "fma", "fmod", "frexp", "fsum", "gamma", "gcd", "hypot", "inf", "isclose",
    "isfinite", "isinf", "isnan", "isqrt", "lcm", "ldexp", "lgamma", "log", "log1p", "log2",
    "log10", "modf", "nan", "nextafter", "perm", "pi", "pow", "prod", "radians", "remainder", "sin",
    "sinh", "sqrt", "tan", "tanh", "tau", "trunc", "ulp",
]  # fmt: skip

e = floats.E
inf = floats.INF
nan = floats.NAN
pi = floats.PI
tau = 2 * pi


def check_domain(outside: Any) -> None:
    if outside:
        raise ValueError("math domain error")


def check_range(overflowed: Any) -> None:
    if overflowed:
        raise OverflowError("math range error")


def _partial(name: str, x: Any, is_outside: Any) -> float:
    """A function that is not defined everywhere."""
    x = real(x)
    check_domain(is_outside(x))
    return from_library(name, x)


def _growing(name: str, x: Any) -> float:
    """A function that can overflow."""
    x = real(x)
    result = from_library(name, x)
    check_range(floats.is_infinite(result) and floats.is_finite(x))
    return result


# Powers and logarithms.


def sqrt(x: Any, /) -> float:
    x = real(x)
    check_domain(x < 0)
    return floats.sqrt(x)


def cbrt(x: Any, /) -> float:
    return from_library("cbrt", real(x))


def exp(x: Any, /) -> float:
    return _growing("exp", x)


def exp2(x: Any, /) -> float:
    return _growing("exp2", x)


def expm1(x: Any, /) -> float:
    return _growing("expm1", x)


def log(x: Any, base: Any = None, /) -> float:
    if base is None:
        return _partial("log", x, lambda x: x <= 0)
    return _exact_log(x) / _exact_log(base)


def _exact_log(x: Any) -> float:
    """CPython's bits, on which `int(log(x, base))` depends."""
    check_domain(real(x) <= 0)
    return libm("log", real(x))


def log2(x: Any, /) -> float:
    return _partial("log2", x, lambda x: x <= 0)


def log10(x: Any, /) -> float:
    return _partial("log10", x, lambda x: x <= 0)


def log1p(x: Any, /) -> float:
    return _partial("log1p", x, lambda x: x <= -1)


def pow(x: Any, y: Any, /) -> float:
    x, y = real(x), real(y)
    result = floats.power(x, y)
    if not floats.is_finite(result) and floats.is_finite(x) and floats.is_finite(y):
        check_domain(x == 0 or floats.is_nan(result))
        check_range(True)
    return result


# Angles and hyperbolic functions.


def sin(x: Any, /) -> float:
    return _partial("sin", x, floats.is_infinite)


def cos(x: Any, /) -> float:
    return _partial("cos", x, floats.is_infinite)


def tan(x: Any, /) -> float:
    return _partial("tan", x, floats.is_infinite)


def asin(x: Any, /) -> float:
    return _partial("asin", x, lambda x: floats.fabs(x) > 1)


def acos(x: Any, /) -> float:
    return _partial("acos", x, lambda x: floats.fabs(x) > 1)


def atan(x: Any, /) -> float:
    return from_library("atan", real(x))


def atan2(y: Any, x: Any, /) -> float:
    return from_library("atan2", real(y), real(x))


def degrees(x: Any, /) -> float:
    return real(x) * (180 / pi)


def radians(x: Any, /) -> float:
    return real(x) * (pi / 180)


def sinh(x: Any, /) -> float:
    return _growing("sinh", x)


def cosh(x: Any, /) -> float:
    return _growing("cosh", x)


def tanh(x: Any, /) -> float:
    return from_library("tanh", real(x))


def asinh(x: Any, /) -> float:
    return from_library("asinh", real(x))


def acosh(x: Any, /) -> float:
    return _partial("acosh", x, lambda x: x < 1)


def atanh(x: Any, /) -> float:
    return _partial("atanh", x, lambda x: floats.fabs(x) >= 1)


# Special functions.


def erf(x: Any, /) -> float:
    return from_library("erf", real(x))


def erfc(x: Any, /) -> float:
    return from_library("erfc", real(x))


def gamma(x: Any, /) -> float:
    return _checked(lanczos.gamma(real(x)), real(x))


def lgamma(x: Any, /) -> float:
    return _checked(lanczos.log_gamma(real(x)), real(x))


def _checked(result: float, *arguments: float) -> float:
    """A NaN or an infinity is an error unless the arguments account for it."""
    if not floats.is_finite(result):
        any_nan, all_finite = False, True
        for x in arguments:
            any_nan |= floats.is_nan(x)
            all_finite &= floats.is_finite(x)
        check_domain(floats.is_nan(result) and not any_nan)
        check_range(all_finite)
    return result


# The parts of a float.


def fabs(x: Any, /) -> float:
    return floats.fabs(real(x))


def copysign(x: Any, y: Any, /) -> float:
    return floats.copysign(real(x), real(y))


def isnan(x: Any, /) -> bool:
    return floats.is_nan(real(x))


def isinf(x: Any, /) -> bool:
    return floats.is_infinite(real(x))


def isfinite(x: Any, /) -> bool:
    return floats.is_finite(real(x))


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    return are_close(real(a), real(b), real(rel_tol), real(abs_tol), floats.is_infinite)


def are_close(a: Any, b: Any, relative: float, absolute: float, is_infinite: Any) -> bool:
    if relative < 0 or absolute < 0:
        raise ValueError("tolerances must be non-negative")
    if a == b or is_infinite(a) or is_infinite(b):
        return a == b
    gap = abs(a - b)
    return gap <= relative * abs(b) or gap <= relative * abs(a) or gap <= absolute


def trunc(x: Any, /) -> int:
    if category(x) == "numpy" and type_of(x) is not float64:
        static_error(f"math.trunc() does not take {describe(x)}", "use int()")
    return construct(int, x)


def floor(x: Any, /) -> int:
    if type_of(number(x)) in (bool, int):
        return index(x)
    whole = construct(int, real(x))
    return primitive("sub", whole, cast(cast(whole, float) > real(x), int))


def ceil(x: Any, /) -> int:
    if type_of(number(x)) in (bool, int):
        return index(x)
    whole = construct(int, real(x))
    return primitive("add", whole, cast(cast(whole, float) < real(x), int))


def modf(x: Any, /) -> tuple[float, float]:
    return floats.modf(real(x))


def frexp(x: Any, /) -> tuple[float, int]:
    return floats.frexp(real(x))


def ldexp(x: Any, i: Any, /) -> float:
    if type_of(number(i)) not in (bool, int):
        static_error(f"math.ldexp() needs a Python int, not {describe(i)}", "convert it with int()")
    return _checked(floats.ldexp(real(x), i), real(x))


def fmod(x: Any, y: Any, /) -> float:
    return _checked(floats.fmod(real(x), real(y)), real(x), real(y))


def remainder(x: Any, y: Any, /) -> float:
    return _checked(from_library("remainder", real(x), real(y)), real(x), real(y))


def fma(x: Any, y: Any, z: Any, /) -> float:
    return _checked(floats.fma(real(x), real(y), real(z)), real(x), real(y), real(z))


def nextafter(x: Any, y: Any, /) -> float:
    return from_library("nextafter", real(x), real(y))


def ulp(x: Any, /) -> float:
    size = fabs(x)
    if size == floats.LARGEST:
        return size - nextafter(size, 0)
    return size if size == inf else nextafter(size, inf) - size


# Sums, products and lengths.


def _reals(iterable: Any) -> Any:
    length, item, unroll = parts_of(iterable)
    return counted(length, lambda i: real(item(i)), unroll)


def fsum(seq: Any, /) -> float:
    return summation.exact_total(_reals(seq))


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for x in iterable:
        start = start * x
    return start


def hypot(*coordinates: Any) -> float:
    return summation.norm(tuple(real(x) for x in coordinates))


def dist(p: Any, q: Any, /) -> float:
    length, first, unroll = parts_of(p)
    other_length, second, other_unroll = parts_of(q)
    if length != other_length:
        raise ValueError("both points must have the same number of dimensions")
    return summation.norm(
        counted(length, lambda i: real(first(i)) - real(second(i)), unroll and other_unroll)
    )


# Integers.


def gcd(*numbers: Any) -> int:
    result = 0
    for n in numbers:
        result = integers.gcd(index(n), result)
    return integers.absolute(result)


def lcm(*numbers: Any) -> int:
    result = 1
    for n in numbers:
        result = 0 if n == 0 else result // integers.gcd(result, index(n)) * index(n)
    return integers.absolute(result)


def isqrt(n: Any, /) -> int:
    n = index(n)
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    # Rounding can lift the root to the next integer, but never drops it below one.
    root = cast(floats.sqrt(cast(n, float)), int)
    return root - (primitive("mul", root, root) > n)


def factorial(n: Any, /) -> int:
    if index(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    return perm(n, n)


def perm(n: Any, k: Any = None, /) -> int:
    if k is None:
        return factorial(n)
    n, k = _counts(n, k)
    result = 1
    for i in range(k if k <= n else 0):
        result *= n - i
    return result if k <= n else 0


def comb(n: Any, k: Any, /) -> int:
    return _binomial(*_counts(n, k))


@outlined
def _binomial(n: int, k: int) -> int:
    result = 1
    for i in range(1, primitive("min", k, n - k) + 1):
        # Dividing first keeps every step within the size of the answer.
        common = integers.gcd(result, i)
        result = result // common * ((n - i + 1) // (i // common))
    return result if k <= n else 0


def _counts(n: Any, k: Any) -> tuple[int, int]:
    if index(n) < 0:
        raise ValueError("n must be a non-negative integer")
    if index(k) < 0:
        raise ValueError("k must be a non-negative integer")
    return index(n), index(k)
