"""Numbers, `math` and control flow give on a device what they give in CPython."""

import itertools

import numpy as np
import pytest
from gpu.programs import EVERY_TARGET, kernel, validate
from harness import build
from numpy.testing import assert_array_equal

EXTREMES = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e-40, 1e22, -3e38]
REALS = [*EXTREMES, 0.5, -0.75, 1.0, 2.5, -3.5, 7.25, 100.1]
WHOLE = [0, 1, -1, 2, -7, 31, 64, 100, -128, 2**31 - 1, 3**39, -(2**63), 2**63 - 1]
UNARY = """
    sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh exp exp2 expm1 log log2
    log10 log1p cbrt
"""
EXACT = """
    x + y; x - y; x * y; x / y; x * y + x; x // y; x % y; -x; abs(x); np.sqrt(x); np.floor(x)
    np.ceil(x); np.trunc(x); np.rint(x); np.sign(x); np.copysign(x, y); np.fmod(x, y); min(x, y)
    np.nextafter(x, y); np.ldexp(x, 70); np.frexp(x)[0]; x < y; x != y; np.isnan(x); np.signbit(x)
    np.maximum(x, y + 1); np.fmin(x, y + 1); np.float32(x); np.int32(x) if abs(x) < 200 else 0
"""
INTEGRAL = """
    x + y; x - y; x * y; x // y; x % y; -x; abs(x); ~x; x & y; x ^ y; x << y; x >> y; x ** (y & 7)
    min(x, y); np.maximum(x, y); x < y; np.gcd(x, y); np.bitwise_count(x); np.int8(x > 3) + (y == 0)
    (x > 0) != (y > 0); (x > 0) < (y > 0); np.float32(x) > y
"""
CLOSE = (
    "; ".join(f"np.{name}(x)" for name in UNARY.split())
    + """
    np.hypot(x, y); np.arctan2(x, y); x ** y; math.erf(x); math.sin(x) if math.isfinite(x) else 0
    np.exp(np.complex128(complex(x, y))).imag
"""
)
# Each kernel has its expressions, its dtype, its operands, and the error that it may have in ULP.
TABLES = {
    "exact_f4": (EXACT, "f4", REALS, 0),
    "exact_f8": (EXACT, "f8", [*REALS, 5e-324, 1e308], 0),
    "close_f4": (CLOSE, "f4", REALS, 4),
    "close_f8": (CLOSE, "f8", [*REALS, 1e300], 4),
    "integral_i8": (INTEGRAL + "int(x) / (int(y) or 3) / 2", "i8", WHOLE, 0),
    "integral_u1": (INTEGRAL, "u1", WHOLE, 0),
}

SOURCE = """
import math
from typing import NamedTuple

import numpy as np
from pycc import gpu

WEIGHTS = (0.25, 0.5, 0.125)


class Point(NamedTuple):
    x: float
    y: float


def collatz(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def mixed(i, rows, flag, z, small):
    row, p = rows[i], Point(i * 0.5, float(small))
    total = row.sum() + max(row[::-2]) + WEIGHTS[i % 3] + math.hypot(*p) // 1
    for k, value in enumerate(row[1:]):
        if value > 40:
            break
        if flag and k % 2:
            continue
        total += value * k
    return (total + collatz(i + 1)) * z + z.conjugate() / 4


def mix(rows, flags, z, small, is_on, out):
    i = gpu.global_id(0)
    out[i] = mixed(i, rows, flags[i] and is_on, z, small)
    flags[i] = i > 2


def places(out):
    for d in (0, 1, 2):
        item = out[gpu.global_id(0), gpu.global_id(1), gpu.global_id(2), d]
        item[0], item[1], item[2] = gpu.global_id(d), gpu.local_id(d), gpu.group_id(d)
        item[3], item[4] = gpu.global_size(d), gpu.local_size(d)


def add_up(a, i, dtype):
    own = gpu.shared_array(2, dtype)
    own[:] = 0
    gpu.barrier()
    gpu.atomic_add(own, -1, i)
    gpu.barrier()
    if gpu.local_id(0) == 0:
        gpu.atomic_add(a, (0, 1), own[1])


def atomics(tickets, a, b, c, d):
    i = gpu.global_id(0)
    tickets[1 + i] = gpu.atomic_add(tickets, 0, 1)
    add_up(a, i, np.uint32)
    add_up(b, i, np.int64)
    add_up(c, i, np.float32)
    add_up(d, i, np.float64)
"""


def expressions(text):
    return [it.strip() for it in text.replace("\n", ";").split(";") if it.strip()]


@pytest.fixture(scope="module")
def module():
    source, exports = SOURCE, {}
    for name, (text, dtype, *_) in TABLES.items():
        stores = [f"out[{k}] = {it}" for k, it in enumerate(expressions(text))]
        source += "\n    ".join([f"def {name}_of(x, y, out):", *stores])
        source += f"\ndef {name}(pairs, out):\n    i = gpu.global_id(0)\n"
        source += f"    {name}_of(pairs[i, 0], pairs[i, 1], out[i])\n"
        exports[name] = kernel(f"({dtype}[:, ::1], {dtype}[:, ::1])", **{"bounds-check": False})
    exports["mix"] = kernel("(f8[::1, :], b1[::1], c16, i2, b1, c16[::1])")
    exports["places"] = kernel("(i4[:, :, :, :, ::1])")
    exports["atomics"] = kernel("(i4[::1], u4[:, ::1], i8[:, ::1], f4[:, ::1], f8[:, ::1])")
    return build(source, exports, emit=EVERY_TARGET)


@pytest.mark.parametrize("name", TABLES)
def test_operations(module, name):
    text, dtype, operands, ulps = TABLES[name]
    pairs = np.array(list(itertools.product(operands, repeat=2))).astype(dtype)
    found, expected = np.zeros((2, len(pairs), len(expressions(text))), dtype)
    getattr(module.native, name)[len(pairs), 1](pairs, found)
    with np.errstate(all="ignore"):
        for pair, out in zip(pairs, expected, strict=True):
            getattr(module.python, f"{name}_of")(*pair, out)
        agrees = (found == expected) & (np.signbit(found) == np.signbit(expected))
        agrees |= np.isnan(found) & np.isnan(expected)
        agrees |= abs(found - expected) < ulps * np.spacing(abs(expected)) * (expected != 0)
    wrong = [
        f"{expressions(text)[k]} of {pairs[i]} is {found[i, k]}, not {expected[i, k]}"
        for i, k in np.argwhere(~agrees)
    ]
    assert not wrong, "\n".join(wrong[:40])


def test_helpers_views_tuples_and_loops(module):
    rows, flags = np.asfortranarray(np.arange(60.0).reshape(6, 10)), np.arange(6) % 2 == 1
    expected = [module.python.mixed(i, rows, flags[i], 2 - 1j, np.int16(-3)) for i in range(6)]
    out = np.empty(6, complex)
    module.native.mix[3, 2](rows, flags, 2 - 1j, -3, True, out)
    assert_array_equal(out, expected)
    assert_array_equal(flags, np.arange(6) > 2)


def test_a_grid_of_three_axes(module):
    groups, size = np.array([[3, 2, 5], [2, 4, 3]])
    out = np.zeros((*groups * size, 3, 5), "i4")
    module.native.places[tuple(groups), tuple(size)](out)
    place = np.moveaxis(np.indices(groups * size), 0, -1)
    answers = np.broadcast_arrays(place, place % size, place // size, groups * size, size)
    assert_array_equal(out, np.stack(answers, axis=-1))


def test_atomics_of_each_type_in_both_memories(module):
    tickets, sums = np.zeros(1025, "i4"), [np.ones((1, 2), it) for it in ["u4", "i8", "f4", "f8"]]
    module.native.atomics[64, 16](tickets, *sums)
    assert sorted(tickets) == list(range(1025))
    assert_array_equal(sums, [[[1, 1 + sum(range(1024))]]] * 4)


def test_a_kernel_can_use_all_shared_memory():
    source = """
        import numpy as np
        from pycc import gpu

        def reverse(a):
            i = gpu.global_id(0)
            tile = gpu.shared_array(6144, np.float64)
            tile[i] = a[i]
            gpu.barrier()
            a[i] = tile[a.size - 1 - i]
    """
    module, a = build(source, {"reverse": kernel("(f8[:],)")}, emit=EVERY_TARGET), np.arange(64.0)
    module.native.reverse[1, 64](a)
    assert_array_equal(a, np.arange(64)[::-1])
    assert validate(module)


def test_other_targets_take_the_same_code(module):
    assert len(validate(module)) == len(TABLES) + 3
