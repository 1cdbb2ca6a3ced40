"""NumPy's scalars, conversions to its dtypes, and questions about them."""

import numpy as np
from harness import Row, table
from scalars.samples import DTYPES, GREATEST, INF, INTEGER_DTYPES, LEAST, NAN, values


def each_pair(dtype):
    return [np.array([x, y], dtype) for x in values(dtype) for y in values(dtype)]


def each_value(*dtypes):
    return [np.array([x], dtype) for dtype in dtypes for x in values(dtype)]


def operation(code, dtypes, **comparison):
    inputs = [pair for dtype in dtypes.split() for pair in each_pair(dtype)]
    return Row(f"x, y = a\nreturn {code}", *inputs, id=code, **comparison)


test_operators = table(
    operation("x // y, x % y, divmod(x, y)", "? i1 u4 i8 f4 f8"),
    operation("x ** y", "? i1 u1 i8 f4 f8 c16"),
    operation("x ** 2, x ** 3, x ** 0.5, x ** -1.0", "i4 f4 f8", ulps=1),
    operation("x << y, x >> y, ~x", "? i1 u2 i8 u8"),
    operation("x + y, x - y, x * y, x / y, -x, +x, x == y, x < y, x >= y", "c8 c16"),
    operation("abs(x)", "? i1 u8 f4 c8 c16"),
    Row("a[0] ** b", (np.ones(1, "u1"), -1), (np.ones(1, "u1"), 300), (np.full(1, 3, "u1"), 7)),
    Row("a[0] * 0x9E3779B97F4A7C15, a[0] < 2**64, a[0] == 2**64 - 1", *each_value("u8")),
    Row("a[0] - a[0]", values("?"), refused="np.subtract is not defined for bool"),
    Row("np.sqrt(a), np.add(a, a), np.maximum(a, 2), np.floor(a), np.exp(0 * a)", 9, 0.25),
)

test_methods = table(
    Row(
        "x = a[0]\nreturn x.item(), x.tolist(), x.real, x.imag, x.conjugate()",
        *each_value("?", "i2", "c8"),
    ),
    Row(
        "x = a[0]\nreturn x.ndim, x.shape, x.size, x.itemsize, x.any(), x.all(), x.max(), x.copy()",
        values("f4"),
    ),
    Row("a[0].sum() * 100, a[0].mean()", values("i1")[2:]),
    Row("a[0].astype(np.int16), a[0].clip(0, 2), a[0].dtype == np.float32", np.array([7.5], "f4")),
    Row("round(a[0], 1), round(a[0], -1), a[0].round()", *each_value("f4", "f8")),
    Row("round(a[0]), round(a[0], -1), a[0].bit_count()", *each_value("i2")[:7]),
    Row("a[0].view(np.int32), a[0].T", *each_value("f4")),
    Row("a[0].item()", np.array([2**63], "u8"), raises=OverflowError),
    Row("a.item()", 1.0, refused="has no attribute `item`"),
)

PYTHON_INTS = [0, 127, 128, 255, 256, -1, -128, -129, 2**31, 2**32, GREATEST, LEAST]
PYTHON_FLOATS = [
    2.9,
    -0.9,
    -1.0,
    255.9,
    256.0,
    -128.9,
    2.0**31,
    2.0**63,
    -(2.0**63),
    2.0**64,
    NAN,
    INF,
]
NUMPY_VALUES = [np.array([x]) for x in (5, 300, -1, 2**40, 2.9, -1.5, 300.5, 3 + 1j)]
NUMPY_VALUES += [np.array([2**63 + 5], "u8")]

test_conversions = table(
    *(Row(f"np.{np.dtype(dtype).name}(a)", True, *PYTHON_INTS, *PYTHON_FLOATS) for dtype in DTYPES),
    Row(
        "a[0] = b",
        *(
            (np.zeros(1, d), x)
            for d in ("?", "i1", "u1", "u8", "f4")
            for x in PYTHON_INTS + PYTHON_FLOATS
        ),
    ),
    Row(
        "a[0] = b[0]",
        *((np.zeros(1, d), x) for d in ("i1", "u1", "i8", "f4") for x in NUMPY_VALUES),
        (np.zeros(1, "i8"), np.array([NAN])),
    ),
    Row("np.int8(a[0]), np.uint16(a[0]), np.uint32(a[0]), np.float32(a[0])", *NUMPY_VALUES),
    Row("int(a[0]), float(a[0]), complex(a[0])", *NUMPY_VALUES[:-1]),
    Row("np.float32(a), np.int64([1, 2]), np.complex64(1, 2), np.uint64(2**64 - 1)", np.ones(2)),
    Row("np.int64(2**63)", refused="out of bounds for int64"),
    Row("a[0] = 1j", np.zeros(1), refused="cannot convert complex to float64"),
)

FINFO = """bits eps epsneg max min tiny smallest_normal smallest_subnormal resolution precision nmant
    nexp iexp machep negep minexp maxexp"""

ALIASES = """bool_ byte short int_ intp long longlong ubyte ushort uintc uint uintp ulong ulonglong
    single csingle cdouble"""
ABSTRACT = ["number", "signedinteger", "unsignedinteger", "complexfloating"]

test_dtypes = table(
    Row(", ".join(f"np.zeros(0, np.{name})" for name in ALIASES.split()), id="aliases"),
    Row(
        ", ".join(f"np.issubdtype(a.dtype, np.{name})" for name in ABSTRACT),
        *map(values, ["?", "u2", "i4", "c8"]),
        id="abstract classes",
    ),
    Row(
        "f = np.finfo(a.dtype)\nreturn " + ", ".join(f"f.{name}" for name in FINFO.split()),
        *map(values, ["f4", "f8", "c8"]),
        id="finfo",
    ),
    Row(
        "i = np.iinfo(a.dtype)\nreturn i.min, np.uint64(i.max), i.bits",
        *map(values, INTEGER_DTYPES),
    ),
    Row(
        "np.zeros(0, np.result_type(a, b)), np.zeros(0, np.result_type(a, 1.0)), "
        "np.zeros(0, np.promote_types(a.dtype, float)), np.can_cast(a.dtype, b.dtype), "
        "np.can_cast(a.dtype, b.dtype, 'same_kind')",
        *(
            (values(x), values(y))
            for x in ("?", "i1", "u8", "f4")
            for y in ("u1", "i4", "f4", "c8")
        ),
        id="promotion",
    ),
    Row(
        "np.issubdtype(a.dtype, np.integer), np.issubdtype(a.dtype, np.inexact), "
        "np.issubdtype(a.dtype, float), a.dtype == np.dtype('f8'), a.dtype != float, "
        "np.iscomplexobj(a), np.isrealobj(a), np.isscalar(a), np.isscalar(a[0])",
        *map(values, ["?", "u2", "f4", "f8", "c16"]),
        id="classes",
    ),
    Row(
        "np.pi, np.e, np.euler_gamma, np.inf, np.nan, np.newaxis, np.True_, np.False_, np.intc(1), np.double(1)"
    ),
    Row("np.finfo(np.int32).eps", refused="needs a float or complex type"),
)
