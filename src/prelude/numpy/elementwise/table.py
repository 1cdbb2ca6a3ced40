"""NumPy's elementwise ufuncs: a name, a rule for choosing the loop, and a kernel."""

from ... import transcendental as real
from ...arithmetic import floats, integers
from ...intrinsics import primitive
from ..dtypes import bool_, uint8
from . import analytic, kernels, loops
from .analytic import either
from .ufunc import binary, dividing, splitting, unary

__all__ = [
    "abs", "absolute", "acos", "acosh", "add", "arccos", "arccosh", "arcsin", "arcsinh", "arctan",
    "arctan2", "arctanh", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and", "bitwise_count",
    "bitwise_invert", "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "cbrt", "ceil", "conj", "conjugate", "copysign", "cos", "cosh", "deg2rad",
    "degrees", "divide", "divmod", "equal", "exp", "exp2", "expm1", "fabs", "float_power", "floor",
    "floor_divide", "fmax", "fmin", "fmod", "frexp", "gcd", "greater", "greater_equal", "heaviside",
    "hypot", "invert", "isfinite", "isinf", "isnan", "lcm", "ldexp", "left_shift", "less",
    "less_equal", "log", "log1p", "log2", "log10", "logaddexp", "logaddexp2", "logical_and",
    "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "mod", "modf", "multiply",
    "negative", "nextafter", "not_equal", "positive", "pow", "power", "rad2deg", "radians",
    "reciprocal", "remainder", "right_shift", "rint", "sign", "signbit", "sin", "sinh", "spacing",
    "sqrt", "square", "subtract", "tan", "tanh", "true_divide", "trunc",
]  # fmt: skip

_ANY = loops.common("buifc")
_NOT_BOOL = loops.common("uifc")
_NOT_COMPLEX = loops.common("buif")
_BITS = loops.common("bui")
_NUMBERS = loops.numeric("uifc")
_REALS = loops.numeric("uif")
_INTEGERS = loops.numeric("ui")
_FLOATS = loops.inexact("f")
_INEXACT = loops.inexact("fc")

# Arithmetic.
add = binary("add", _ANY, kernels.add, identity=0)
subtract = binary("subtract", _NOT_BOOL, kernels.subtract)
multiply = binary("multiply", _ANY, kernels.multiply, identity=1)
divide = true_divide = binary("divide", loops.true_division, kernels.divide)
floor_divide = binary("floor_divide", _REALS, kernels.floor_divide)
remainder = mod = binary("remainder", _REALS, kernels.remainder)
fmod = binary("fmod", _REALS, kernels.fmod)
divmod = dividing("divmod", _REALS, kernels.divmod)
power = pow = binary("power", _NUMBERS, kernels.power, uniform=kernels.uniform_power)
float_power = binary("float_power", loops.double, kernels.float_power)
negative = unary("negative", _NOT_BOOL, kernels.negative)
positive = unary("positive", _NOT_BOOL, lambda x: x)
absolute = abs = unary("absolute", _ANY, kernels.absolute)
fabs = unary("fabs", _FLOATS, floats.fabs)
sign = unary("sign", _NOT_BOOL, kernels.sign)
conjugate = conj = unary("conjugate", _NUMBERS, kernels.conjugate)
square = unary("square", _NUMBERS, lambda x: kernels.multiply(x, x))
reciprocal = unary("reciprocal", _NUMBERS, kernels.reciprocal)
heaviside = binary("heaviside", _FLOATS, kernels.heaviside)
gcd = binary("gcd", loops.common("ui"), integers.gcd, identity=0)
lcm = binary("lcm", loops.common("ui"), kernels.lcm)

# Roots, exponentials and logarithms.
sqrt = unary("sqrt", _INEXACT, either(floats.sqrt, "csqrt"))
cbrt = unary("cbrt", _FLOATS, real.cbrt)
hypot = binary("hypot", _FLOATS, real.hypot, identity=0)
exp = unary("exp", _INEXACT, analytic.exp)
exp2 = unary("exp2", _INEXACT, analytic.exp2)
expm1 = unary("expm1", _INEXACT, analytic.expm1)
log = unary("log", _INEXACT, either(real.log, "clog"))
log2 = unary("log2", _INEXACT, analytic.log2)
log10 = unary("log10", _INEXACT, analytic.log10)
log1p = unary("log1p", _INEXACT, analytic.log1p)
logaddexp = binary("logaddexp", _FLOATS, analytic.logaddexp, identity=-floats.INF)
logaddexp2 = binary("logaddexp2", _FLOATS, analytic.logaddexp2, identity=-floats.INF)

# Angles and hyperbolic functions.
sin = unary("sin", _INEXACT, either(real.sin, "csin"))
cos = unary("cos", _INEXACT, either(real.cos, "ccos"))
tan = unary("tan", _INEXACT, either(real.tan, "ctan"))
arcsin = asin = unary("arcsin", _INEXACT, either(real.arcsin, "casin"))
arccos = acos = unary("arccos", _INEXACT, either(real.arccos, "cacos"))
arctan = atan = unary("arctan", _INEXACT, either(real.arctan, "catan"))
arctan2 = atan2 = binary("arctan2", _FLOATS, real.arctan2)
sinh = unary("sinh", _INEXACT, either(real.sinh, "csinh"))
cosh = unary("cosh", _INEXACT, either(real.cosh, "ccosh"))
tanh = unary("tanh", _INEXACT, either(real.tanh, "ctanh"))
arcsinh = asinh = unary("arcsinh", _INEXACT, either(real.arcsinh, "casinh"))
arccosh = acosh = unary("arccosh", _INEXACT, either(real.arccosh, "cacosh"))
arctanh = atanh = unary("arctanh", _INEXACT, either(real.arctanh, "catanh"))
radians = deg2rad = unary("radians", _FLOATS, kernels.radians)
degrees = rad2deg = unary("degrees", _FLOATS, kernels.degrees)

# Bits and truth.
bitwise_and = binary("bitwise_and", _BITS, lambda x, y: x & y, identity=-1)
bitwise_or = binary("bitwise_or", _BITS, lambda x, y: x | y, identity=0)
bitwise_xor = binary("bitwise_xor", _BITS, lambda x, y: x ^ y, identity=0)
invert = bitwise_not = bitwise_invert = unary("invert", _BITS, kernels.invert)
left_shift = binary("left_shift", _INTEGERS, lambda x, n: primitive("shl", x, n))
right_shift = binary("right_shift", _INTEGERS, lambda x, n: primitive("shr", x, n))
bitwise_left_shift = left_shift
bitwise_right_shift = right_shift
bitwise_count = unary("bitwise_count", _INTEGERS, kernels.bitwise_count, uint8)
logical_and = binary("logical_and", loops.logical, lambda x, y: x & y, bool_, identity=True)
logical_or = binary("logical_or", loops.logical, lambda x, y: x | y, bool_, identity=False)
logical_xor = binary("logical_xor", loops.logical, lambda x, y: x ^ y, bool_, identity=False)
logical_not = unary("logical_not", loops.logical, kernels.invert, bool_)

# Order.
equal = binary("equal", loops.comparison, kernels.equal, bool_)
not_equal = binary("not_equal", loops.comparison, kernels.not_equal, bool_)
less = binary("less", loops.comparison, kernels.less, bool_)
less_equal = binary("less_equal", loops.comparison, kernels.less_equal, bool_)
greater = binary("greater", loops.comparison, lambda x, y: kernels.less(y, x), bool_)
greater_equal = binary(
    "greater_equal", loops.comparison, lambda x, y: kernels.less_equal(y, x), bool_
)
maximum = binary("maximum", _ANY, kernels.maximum, reorderable=True)
minimum = binary("minimum", _ANY, kernels.minimum, reorderable=True)
fmax = binary("fmax", _ANY, kernels.fmax, reorderable=True)
fmin = binary("fmin", _ANY, kernels.fmin, reorderable=True)

# The parts of floats.
isnan = unary("isnan", _ANY, kernels.isnan, bool_)
isinf = unary("isinf", _ANY, kernels.isinf, bool_)
isfinite = unary("isfinite", _ANY, kernels.isfinite, bool_)
signbit = unary("signbit", _FLOATS, floats.sign_bit, bool_)
copysign = binary("copysign", _FLOATS, floats.copysign)
floor = unary("floor", _NOT_COMPLEX, lambda x: kernels.rounded("floor", x))
ceil = unary("ceil", _NOT_COMPLEX, lambda x: kernels.rounded("ceil", x))
trunc = unary("trunc", _NOT_COMPLEX, lambda x: kernels.rounded("trunc", x))
rint = unary("rint", _INEXACT, lambda x: kernels.rounded("rint", x))
modf = splitting("modf", _FLOATS, floats.modf)
frexp = splitting("frexp", _FLOATS, kernels.frexp)
ldexp = binary("ldexp", loops.scaling, floats.ldexp)
nextafter = binary("nextafter", _FLOATS, kernels.nextafter)
spacing = unary("spacing", _FLOATS, kernels.spacing)
