"""Programs as users of Numba write them. The tests run them under Numba, and build them."""

import heapq
import math
from collections import OrderedDict, namedtuple

import numba
import numba as nb
import numpy as np
from numba import boolean, float32, float64, int32, int64, jit, literal_unroll, njit, types, uint8
from numba.core import types as core_types
from numba.experimental import jitclass
from numba.extending import register_jitable
from numba.typed import Dict

# An image filter that relies on bytes being widened.


@jit(nopython=True, nogil=True)
def edges(image, threshold=40):
    rows, columns = image.shape
    out = np.zeros((rows, columns), dtype=uint8)
    for i in range(1, rows - 1):
        for j in range(1, columns - 1):
            across = int32(image[i, j + 1] - image[i, j - 1])
            down = image[i + 1, j] + image[i - 1, j] - 2 * image[i, j]
            size = math.sqrt(across * across + down**2)
            out[i, j] = min(size, 255) if size > threshold else across
    return out, (image[1:] + image[:-1]) // 2


# Hashes and a generator that wrap.

MASK = (1 << 64) - 1
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@nb.njit(nb.uint64(nb.uint64), inline="always")
def mixed(z):
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return (z ^ (z >> 31)) & MASK


@nb.njit(locals={"crc": nb.uint32, "state": nb.uint64})
def digests(data):
    crc, state, rolling = 0xFFFFFFFF, 1, 5381
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0xEDB88320 & -(crc & 1))
        state = mixed(state + GOLDEN + byte)
        rolling = rolling * 6364136223846793005 + byte
    return ~crc, state, rolling, state % 1000


# Counting with typed containers.

Pair = types.UniTuple(types.int64, 2)


@njit
def transitions(states, weights):
    counts = Dict.empty(key_type=Pair, value_type=types.float32)
    visits = numba.typed.List.empty_list(core_types.int16)
    for k in range(len(states) - 1):
        key = (states[k], states[k + 1])
        counts[key] = counts.get(key, float32(0)) + weights[k]
        visits.append(states[k] * 20000)
    return [(key, value) for key, value in counts.items()], [it for it in visits]


# A jitclass with a spec that is built up, properties and a static method.

spec = OrderedDict()
spec["window"] = float32[:]
spec["position"] = uint8
spec["total"] = float32
spec["is_full"] = boolean


@jitclass(spec)
class Ring:
    pushes: int

    def __init__(self, size):
        self.window = np.zeros(size, dtype=np.float32)

    @staticmethod
    def weight(x):
        return x * 1.1

    @property
    def mean(self):
        return self.total / (self.window.size if self.is_full else self.position)

    def push(self, x):
        slot = self.pushes % len(self.window)
        self.total += self.weight(x) - self.window[slot]
        self.window[slot] = self.weight(x)
        self.position += 101
        self.pushes += 1
        self.is_full = self.pushes >= len(self.window)


@njit
def moving_means(values, size):
    ring = Ring(size)
    means = np.empty_like(values)
    for k, value in enumerate(values):
        ring.push(value)
        means[k] = ring.mean
    return means, ring.position


# A linked structure.

node_type = numba.deferred_type()


@numba.experimental.jitclass([("key", int32), ("next", numba.optional(node_type))])
class Node:
    def __init__(self, key, following):
        self.key = key
        self.next = following


node_type.define(Node.class_type.instance_type)


@njit
def stacked(keys):
    top = Node(0, None)
    for key in keys:
        top = Node(key * key, top)
    total = top.key
    following = top.next
    while following is not None:
        total += following.key
        following = following.next
    return total


# Shortest paths on int32 arrays, with a signature in a string.


@njit("float64[:](int32[:], int32[:], float32[:], intp)", boundscheck=True)
def distances(starts, targets, lengths, source):
    best = np.full(starts.shape[0] - 1, np.inf)
    best[source] = 0
    heap = [(0.0, source)]
    while heap:
        length, node = heapq.heappop(heap)
        for edge in range(starts[node], starts[node + 1]):
            other = int64(targets[edge])
            if length + lengths[edge] < best[other]:
                best[other] = length + lengths[edge]
                heapq.heappush(heap, (best[other], other))
    return best


# A factory of kernels, with options in a dict, and a helper that Python can call too.

OPTIONS = {"error_model": "numpy", "cache": False}
Model = namedtuple("Model", "rate capacity")


@register_jitable
def logistic(y, model):
    return model.rate * y * (1 - y / model.capacity)


def make_stepper(slope):
    @njit(**OPTIONS)
    def advance(y, rate, capacity, steps):
        model, dt = Model(rate, capacity), 1 / steps
        for _ in range(steps):
            y = y + dt * slope(y + dt / 2 * slope(y, model), model)
        return y, math.log(y - 1)

    return advance


growth = make_stepper(logistic)


# Several signatures, of which the nearest is taken.


@jit([float32(float32, float32), float64(float64, float64), (int64, int64)], nopython=True)
def blend(a, b):
    return a / 3 + b


def _blends(a, b):
    total = 0
    for item in literal_unroll((a, b, 0.25)):
        total += item
    return blend(a, a), blend(a, b), blend(b, b), blend(b, 0.5), total


blends = njit(_blends)


# A seeded simulation.


@numba.njit()
def ruin(seed, players):
    np.random.seed(seed)
    purses = np.full(players, 3, numba.int8)
    rounds = 0
    while purses.min() > 0:
        giver, taker = np.random.randint(0, players), np.random.choice(players)
        purses[giver] -= 1
        purses[taker] += np.random.random() < 0.9
        rounds += 1
    return rounds, purses, np.random.normal(0.0, 1.0)


# Single-precision array expressions.


@njit(fastmath=False)
def activations(x, bias):
    scaled = x * 2 + bias
    gate = 1 / (1 + np.exp(-scaled))
    x *= 0.1
    return scaled, gate, np.where(x > 0.05, x, 0.0), np.maximum(x, 0), x * 0.5, x.std()


# A generator, and plain Python that calls jitted code.


@njit
def runs(values):
    start = 0
    for k in range(1, len(values) + 1):
        if k == len(values) or values[k] - values[k - 1] > 9:
            yield values[start] + values[k - 1], k - start
            start = k


@njit
def longest(values):
    for total, length in runs(values):
        if length > 1:
            found = total
    return np.uint8(found)


def report(values):
    return longest(values) * 1000, blend.py_func(values[0], values[1])
