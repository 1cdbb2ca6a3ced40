import numpy as np
from pycc import prange


def totals(a):
    s, p, bins = 0.0, 1.0, np.zeros(7)
    for i in prange(a.size):
        s += a[i]
        p *= 1 + a[i] / 1e4
        bins[i * i % 7] += a[i]
    return s, p, bins


def expressions(a):
    square = a[: 400 * 400].reshape(400, 400)
    return a @ a, (square @ square)[::50, ::50], np.sin(a).sum()


def meet(flags, own, other):
    """Ends only if two iterations run at once."""
    for i in prange(2):
        flags[own[i]] = 1
        while flags[other[i]] == 0:
            pass


def late_failure(n, spins):
    """The first iteration fails long after the second, and the last would never end."""
    for i in prange(n):
        work, x = np.ones(3), 0.0
        for _ in range(spins if i == 0 else 0):
            x = x / 2 + work[1]
        while i == n - 1:
            pass
        if x >= 0:
            raise ValueError(f"iteration {i}")


def endless(n):
    s = 0.0
    for i in prange(n):
        work = np.ones(3)
        while i > 0:
            work[0] += 1
        s += work[0]
    return s


def shared_objects(n):
    rows, s = [[float(k)] * 3 for k in range(4)], 0.0
    for i in prange(n):
        pair = [rows[i % 4], rows[0]]
        pair.append(rows[1])
        s += pair[i % 3][1]
    return s


def wait_for_answer(flags):
    flags[0] = 1
    while flags[1] == 0:
        pass


def chatty(a, k):
    print(k, hash("a") == hash("ab"[:k]))
    return {j: a * j for j in range(5)}[k]


class Tally:
    def __init__(self, a):
        self.kept, self.items = a, [0.0]

    def add(self, n):
        for _ in range(n):
            self.items.append(self.items[-1] + self.kept[0])
        self.kept = self.kept.copy()
        return self.items[-1]
