"""NumPy's scalar classes and constants, and questions about dtypes, answered at build time."""

from typing import Any

from ..arithmetic import floats
from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    promote,
    record,
    static_error,
)
from . import creation

__all__ = [
    "False_", "True_", "bool", "bool_", "byte", "can_cast", "cdouble", "complex64", "complex128",
    "complexfloating", "csingle", "double", "dtype", "e", "errstate", "euler_gamma",
    "finfo", "float32",
    "float64", "floating", "generic", "iinfo", "inexact", "inf", "int8", "int16", "int32", "int64",
    "int_", "intc", "integer", "intp", "iscomplexobj", "isrealobj", "isscalar", "issubdtype",
    "long", "longlong", "nan", "newaxis", "number", "pi", "promote_types", "result_type", "short",
    "signedinteger", "single", "ubyte", "uint", "uint8", "uint16", "uint32", "uint64", "uintc",
    "uintp", "ulong", "ulonglong", "unsignedinteger", "ushort",
]  # fmt: skip

bool_ = bool = dtype_of("bool").type
int8 = byte = dtype_of("int8").type
int16 = short = dtype_of("int16").type
int32 = intc = dtype_of("int32").type
int64 = int_ = intp = long = longlong = dtype_of("int64").type
uint8 = ubyte = dtype_of("uint8").type
uint16 = ushort = dtype_of("uint16").type
uint32 = uintc = dtype_of("uint32").type
uint64 = uint = uintp = ulong = ulonglong = dtype_of("uint64").type
float32 = single = dtype_of("float32").type
float64 = double = dtype_of("float64").type
complex64 = csingle = dtype_of("complex64").type
complex128 = cdouble = dtype_of("complex128").type

False_ = cast(False, bool_)
True_ = cast(True, bool_)
e = floats.E
euler_gamma = 0.5772156649015329
inf = floats.INF
nan = floats.NAN
newaxis = None
pi = floats.PI


def _abstract_class(kinds: str) -> Any:
    """`isinstance` asks `holds`."""
    return record(kinds=kinds, holds=lambda x: category(x) == "numpy" and kind(x) in kinds)


generic = _abstract_class("buifc")
number = _abstract_class("uifc")
integer = _abstract_class("ui")
unsignedinteger = _abstract_class("u")
signedinteger = _abstract_class("i")
inexact = _abstract_class("fc")
floating = _abstract_class("f")
complexfloating = _abstract_class("c")


def kind(x: Any) -> str:
    """One of "buifc", for a scalar, an array, a class or a dtype."""
    return dtype_of(x).kind


def strong(x: Any) -> Any:
    """The NumPy class of a scalar, an array, a class or a dtype."""
    return dtype_of(x).type


def result_class(*operands: Any) -> Any:
    return dtype_of(promote(*operands)).type


def real_class(x: Any) -> Any:
    return float32 if strong(x) is complex64 else float64 if kind(x) == "c" else strong(x)


def least(x: Any) -> Any:
    """The lowest value of a real dtype, as a Python number."""
    if kind(x) == "f":
        return -inf
    return -greatest(x) - 1 if kind(x) == "i" else False if kind(x) == "b" else 0


def greatest(x: Any) -> Any:
    """The highest value of a real dtype, as a Python number."""
    if kind(x) in "bf":
        return True if kind(x) == "b" else inf
    bits = 8 * dtype_of(x).itemsize
    return (1 << (bits - 1 if kind(x) == "i" else bits)) - 1


def dtype(dtype: Any, align: Any = False) -> Any:
    if category(dtype) in ("list", "other"):
        from .records import structured

        return structured(dtype, align)
    if category(dtype) not in ("type", "dtype", "str"):
        static_error(f"cannot interpret {describe(dtype)} as a data type")
    return dtype_of(dtype)


def result_type(*arrays_and_dtypes: Any) -> Any:
    # Only Python's numbers are weak, not their classes.
    return dtype_of(
        promote(*(x if category(x) == "python" else strong(x) for x in arrays_and_dtypes))
    )


def promote_types(type1: Any, type2: Any) -> Any:
    return dtype_of(promote(dtype(type1).type, dtype(type2).type))


def _kind_order(x: Any) -> int:
    letter = kind(x)
    return (
        0 if letter == "b" else 1 if letter == "u" else 2 if letter == "i" else 3 + (letter == "c")
    )


def can_cast(from_: Any, to: Any, casting: str = "safe") -> Any:
    if category(from_) == "python":
        static_error("np.can_cast() does not take Python numbers", "pass a dtype")
    if casting == "safe":
        return promote(strong(from_), strong(to)) is strong(to)
    if casting == "same_kind":
        return _kind_order(from_) <= _kind_order(to)
    if casting not in ("no", "equiv", "unsafe"):
        static_error("casting must be one of 'no', 'equiv', 'safe', 'same_kind' or 'unsafe'")
    return casting == "unsafe" or strong(from_) is strong(to)


def issubdtype(arg1: Any, arg2: Any) -> Any:
    if category(arg2) in ("type", "dtype", "str"):
        return dtype(arg1) is dtype_of(arg2)
    return dtype(arg1).kind in arg2.kinds


def isscalar(element: Any) -> Any:
    return category(element) in ("python", "numpy", "wide", "str")


def iscomplexobj(x: Any) -> Any:
    return kind(creation.asarray(x)) == "c"


def isrealobj(x: Any) -> Any:
    return not iscomplexobj(x)


def errstate(
    *, all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """Compiled code issues no floating-point warnings, so there are none to turn off."""
    for action in (all, divide, over, under, invalid):
        if action not in (None, "ignore", "warn"):
            static_error('`np.errstate` supports only "ignore" and "warn"')
    return record(__enter__=lambda: None)


def iinfo(int_type: Any) -> Any:
    if kind(int_type) not in "ui":
        static_error(f"np.iinfo() needs an integer type, not {dtype_of(int_type).name}")
    of = dtype_of(int_type)
    return record(min=least(of), max=greatest(of), bits=8 * of.itemsize, dtype=of, kind=of.kind)


def finfo(dtype: Any) -> Any:
    if kind(dtype) not in "fc":
        static_error(f"np.finfo() needs a float or complex type, not {dtype_of(dtype).name}")
    to = real_class(dtype)

    def pick(for_single: Any, for_double: Any) -> Any:
        return for_single if to is float32 else for_double

    eps = pick(1.1920928955078125e-07, floats.EPSILON)
    largest = pick(3.4028234663852886e38, floats.LARGEST)
    tiny = pick(1.1754943508222875e-38, floats.SMALLEST_NORMAL)
    return record(
        dtype=dtype_of(to),
        bits=pick(32, 64),
        eps=cast(eps, to),
        epsneg=cast(eps / 2, to),
        max=cast(largest, to),
        min=cast(-largest, to),
        tiny=cast(tiny, to),
        smallest_normal=cast(tiny, to),
        smallest_subnormal=cast(tiny * eps, to),
        resolution=cast(pick(1e-6, 1e-15), to),
        precision=pick(6, 15),
        nmant=pick(23, 52),
        nexp=pick(8, 11),
        iexp=pick(8, 11),
        machep=pick(-23, -52),
        negep=pick(-24, -53),
        minexp=pick(-126, -1022),
        maxexp=pick(128, 1024),
    )
