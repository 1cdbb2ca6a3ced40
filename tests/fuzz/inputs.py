"""Arguments for a list of symbols."""

import math
from collections import deque

import numpy as np

from .reference import Reference

LENGTHS = [0, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 17, 35]
LONG_VECTORS = [70, 129, 300, 530]
INTEGERS = [-(2**63), 1 - 2**63, -(2**31), -129, 255, 2**32, 2**62, 2**63 - 2, 2**63 - 1]
FLOATS = [0.0, -0.0, np.nan, np.inf, -np.inf, 1e-40, 3e38, 2.0**63]


class Inputs:
    """One call's arguments. Without `odd` their shapes agree, and their values are small.

    Every array is a view of a larger buffer, where a write out of bounds will show.
    """

    def __init__(self, random, dtypes, layout, odd):
        self.random, self.dtypes, self.layout = random, dtypes, layout
        self.numbers = np.random.default_rng(random.getrandbits(32))
        self.ragged, self.extreme, self.aliased, self.strided = (
            odd and random.random() < chance for chance in (0.5, 0.3, 0.3, 0.3)
        )
        self.length = random.choice(LENGTHS) if odd else random.randint(4, 7)
        self.odd, self.buffers = odd, {}

    def arguments(self, symbols):
        if not any(symbol.endswith("2") for symbol in symbols) and self.length == LENGTHS[-1]:
            self.length = self.random.choice(LONG_VECTORS)
        return tuple(map(self.argument, symbols))

    def argument(self, symbol):
        match symbol:
            case "size":
                return max(self.length + self.random.randint(-3, 2 if self.odd else 0), 0)
            case "int" if self.odd and not self.extreme:
                return self.random.randint(-self.length - 1, self.length + 1)
            case "index" | "whole" | "real":
                return self.argument("float" if symbol == "real" else "int")
            case "bool":
                return self.random.random() < 0.5
            case "int" | "float":
                return self.elements(np.dtype(symbol), 1, rarity=0.7).item()
            case "ints" | "rows" | "vectors" | "nodes":
                item = {"ints": "int", "rows": "ints", "vectors": "F1", "nodes": "node"}[symbol]
                return [self.argument(item) for _ in range(self.axis())]
            case "table":
                return dict(enumerate(self.argument("ints")))
            case "groups":
                return {str(key): row for key, row in enumerate(self.argument("rows"))}
            case "keys" | "queue":
                return (set if symbol == "keys" else deque)(self.argument("ints"))
            case "node":
                return Reference("Node")(*map(self.argument, ("int", "ints", "F1")))
        dtype, rank = np.dtype(self.dtypes[symbol[0]]), int(symbol[1])
        return self.array(dtype, rank) if rank else self.elements(dtype, 1)[0]

    def axis(self):
        others = [1, self.length + 1, max(self.length - 1, 0), self.random.randint(0, 9)]
        differs = self.ragged and self.random.random() < 0.3
        return self.random.choice(others) if differs else self.length

    def elements(self, dtype, count, rarity=0.3):
        if dtype.kind == "b":
            return self.numbers.random(count) < 0.5
        if dtype.kind == "c":
            return self.elements(np.finfo(dtype).dtype, 2 * count).view(dtype)
        if dtype.kind == "f":
            usual, rare = self.numbers.normal(0, 2, count), FLOATS
        else:
            limits = np.iinfo(dtype)
            least = -1 if dtype.kind == "i" else 0
            usual = self.numbers.integers(least, max(self.length, 1), count)
            rare = [min(max(value, limits.min), limits.max) for value in INTEGERS] + [limits.max]
        if not self.extreme:
            return usual.astype(dtype)
        rare = self.numbers.choice(np.array(rare, dtype), count)
        return np.where(self.numbers.random(count) < rarity, rare, usual.astype(dtype))

    def array(self, dtype, rank):
        shape = [self.axis() for _ in range(rank)]
        is_strided = self.strided and self.layout == "A"
        steps = [self.random.choice([1, 2, -1]) if is_strided else 1 for _ in shape]
        whole = [length * abs(step) for length, step in zip(shape, steps, strict=True)]
        size, margin = math.prod(whole), self.length + 2
        buffer = self.buffers.get(dtype) if self.aliased else None
        if buffer is None or len(buffer) < size + 2 * margin:
            buffer = self.buffers[dtype] = self.elements(dtype, size + 2 * margin).copy()
        start = margin + self.random.choice([0, 0, 1, -1, 2, self.length])
        order = self.random.choice("CF") if is_strided else self.layout.replace("A", "C")
        array = buffer[start : start + size].reshape(whole, order=order)
        return array[tuple(slice(None, None, step) for step in steps)]
