"""Time ufuncs and gufuncs beside Numba's, on one thread and on all; print a Markdown table."""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threads import PAUSE

SOURCE = """
import math

import numpy as np

def blend(a, b, t):
    return a + t * (b - a)

def logistic(x):
    return 1.0 / (1.0 + np.exp(-x))

def relative(a, b):
    return abs(a - b) / (1.0 + math.sqrt(a * a + b * b))

def wave(x, k):
    return math.sin(k * x) * math.exp(-x)

def larger(a, b):
    return a if a > b else b

def collatz(n):
    steps = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps

def dot(a, b, out):
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    out[0] = total

def matvec(m, x, out):
    for i in range(m.shape[0]):
        total = 0.0
        for j in range(m.shape[1]):
            total += m[i, j] * x[j]
        out[i] = total

def smooth(x, weight, out):
    level = x[0]
    for i in range(len(x)):
        level += weight * (x[i] - level)
        out[i] = level

def standardize(x, out):
    out[:] = (x - x.mean()) / x.std()
"""

# Each signature, and the layout of a gufunc.
EXPORTS = {
    "blend": ("f8(f8, f8, f8)", None),
    "logistic": ("f4(f4)", None),
    "relative": ("f8(f8, f8)", None),
    "wave": ("f8(f8, f8)", None),
    "larger": ("f8(f8, f8)", None),
    "collatz": ("i8(i8)", None),
    "dot": ("void(f8[:], f8[:], f8[:])", "(n),(n)->()"),
    "matvec": ("void(f8[:, :], f8[:], f8[:])", "(m,n),(n)->(m)"),
    "smooth": ("void(f8[:], f8, f8[:])", "(n),()->(n)"),
    "standardize": ("void(f8[:], f8[:])", "(n)->(n)"),
}
SIZES = {"tiny": 8, "large": 1 << 20}
ROUNDS, ROUND_SECONDS = 15, 0.01


class Case(NamedTuple):
    label: str
    symbol: str
    arguments: tuple[Any, ...]
    method: str = "__call__"


def cases(size: int) -> list[Case]:
    a, b, wide = np.split(np.random.default_rng(0).random(4 * size), [size, 2 * size])
    rows = a.reshape(-1, min(size, 256))
    return [
        Case("blend", "blend", (a, b, a)),
        Case("blend, a scalar", "blend", (a, b, 0.25)),
        Case("blend, strided", "blend", (wide[::2], b, 0.25)),
        Case("logistic, f4", "logistic", (a.astype("f4"),)),
        Case("logistic, strided", "logistic", (wide.astype("f4")[::2],)),
        Case("relative", "relative", (a, b)),
        Case("wave", "wave", (a, 3.0)),
        Case("larger.reduce", "larger", (a,), "reduce"),
        Case("collatz", "collatz", (np.arange(1, size // 16 + 8),)),
        Case("dot, rows of 4", "dot", (a.reshape(-1, 4), b[:4])),
        Case("matvec", "matvec", (rows.reshape(len(rows), -1, 8), b[:8])),
        Case("smooth", "smooth", (rows, 0.1)),
        Case("standardize", "standardize", (rows,)),
    ]


def by_pycc(pycc: str, folder: Path, is_parallel: bool) -> dict[str, Any]:
    name = "threaded" if is_parallel else "serial"
    lines = ["[[module]]", f'name = "{name}"', 'source = "source.py"']
    lines += [f"parallel = {json.dumps(is_parallel)}", "[module.exports]"]
    for symbol, (signature, layout) in EXPORTS.items():
        kind = f'kind = "gufunc", layout = "{layout}"' if layout else 'kind = "ufunc"'
        lines.append(f'{symbol} = {{ {kind}, signature = "{signature}" }}')
    (folder / "pycc.toml").write_text("\n".join(lines))
    subprocess.run([pycc, "build", "-q", "--manifest", folder / "pycc.toml"], check=True)
    importlib.invalidate_caches()
    return vars(importlib.import_module(name))


def by_numba(is_parallel: bool) -> dict[str, Any]:
    numba, source = importlib.import_module("numba"), importlib.import_module("source")
    made, target = {}, "parallel" if is_parallel else "cpu"
    for symbol, (signature, layout) in EXPORTS.items():
        decorator = partial(numba.guvectorize, [signature], layout) if layout else None
        decorator = decorator or partial(numba.vectorize, [signature])
        made[symbol] = decorator(target=target)(getattr(source, symbol))
    return made


def best_times(calls: list[Callable[[], object]]) -> list[float]:
    """The calls take turns, each after the other's threads have gone to sleep."""
    number = 1 + int(ROUND_SECONDS / max(timeit.timeit(call, number=3) / 3 for call in calls))

    def best(call: Callable[[], object]) -> float:
        time.sleep(PAUSE)
        return min(timeit.repeat(call, number=number, repeat=3))

    rounds = [[best(call) for call in calls] for _ in range(ROUNDS)]
    return [min(times) / number for times in zip(*rounds, strict=True)]


def report(title: str, size: int, modules: list[dict[str, Any]]) -> None:
    print(f"\n| {title} | Numba µs | pycc µs | speed-up |\n|---|--:|--:|--:|")
    ratios = []
    for label, symbol, arguments, method in cases(size):
        # Numba's threads race in a reduction.
        if method == "reduce" and "parallel" in title:
            continue
        calls = [partial(getattr(it[symbol], method), *arguments) for it in modules]
        np.testing.assert_allclose(calls[1](), calls[0](), rtol=1e-6, atol=1e-12, strict=True)
        numba, ours = best_times([*calls])
        ratios.append(numba / ours)
        print(f"| {label} | {numba * 1e6:.2f} | {ours * 1e6:.2f} | {ratios[-1]:.2f} |")
    print(f"| geometric mean | | | {np.exp(np.log(ratios).mean()):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    parser.add_argument("--only", choices=["serial", "parallel"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        sys.path.insert(0, name)
        (Path(name) / "source.py").write_text(SOURCE)
        for mode in [options.only] if options.only else ["serial", "parallel"]:
            is_parallel = mode == "parallel"
            modules = [by_numba(is_parallel), by_pycc(options.pycc, Path(name), is_parallel)]
            for word, size in SIZES.items():
                report(f"{mode}, {word}", size, modules)


if __name__ == "__main__":
    main()
