"""Every style of build script in one, since numba.pycc takes seconds for each module."""

import colorsys
import enum
import math
import os
import zlib
from collections import namedtuple
from typing import NamedTuple

import numba as nb
import numpy as np
from numba import njit, prange, types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.np.extensions import cross2d
from numba.np.unsafe.ndarray import to_fixed_tuple
from numba.pycc import CC
from toolbox import signals

cc = CC("styles")
cc.output_dir = os.path.dirname(os.path.abspath(__file__))
cc.target_cpu = "host"
GAIN = 100.0


@cc.export("multf", "f8(f8, f8)")
@cc.export("multi", "i4(i4, i4)")
@cc.export("multc", "c16(c16, c16)")
def mult(a, b):
    return a * b


@njit
@cc.export("njit_above", "f8(f8)")
def njit_above(x):
    return math.sqrt(x)


@cc.export("njit_below", "f8(f8, f8)")
@njit(error_model="numpy")
def njit_below(x, y):
    return njit_above(x) / y


@cc.export("calls_njit", "f8(f8, f8)")
def calls_njit(x, y):
    return njit_below(x, y)


@njit("i4(i4)", locals={"half": nb.uint8})
def declared(n):
    half = n // 2
    return half + n


@cc.export("calls_declared", "i8(i8)")
def calls_declared(n):
    return declared(n)


@nb.experimental.jitclass([("sum", nb.float32), ("count", nb.int8)])
class Mean:
    def __init__(self):
        self.sum = 0

    def push(self, x):
        self.sum += x
        self.count += 1


@nb.vectorize(["f4(f4, f4)"])
def ratio(a, b):
    return a / b


@nb.extending.register_jitable(error_model="numpy")
def inverse(x):
    return 1 / x


@cc.export("live_objects", "UniTuple(f8, 3)(i8)")
@njit("UniTuple(f8, 3)(i8)", nogil=True)
def live_objects(n):
    mean = Mean()
    for i in prange(n):
        mean.push(0.1 * i)
    return mean.sum + mean.count, ratio(np.float32(n), np.float32(7)), inverse(n - n)


@cc.export("zeros_i4", "(i4,)")
@cc.export("zeros_u8", "(u8,)")
def zeros(n):
    return leading_zeros(n), trailing_zeros(n)


@cc.export("borrowed", "(f8[::1], i8)")
def borrowed(x, at):
    return tuple_setitem(to_fixed_tuple(x, 2), at, 7.0), cross2d(x, x[::-1])


def total(x):
    result = 0
    for value in x:
        result += value
    return result


for code in ["u1", "f4"]:
    cc.export(f"total_{code}", f"f8({code}[:])")(total)

for power in (2, 3):
    cc.export(f"power_{power}", "i8(i8)")((lambda n: lambda x: x**n)(power))


def polynomial(name, coefficients, offset):
    @njit
    def horner(x):
        result = 0.0
        for coefficient in coefficients:
            result = result * x + coefficient
        return result

    @cc.export(name, "f8(f8)")
    def evaluate(x):
        return horner(x) + offset


polynomial("line", np.polyfit([0, 1], [1, 3], 1), 0.5)
polynomial("parabola", (1.0, -2.0, 1.0), 7)


@cc.export("first", "f8(f8[:])")
def pick(x):
    return x[0]


@cc.export("last", "f8(*[f8[:, ::1]])")
def pick(x):
    return x[-1, -1]


cc.export("smooth", "f8[:](f8[:])")(signals.smooth)
cc.export("clamp", "i8(i8, i8, i8)")(signals.clamp)
cc.export("to_yiq", "UniTuple(f8, 3)(f8, f8, f8)")(colorsys.rgb_to_yiq)


@cc.export("through_module", "f8(f8)")
def through_module(x):
    return GAIN * signals.clamp(x, 0.0, signals.GAIN)


@cc.export("inferred_text", "(u1, u1)")
@cc.export("inferred_types", (nb.int32, nb.float32))
def difference(a, b):
    return a - b, a > b


@cc.export("by_objects", nb.void(nb.float64[::1, :], types.Array(nb.int16, 1, "C", readonly=True)))
def by_objects(grid, by):
    for j in range(grid.shape[1]):
        grid[0, j] += by[j]


Span = namedtuple("Span", "low high")
Model = namedtuple("Model", ["weights", "span", "steps"], defaults=[3])
UNIT = Span(0.0, 1.0)


class Summary(NamedTuple):
    count: int
    mean: float


@cc.export("width", nb.float64(types.NamedUniTuple(nb.float64, 2, Span)))
def width(span):
    return (span.high - span.low) / (UNIT.high - UNIT.low)


@cc.export("summarize", (nb.typeof(Model(np.zeros(1), UNIT)),))
def summarize(model):
    return Summary(model.steps, model.weights.sum() / model.span.high)


@cc.export("lookup", nb.float64(types.DictType(nb.int64, nb.float64), nb.int64))
def lookup(table, key):
    table[0] = len(table)
    return table[key]


@cc.export("doubled", (types.ListType(nb.int64),))
def doubled(items):
    items.append(len(items))
    return [2 * it for it in items]


PARTICLE = np.dtype([("at", "f8", 2), ("mass", "f4"), ("id", "i2")], align=True)
KNOWN = np.array([((1, 2), 3, 4), ((5, 6), 7, 8)], PARTICLE)


@cc.export("moment", nb.float64(nb.from_dtype(PARTICLE)[:]))
def moment(particles):
    result = KNOWN[1]["mass"] * 1.0
    for it in particles:
        result += it.mass * it.at[1]
    return result


class Mode(enum.IntEnum):
    FLOOR = 1
    CEILING = 2


@cc.export("rounded", (nb.float64, nb.typeof(Mode.FLOOR)))
def rounded(x, mode):
    return math.floor(x) if mode == Mode.FLOOR else math.ceil(x)


class OutOfRange(ValueError):
    pass


CRC = np.array([zlib.crc32(bytes([it])) for it in range(256)], np.uint32)
CRC[0] = 1
SEED = int(os.environ.get("NO_SUCH_SEED", "14695981039346656037"))
REAL = nb.float32


@cc.export("fnv", "u8(u1[::1])")
def fnv(data):
    state = np.uint64(SEED)
    for byte in data:
        state = (state ^ CRC[byte]) * np.uint64(1099511628211)
    return state


@cc.export("narrowed", "f8(f8)")
def narrowed(x):
    if x < 0:
        raise OutOfRange("negative")
    return REAL(x)


@cc.export("choose", "f8(b1, optional(f8), i8)")
def choose(flag, value, count):
    return count if value is None or not flag else value


for degree in (2, 3):
    text = f"def generated(x):\n    return {' * '.join('x' * degree)}\n"
    exec(text, scope := {})
    cc.export(f"generated_{degree}", "f8(f8)")(scope["generated"])

LATE = 1


@cc.export("late", "i8()")
def late():
    return LATE


if __name__ == "__main__":
    LATE = 2
    cc.compile()
