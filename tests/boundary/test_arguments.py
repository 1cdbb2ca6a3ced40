"""Which arguments an extension takes, and what it says of the others."""

import array
import ctypes
import decimal
import enum
import fractions
import gc
import mmap
import sys

import numpy as np
import pytest
from harness import build
from harness.operands import DTYPES, layouts, noise
from numpy.lib.stride_tricks import as_strided

SOURCE = """
def same(x):
    return x

def total(x):
    s = 0.0
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            s = 2 * s + x[i, j]
    return s

def first(x):
    return x[0]

def copy_first(source, target):
    target[0] = source[0]

def fill(x):
    x += 1

def weigh(pair, nothing):
    (count, scale), values = pair
    return count * scale * values[0]

def width(x):
    return x.itemsize

def element_width(x, factor):
    return x.itemsize

def longer(a, b=10):
    return a + b
"""
NAMES = [np.dtype(dtype).name for dtype in DTYPES]
INTEGERS = [name for name in NAMES if "int" in name]


def export(function, *signatures):
    return {"function": function, "signature": list(signatures)}


@pytest.fixture(scope="module")
def native():
    exports = {name: export("same", f"({name})") for name in NAMES}
    exports |= {f"{name}_array": export("first", f"({name}[::1])") for name in NAMES}
    exports |= {
        "total": "(f8[:, :])",
        "total_c": export("total", "(f8[:, ::1])"),
        "total_f": export("total", "(f8[::1, :])"),
        "first": "(f8[:])",
        "fill": "(f8[:, :])",
        "copy_first": "(f8[:], f8[:])",
        "weigh": "(Tuple((Tuple((i1, f8)), f8[:])), none)",
        "floats": export("same", "(f4)", "(f8)"),
        "numbers": export("same", "(c16)", "(f8)", "(i8)", "(b1)"),
        "width": ["(i1)", "(u2)", "(i4)", "(f4)"],
        "element_width": ["(f4[:], f4)", "(f8[:], f8)"],
        "longer": ["(i8)", "(f8, f8)"],
    }
    return build(SOURCE, exports).native


def refused(error, function, *arguments):
    with pytest.raises(error) as caught:
        function(*arguments)
    assert type(caught.value) is error
    return str(caught.value)


@pytest.mark.parametrize("name", INTEGERS)
def test_integers_are_taken_up_to_their_limits(native, name):
    function, limits = getattr(native, name), np.iinfo(name)
    for value in (limits.min, limits.max, np.dtype(name).type(limits.max), True, np.True_):
        assert function(value) == int(value)
        assert type(function(value)) is int
    for value in (limits.min - 1, limits.max + 1, 2**64, -(2**64)):
        message = refused(OverflowError, function, value)
        assert f"'x' must be an int ({limits.kind}{limits.bits // 8})" in message
        assert message.endswith(f"from {limits.min} to {limits.max}, not {value}")
    assert "bits" in refused(OverflowError, function, 10**5000)


def test_numbers_move_up_the_tower(native):
    class Index:
        def __index__(self):
            return 3

    three = enum.IntEnum("Count", "one two three").three
    for value in (3, three, Index(), np.int8(3), np.uint64(3), np.longlong(3)):
        assert (native.int64(value), native.float64(value), native.complex128(value)) == (3, 3, 3)
    for value in (0.5, np.float16(0.5), np.float32(0.5), np.float64(0.5), np.longdouble(0.5)):
        assert (native.float32(value), native.float64(value), native.complex64(value)) == (0.5,) * 3
    for value in (1 - 2j, np.complex64(1 - 2j), np.complex128(1 - 2j)):
        assert (native.complex64(value), native.complex128(value)) == (1 - 2j, 1 - 2j)
    assert native.float32(0.1) == float(np.float32(0.1))
    assert (native.float64(-1), native.int8(-1), native.float64(2**80)) == (-1, -1, 2**80)
    assert native.bool(np.True_) is True and native.bool(False) is False
    assert "'x'" in refused(OverflowError, native.float64, 10**400)


@pytest.mark.parametrize(
    ("name", "value", "came"),
    [
        ("int64", 1.0, "float"),
        ("int32", np.float32(1), "numpy.float32"),
        ("int64", np.timedelta64(1, "s"), "numpy.timedelta64"),
        ("int64", np.array(1), "a 0-dimensional int64 array"),
        ("bool", 1, "int"),
        ("float64", 1j, "complex"),
        ("float64", np.complex64(1), "numpy.complex64"),
        ("float64", "1", "str"),
        ("float64", None, "None"),
        ("float64", np.ones(1), "a 1-dimensional float64 array"),
        ("float64", decimal.Decimal(1), "Decimal"),
        ("float64", fractions.Fraction(1), "Fraction"),
    ],
)
def test_other_things_are_not_numbers(native, name, value, came):
    message = refused(TypeError, getattr(native, name), value)
    assert message.startswith(f"{name}() argument 'x' must be ")
    assert message.endswith(f", not {came}")


def test_an_error_while_converting_is_passed_on(native):
    class Broken:
        def __index__(self):
            raise KeyError("broken")

    for function in (native.int64, native.float64, native.numbers):
        refused(KeyError, function, Broken())


@pytest.mark.parametrize("name", NAMES)
def test_an_array_must_have_the_very_dtype(native, name):
    function = getattr(native, f"{name}_array")
    for code in [*np.typecodes["All"], "i4,i4"]:
        given = np.ones(2, code) if code in "?bhilqpnBHILQPNefdgFDG" else np.zeros(2, code)
        if given.dtype == name:
            assert function(given) == function(x=given) == function(memoryview(given)) == 1
        else:
            message = refused(TypeError, function, given)
            assert f"1-dimensional {name} array" in message
            shown = given.dtype if given.dtype.names else given.dtype.name
            assert message.endswith(f"not a 1-dimensional {shown} array")


def in_order(x):
    return sum(value * 2.0**power for power, value in enumerate(x.ravel()[::-1]))


@pytest.mark.parametrize("shape", [(3, 4), (1, 4), (3, 1), (0, 4)])
@pytest.mark.parametrize("wrap", [np.asarray, memoryview])
def test_layouts_are_judged_as_numpy_judges_them(native, shape, wrap):
    for x in [*layouts(shape), np.broadcast_to(noise(shape[1]), shape)]:
        want = pytest.approx(in_order(x), rel=1e-12)
        assert native.total(wrap(x)) == want
        for function, fits, order in (
            (native.total_c, x.flags.c_contiguous, "C"),
            (native.total_f, x.flags.f_contiguous, "Fortran"),
        ):
            if fits:
                assert function(wrap(x)) == want
            else:
                assert f"is not {order}-contiguous" in refused(TypeError, function, wrap(x))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_arrays_that_would_be_misread_are_refused(native):
    packed = np.zeros(3, [("x", "f8"), ("flag", "u1")])
    for value, said in [
        (np.ones((2, 2)), "not a 2-dimensional float64 array"),
        (np.ones(2, ">f8"), "non-native byte order"),
        (memoryview(np.ones(2, ">f8")), "format '>d'"),
        (np.zeros(17, "u1")[1:].view("f8"), "is not aligned"),
        (packed["x"], "is not aligned"),
        (np.broadcast_to(1.0, 2**57), "too large"),
        (np.ma.array([1.0]), "not a masked array"),
        ([1.0], "not list"),
        (np.float64(1), "not numpy.float64"),
        (bytes(8), "not a 1-dimensional bytes of format 'B'"),
    ]:
        message = refused(TypeError, native.first, value)
        assert message.startswith("first() argument 'x' must be a 1-dimensional float64 array")
        assert said in message
    assert "numpy.matrix" in refused(TypeError, native.total, np.matrix([[1.0]]))
    assert native.first(packed["x"][:1]) == 0


def test_only_a_written_array_must_be_writable(native):
    frozen, target = np.full(1, 5.0), np.zeros(1)
    frozen.flags.writeable = False
    native.copy_first(frozen, target)
    assert target[0] == 5
    for value in (frozen, memoryview(bytes(8)).cast("d")):
        message = refused(ValueError, native.copy_first, target, value)
        assert "'target'" in message and "read-only" in message


def test_a_written_array_must_not_overlap_itself(native):
    grid = np.zeros((4, 6))
    for x in (grid.T, grid[::-1, ::5], grid[1:, 1:].T[::-2], as_strided(grid, (1, 3), (0, 8))):
        native.fill(x)
        assert x.all()
    for strides in [(0, 8), (8, 8), (16, 8), (8, -8)]:
        x = as_strided(grid[1], (3, 3), strides)
        assert "overlap" in refused(TypeError, native.fill, x)
        assert native.total(x) == in_order(x)


def test_any_buffer_is_an_array(native, tmp_path):
    class Subclass(np.ndarray):
        pass

    for target in (
        array.array("d", [0]),
        (ctypes.c_double * 1)(),
        memoryview(bytearray(8)).cast("d"),
        memoryview(mmap.mmap(-1, 8)).cast("d"),
        np.memmap(tmp_path / "data", "f8", "w+", shape=1),
        np.zeros(1).view(Subclass),
    ):
        native.copy_first(array.array("d", [7]), target)
        assert target[0] == 7
    assert (native.uint8_array(b"a"), native.int64_array(array.array("q", [-2]))) == (97, -2)


def test_a_buffer_is_released_however_the_call_ends(native):
    values = array.array("d", [1])
    native.first(values)
    refused(TypeError, native.copy_first, values, None)
    refused(IndexError, native.copy_first, values, np.zeros(0))
    native.element_width(values, 1)
    values.append(2)


def test_tuples_and_none(native):
    values = np.array([4.0])
    assert native.weigh(((2, 3), values), None) == 24
    assert "not list" in refused(TypeError, native.weigh, [(2, 3), values], None)
    assert "not a tuple of 1" in refused(TypeError, native.weigh, ((2,), values), None)
    assert "'pair'" in refused(OverflowError, native.weigh, ((200, 3), values), None)
    assert "must be None, not int" in refused(TypeError, native.weigh, ((2, 3), values), 0)


def test_an_exact_signature_beats_a_conversion(native):
    assert native.floats(0.1) == 0.1
    assert native.floats(2**24 + 1) == 2**24 + 1
    for value in (True, 2, 2.5, 2j):
        assert type(native.numbers(value)) is type(value)
        assert type(native.numbers(np.array(value)[()])) is type(value)
    assert [native.width(kind(1)) for kind in (np.int8, np.uint16, np.int32)] == [1, 2, 4]
    assert [native.element_width(np.ones(1, kind), 1.5) for kind in ("f4", "f8")] == [4, 8]


def test_an_int_takes_a_width_that_holds_it_and_never_turns_float_for_want_of_one(native):
    assert [native.width(value) for value in (100, 1000, -1000)] == [1, 2, 4]
    refused(OverflowError, native.width, 2**40)
    refused(OverflowError, native.numbers, 2**70)


def test_signatures_of_several_lengths(native):
    results = [native.longer(1), native.longer(1.5), native.longer(1, 2), native.longer(b=2, a=1)]
    assert list(map(repr, results)) == ["11", "11.5", "3.0", "3.0"]


def test_a_call_that_fits_no_signature_lists_them(native):
    with pytest.raises(TypeError) as caught:
        native.element_width(np.ones(1, "i4"), factor=2.0)
    why = "argument 'x' must be a 1-dimensional {} array ({}[:]), not a 1-dimensional int32 array"
    assert str(caught.value).splitlines() == [
        "no signature of element_width() takes these arguments:",
        "    (f4[:], f4): " + why.format("float32", "f4"),
        "    (f8[:], f8): " + why.format("float64", "f8"),
    ]


def test_calls_leak_no_references(native):
    values, number, buffer = np.ones(2), 2**40, array.array("d", [1])
    watched = (values, values.dtype, number, buffer, np.dtype("f4"), native)

    def call_many_ways():
        native.first(values), native.first(x=buffer), native.numbers(number)
        native.floats(np.float32(1)), native.complex64(np.complex64(1))
        for function in (native.int8, native.total, native.weigh, native.element_width):
            for value in (values, number, buffer):
                with pytest.raises((TypeError, OverflowError)):
                    function(value)

    def census():
        gc.collect()
        sys._clear_type_cache()  # It keeps the new string that NumPy makes for each `dtype.name`.
        return [sys.getrefcount(it) for it in watched], sys.getallocatedblocks()

    call_many_ways()
    counts, blocks = census()
    for _ in range(300):
        call_many_ways()
    assert census()[0] == counts
    assert census()[1] - blocks < 100
