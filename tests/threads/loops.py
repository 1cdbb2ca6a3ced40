"""Rows whose loops are over `prange`, on inputs in C order."""

import functools
import json
import re
from collections import defaultdict

import numpy as np
from harness import Row, project, pycc
from harness.tables import SOURCE, program, type_of

PREAMBLE = """
from pycc import prange

class Body:
    def __init__(self, x):
        self.x, self.v = x, 0.0

class Grid:
    def __init__(self, n):
        self.cells, self.total = np.zeros(n), 0.0

    def fill(self, a):
        for i in prange(a.size):
            self.cells[i] = 2 * a[i]

def fill(work, x):
    for j in range(work.size):
        work[j] = x + j

def put(out, i, x):
    out[i] = x

def count(bins, k):
    bins[k] += 1

def row_sum(row):
    s = 0.0
    for j in prange(row.size):
        s += row[j]
    return s

def say(i):
    if i % 50_000 == 0:
        print(i)
"""

RANDOM = np.random.default_rng(8)
# Small whole numbers, whose sums are exact in any order.
LONG = RANDOM.integers(-9, 10, 200_003).astype(float)
VECTORS = [LONG, LONG[:7], LONG[:1], LONG[:0]]
TALL = LONG[:200_000].reshape(-1, 20)
MATRICES = [TALL, TALL[:3], TALL[:0]]
KEYS = RANDOM.integers(0, 50, LONG.size)


def over(body, before="", result="s", loop="i in prange(len(a))"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{before}\nfor {loop}:\n{lines}return {result}"


def dense(code, *inputs, **comparison):
    """One body to compile, for arrays in C order."""
    inputs = [it if isinstance(it, tuple) else (it,) for it in inputs]
    types = "".join(f"{type_of(it)}, " for it in inputs[0]).replace("'A'", "'C'")
    return Row(code, *inputs, signature=f"({types})", **comparison)


@functools.cache
def verdicts(rows, **options):
    """For each row, what `pycc check` says of it, and how many parallel loops it then has."""
    functions = [next(row.functions(number)) for number, row in enumerate(rows)]
    source, exports = program(PREAMBLE, functions)
    folder = project(source, exports, **options)
    done = pycc("check", "--print-ir=final", "--message-format", "json", cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    said, loops = defaultdict(str), defaultdict(int)
    for message in (json.loads(line) for line in done.stderr.splitlines() if line[0] == "{"):
        assert message["file"] == SOURCE
        above = "\n".join(source.splitlines()[: message["line"]]) + message["rendered"]
        said[int(re.findall(r"\brow(\d+)_0", above)[-1])] += message["rendered"]
    for listing in done.stdout.split("== ")[1:]:
        loops[int(re.search(r"row(\d+)_0", listing)[1])] += listing.count("for parallel")
    return [(said[number], loops[number]) for number in range(len(rows))]
