import numpy as np


class Stats:
    """Running statistics."""

    def __init__(self, capacity):
        self.values = np.zeros(capacity)
        self.history = []
        self.count = 0
        self._total = 0.0
        self._scale = 1.0

    @staticmethod
    def of(values):
        stats = Stats(len(values))
        for x in values:
            stats.push(float(x))
        return stats

    @property
    def is_full(self):
        return self.count >= len(self.values)

    @property
    def scale(self):
        return self._scale

    @scale.setter
    def scale(self, value):
        self._scale = 2 * value

    def push(self, x):
        self.values[self.count % len(self.values)] = x
        self.history.append(x)
        self.count += 1
        self._total += x

    def mean(self):
        return self._total / self.count

    def merged(self, other):
        both = Stats(len(self.values))
        for x in self.history + other.history:
            both.push(x)
        return both

    def reset(self):
        self.history.clear()
        self.count, self._total = 0, 0.0
        return self

    def label(self, prefix, digits=None):
        return f"{prefix}: {self.mean() if digits is None else round(self.mean(), digits)}"

    def recent(self):
        yield from self.history[-2:]

    def __len__(self):
        return self.count

    def __eq__(self, other):
        return isinstance(other, Stats) and self.history == other.history


class Window:
    def __init__(self, data):
        self.data = data
        self.inner = data[1:-1]

    def fill(self, value):
        self.inner[:] = value


def larger(first, second):
    return first if second is None or len(first) >= len(second) else second


def pairs(values, count):
    for i in range(count):
        yield i, values[i]


def countdown(n):
    while n > 0:
        yield n
        n -= 1


def report(stats, lines):
    while lines < 0:
        stats.reset().push(1.0)
    for line in range(lines):
        stats.push(1.0)
        print(line)
        yield line
