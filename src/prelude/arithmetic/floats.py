"""IEEE operations on Python floats and on NumPy floats of either width. None of them raises."""

from typing import Any

from ..intrinsics import cast, dtype_of, is_constant, libm, libm_where, primitive, type_of

INF = 1e999
NAN = primitive("abs", INF - INF)
LARGEST = 1.7976931348623157e308
SMALLEST_NORMAL = 2.2250738585072014e-308
EPSILON = 2.220446049250313e-16
PI = 3.141592653589793
E = 2.718281828459045
LN2 = 0.6931471805599453

# Beyond this a chain of multiplications is no faster than `pow`.
_LONGEST_CHAIN = 32


def like(x: Any, value: Any) -> Any:
    return cast(value, type_of(x))


def is_single(x: Any) -> bool:
    return dtype_of(x).itemsize == 4


def c_name(name: str, x: Any) -> str:
    """The name of libm's function for the width of `x`."""
    return f"{name}f" if is_single(x) else name


def fabs(x: Any) -> Any:
    return primitive("abs", x)


def sqrt(x: Any) -> Any:
    return primitive("sqrt", x)


def divide(x: Any, y: Any) -> Any:
    return primitive("div", x, y)


def fma(x: Any, y: Any, z: Any) -> Any:
    return primitive("fma", x, y, z)


def copysign(x: Any, sign: Any) -> Any:
    return primitive("copysign", like(sign, x), sign)


def is_nan(x: Any) -> Any:
    return x != x


def is_infinite(x: Any) -> Any:
    return fabs(x) == INF


def is_finite(x: Any) -> Any:
    return fabs(x) < INF


def is_whole(x: Any) -> Any:
    return x - primitive("trunc", x) == 0


def sign_bit(x: Any) -> Any:
    return copysign(1, x) < 0


def ldexp(x: Any, exponent: Any) -> Any:
    return libm(c_name("scalbln", x), x, cast(exponent, int))


def frexp(x: Any) -> tuple[Any, int]:
    exponent = 0
    if x != 0 and is_finite(x):
        exponent = cast(libm(c_name("logb", x), x), int) + 1
    return ldexp(x, -exponent), exponent


def modf(x: Any) -> tuple[Any, Any]:
    whole = primitive("trunc", x)
    return copysign(like(x, 0) if is_infinite(x) else x - whole, x), whole


def fmod(x: Any, y: Any) -> Any:
    """C's `fmod`. While the quotient is an exact integer, one fused multiply-add gives it."""
    size, step = fabs(x), fabs(y)
    quotient = primitive("trunc", divide(size, step))
    rest = fma(-quotient, step, size)
    if rest < 0:  # the division rounded up to an integer
        rest += step
    usual = (quotient < (1 << 23 if is_single(x) else 1 << 52)) & (step < INF)
    return libm_where(not usual, copysign(rest, x), c_name("fmod", x), x, y)


def floor_divmod(x: Any, y: Any) -> tuple[Any, Any]:
    """Python's `divmod`, and NumPy's for a zero divisor."""
    rest = fmod(x, y)
    quotient = divide(x - rest, y)
    if rest == 0:
        rest = copysign(0, y)
    elif (y < 0) != (rest < 0):
        rest += y
        quotient -= 1
    whole = primitive("floor", quotient)
    if quotient - whole > 0.5:
        whole += 1
    if quotient == 0:
        whole = copysign(0, divide(x, y))
    return divide(x, y) if y == 0 else whole, rest


def exact_sum(x: Any, y: Any) -> tuple[Any, Any]:
    """The rounded sum and its error (Knuth)."""
    total = x + y
    part = total - x
    return total, (x - (total - part)) + (y - part)


def exact_product(x: Any, y: Any) -> tuple[Any, Any]:
    """The rounded product and its error."""
    product = x * y
    return product, fma(x, y, -product)


def power(x: Any, y: Any) -> Any:
    """C's `pow`, with no call for the common constant exponents."""
    if is_constant(y) and y == 0.5:
        return like(x, INF) if x == -INF else sqrt(x) + 0.0
    if is_small_whole_constant(y):
        return whole_power(x, cast(y, int))
    return libm(c_name("pow", x), x, y)


def is_small_whole_constant(y: Any) -> Any:
    return is_constant(y) and -_LONGEST_CHAIN <= y <= _LONGEST_CHAIN and y == cast(y, int)


def whole_power(x: Any, n: int) -> Any:
    """`x ** n` for a constant, worked out at twice the precision and rounded once."""
    if n == 0:
        return like(x, 1)
    if n == 1:
        return x
    if n == 2:
        return x * x
    if n == -1:
        return divide(like(x, 1), x)
    if is_single(x):
        wide = _long_power(cast(x, float), n if n > 0 else -n)[0]
        return like(x, wide if n > 0 else divide(1.0, wide))
    high, low = _long_power(x, n if n > 0 else -n)
    if n > 0:
        return copysign(high + low, high) if is_finite(high) else high
    inverse = divide(like(x, 1), high)
    inverse += inverse * (fma(-inverse, high, like(x, 1)) - inverse * low)
    usual = (fabs(high) > 1e-270) & (fabs(high) < 1e270)
    return libm_where(not usual, inverse, "pow", x, like(x, n))


def _long_power(x: Any, n: int) -> tuple[Any, Any]:
    """`x ** n` by plain multiplication, and the error of that."""
    if n == 1:
        return x, like(x, 0)
    if n == 2:
        return exact_product(x, x)
    high, low = _long_power(x, n - 1 if n % 2 else n // 2)
    product, error = exact_product(high, x if n % 2 else high)
    return product, error + low * (x if n % 2 else high + high)
