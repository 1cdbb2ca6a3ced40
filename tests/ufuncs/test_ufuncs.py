"""Exported ufuncs, against those of NumPy that compute the same."""

import inspect
import itertools
import math
import signal
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import assert_flat, build
from ufuncs.comparing import BOTH, agree, numbers, ufunc

SOURCE = '''
import math

import numpy as np

class TooDeep(LookupError):
    pass

def subtract(a, b):
    """One less the other."""
    return a - b

def add(a, b):
    return a + b

def maximum(a, b):
    return a if a > b else b

def bitwise_and(a, b):
    return a & b

def less(a, b):
    return a < b

def split(a, b):
    return a // b, a % b

def negative(z, factor=-1):
    return z * factor

def root(x):
    return math.sqrt(x)

def ratio(a, b):
    if b == 7:
        raise TooDeep(f"{a:.0f} over seven")
    return a / b

def grow(a, b):
    return a * b + a - b

def narrow(x):
    if x != 9:
        return x * 3

def shout(n):
    print("at", n)
    return 10 // n

def spin(n):
    total = 0.0
    for i in range(n):
        total += i
    return total

def spare(n):
    return np.arange(n).sum() + len([k for k in range(n)]) // (n - 5)
'''
EXPORTS = {
    "subtract": ufunc("f8(f8, f8)", "f4(f4, f4)", "i2(i2, i2)"),
    "add": ufunc("f8(f8, f8)", identity=0),
    "maximum": ufunc("f8(f8, f8)", identity="reorderable"),
    "bitwise_and": ufunc("(u1, u1)", identity=-1),
    "less": ufunc("(f8, f8)"),
    "split": ufunc("(i4, i4)"),
    "negative": ufunc("c16(c16)"),
    "root": ufunc("f8(f8)"),
    "ratio": ufunc("f8(f8, f8)"),
    "grow": ufunc("i8(i8, i8)"),
    "narrow": ufunc("i1(i8)"),
    "shout": ufunc("i8(i8)"),
    "spin": ufunc("f8(i8)"),
    "spare": ufunc("i8(i8)"),
}
VIEWS = ["a[:{n}]", "a[5 : 5 + {n}]", "a[::-1][:{n}]", "a[::3][:{n}]", "a[7:8]", "a[7]"]


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS, emit=BOTH)


def test_it_is_a_ufunc(module):
    subtract, split = module.native.subtract, module.native.split
    assert type(subtract) is np.ufunc
    assert (subtract.__name__, subtract.signature, subtract.identity) == ("subtract", None, None)
    assert subtract.types == ["hh->h", "ff->f", "dd->d"]
    assert "One less the other." in inspect.getdoc(subtract)
    assert (split.nin, split.nout, split.types) == (2, 2, ["ii->ii"])
    assert (module.native.add.identity, module.native.less.types) == (0, ["dd->?"])
    assert set(EXPORTS) <= set(module.native.__all__)


@pytest.mark.parametrize(("dtype", "n"), [("f8", 3), ("f8", 133), ("f4", 9), ("i2", 9)])
def test_every_pair_of_views(module, dtype, n):
    pairs = itertools.product(VIEWS, [it.replace("a", "b") for it in VIEWS])
    uses = [f"f({x}, {y})".format(n=n) for x, y in pairs]
    agree(module, "subtract", np.subtract, uses, *numbers(2, 400, dtype=dtype))


@pytest.mark.parametrize("n", [2, 21])
def test_an_output_that_overlaps_the_inputs(module, n):
    triples = itertools.product(VIEWS[:5], VIEWS[:3], [*VIEWS[:4], "a[1 : 1 + {n}]"])
    uses = [f"f({x}, {y}, out={out})".format(n=n) for x, y, out in triples]
    agree(module, "subtract", np.subtract, uses, numbers(64))


@pytest.mark.parametrize("n", [127, 128, 129, 513, 16383, 16384, 16385, 50_000])
def test_lengths_around_those_of_the_blocks(module, n):
    a, b = numbers(2, n)
    for x, y in (a, b), (a, 3.0), (2.0, b), (a[::-1], b), (a.astype("i2"), np.int16(5)):
        np.testing.assert_array_equal(module.native.subtract(x, y), x - y, strict=True)
    np.testing.assert_array_equal(module.native.root(abs(a)), np.sqrt(abs(a)))
    np.testing.assert_array_equal(module.native.subtract(a, b, out=a.copy()), a - b)


def test_broadcasting_casts_and_keywords(module):
    uses = [
        *("f(a, b)", "f(a.T, a.T[::-1])", "f(a[:, None], a)", "f(a[:0], b)", "f(a, b[:3])"),
        *("f(1.5, 2)", "f([1, 2], 0.5)", "f(a.astype('f4'), 2)", "f(a.astype('f4'), b)"),
        *("f(a.astype('>f8'), b.astype('i4'))", "f(a, b, dtype='f4')", "f(a, 'text')"),
        *("f(a, b, a)", "f(a, b, out=a[::-1])", "f(a, b, out=b)", "f(a, b, out=a.astype('f4'))"),
        *("f(a, b, out=a.astype('i2'))", "f(a, b, out=a.astype('i2'), casting='unsafe')"),
        *("f(a, b, out=a, where=b > 0)", "f(a, 1, out=a[:, ::-1], where=a < 9)"),
        "f(np.ma.masked_less(a, 0), b).filled(99)",
        "f(np.frombuffer(b'.' + b.tobytes(), offset=1), b)",
    ]
    agree(module, "subtract", np.subtract, uses, numbers(5, 9), numbers(9))
    with pytest.raises(TypeError, match="ufunc 'subtract' not supported for the input types"):
        module.native.subtract(1j, 2)


@pytest.mark.parametrize("name", ["subtract", "add", "maximum", "bitwise_and"])
def test_the_methods(module, name):
    uses = [
        *(f"f.reduce(a, {axis})" for axis in (0, 1, None, (0, 1))),
        *("f.reduce(a.T)", "f.reduce(a[0, ::-2])", "f.reduce(a[:0])", "f.reduce(a[0, :2])"),
        *("f.reduce(a, 1, initial=5, keepdims=True)", "f.reduce(a, 1, where=a > 9, initial=1)"),
        *("f.reduce(a, out=a[1])", "f.reduce(a, 1, out=a[:, 0])"),
        *("f.accumulate(a)", "f.accumulate(a, 1)", "f.accumulate(a[1], out=a[1])"),
        *("f.accumulate(a.ravel()[::-1])", "f.reduceat(a, [0, 6, 2, 2], 1)", "f.outer(a[0], a)"),
        *("f.at(a, ([0, 0, 2], [1, 1, 3]), a[4, 4])", "f.at(a[0], [5] * 9, a[1, :9])"),
    ]
    dtype = "u1" if name == "bitwise_and" else "f8"
    agree(module, name, getattr(np, name), uses, numbers(6, 11, dtype=dtype))


def test_other_results(module):
    a, b = numbers(2, 20, dtype="i4")
    uses = ["f(a, b)", "f(a, 3)", "f(a, b, b, a)", "f(a, b, out=(None, a))", "f(a[0], b[0])"]
    agree(module, "split", np.divmod, uses, a, b)
    agree(module, "less", np.less, ["f(a, b)", "f.outer(a, b)"], a, b)
    agree(module, "negative", np.negative, ["f(a)", "f.at(a, [1, 1, 2])"], a + 0.5 + 1.5j * (b | 1))


FAILING = [
    *("f(a, b)", "f(a[::-1], b[::-1])", "f(a.astype('f4'), b.astype('f4'))", "f(a, b, out=a)"),
    *("f(a, b, out=a, where=b < 9)", "f(a.reshape(-1, 5)[:, :3], b.reshape(-1, 5)[:, :3])"),
    *("f.reduce(b)", "f.reduce(b.reshape(-1, 5))", "f.reduce(b.reshape(-1, 5), 1, dtype='f8')"),
    *("f.accumulate(b)", "f.accumulate(b.reshape(-1, 5))", "f.accumulate(b.astype('f4'))"),
    *("f.reduceat(b, [0, 9])", "f.reduceat(b.reshape(-1, 5), [0, 3])", "f.outer(a[:3], b)"),
    *("f.at(a, np.arange(len(a)), b)", "f.at(a.astype('f4'), np.arange(len(a)), b)"),
]


# NumPy releases the GIL for more than 500 elements, and casts 8192 at a time.
@pytest.mark.parametrize("n", [20, 30_000])
@pytest.mark.parametrize("use", FAILING)
def test_an_exception_reaches_the_caller(module, use, n):
    for built in [module.native, module.bytecode][: 1 + (n < 100)]:
        a, b = np.full(n, 3.0), np.ones(n)
        b[6::5] = 7
        with pytest.raises(built.TooDeep, match="over seven"):
            eval(use, {"np": np, "f": built.ratio, "a": a, "b": b})
        assert built.ratio(np.ones(n), 2.0).sum() == n / 2


def test_the_first_exception_is_raised_with_its_line(module):
    a, b = np.arange(40_000, dtype="f4"), np.ones(40_000, "f4")
    b[[9000, 9100, 30_000]] = 7, 0, 0
    with pytest.raises(module.native.TooDeep, match=r"^9000 over") as caught:
        module.native.ratio(a, b)
    frame = traceback.extract_tb(caught.tb)[-1]
    assert (frame.name, frame.line) == ("ratio", 'raise TooDeep(f"{a:.0f} over seven")')


@pytest.mark.parametrize(
    ("symbol", "bad"),
    [
        ("root", (-1.0,)),
        ("ratio", (1.0, 0.0)),
        ("narrow", (50,)),
        ("narrow", (9,)),
        *(("grow", it) for it in [(2**32, 2**31), (2**62, 1), (-(2**62), 1), (1, -(2**63))]),
        *(("grow", it) for it in [(2**40, 2**22), (3, 2**61), (-(2**31), 2**32)]),
    ],
)
@pytest.mark.parametrize("at", [0, 255, 256, 599])
def test_a_check_in_a_vector_loop(module, symbol, bad, at):
    """The elements before the one that fails are written, and no others."""
    arrays = [np.full(600, 2, type(it)) for it in bad]
    compiled, source = getattr(module.native, symbol), getattr(module.python, symbol)
    for array, value in zip(arrays, bad, strict=True):
        array[at] = value
    got, want = np.zeros((2, 600), compiled.types[0][-1])

    def interpreted(*arrays, out):
        for i, values in enumerate(zip(*(it.tolist() for it in arrays), strict=True)):
            if symbol == "grow":
                np.array([math.prod(values), math.prod(values) + values[0]], "i8")
            out[i] = source(*values)

    def raised(function, out):
        try:
            function(*arrays, out=out)
        except (ArithmeticError, TypeError, ValueError) as error:
            return type(error)

    assert raised(compiled, got) is raised(interpreted, want)
    np.testing.assert_array_equal(got, want)


def test_effects_come_in_order_and_end_at_the_exception(module, capsys):
    steps = np.arange(-2000, 20_000, dtype="i4")
    with pytest.raises(ZeroDivisionError):
        module.native.shout(steps)
    assert capsys.readouterr().out == "".join(f"at {n}\n" for n in range(-2000, 1))


def test_each_thread_gets_its_own_exception(module):
    def outcome(number):
        b = np.ones(30_000, "f4")
        b[number] = 7 if number % 2 else 1
        try:
            return module.native.ratio(np.arange(30_000, dtype="f4"), b)[number]
        except module.native.TooDeep as error:
            return str(error)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcome, range(60))) == [
            f"{n} over seven" if n % 2 else n for n in range(60)
        ]


def test_no_floating_point_warning_is_issued(module):
    with np.errstate(all="raise"):
        assert np.isnan(module.native.subtract(np.full(9, np.inf), np.inf)).all()


# For the last, NumPy makes many calls, each too short to look for signals by itself.
@pytest.mark.parametrize(
    "use",
    [
        "f(2**62)",
        "f(np.full(1000, 2**40))",
        "f(np.full(2**22, 10**5), out=np.empty(2**22), where=np.arange(2**22) % 2 == 0)",
    ],
)
def test_ctrl_c(module, use):
    def interrupted():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            eval(use, {"np": np, "f": module.native.spin})
        return ""

    assert in_child(interrupted) == ""


def test_calls_leave_nothing_behind(module):
    good, bad = np.arange(6, 12), np.arange(9)
    calls = [lambda: module.native.spare(good), lambda: module.native.spare(bad)]
    assert list(calls[0]()) == list(map(module.python.spare, range(6, 12)))
    assert_flat(module.native, calls, [good, bad, module.native.spare], count=6000)
