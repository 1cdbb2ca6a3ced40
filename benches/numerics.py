"""Time linear algebra, sorting and FFT beside NumPy, and small solves beside Numba, on one thread."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# OpenBLAS reads it when NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numba
import numpy as np

ROUNDS = 7
normal = np.random.default_rng(0).normal
SQUARE, SMALLER, LONG = normal(size=(1000, 1000)), normal(size=(400, 400)), normal(size=2**20)

# A title, an expression in `a` and `b`, and their values.
CASES: list[tuple[str, str, tuple[np.ndarray, ...]]] = [
    ("product, 1000×1000", "a @ b", (SQUARE, SQUARE + 1)),
    ("solve, 1000×1000", "np.linalg.solve(a, b)", (SQUARE, normal(size=1000))),
    ("inv, 1000×1000", "np.linalg.inv(a)", (SQUARE,)),
    ("cholesky, 1000×1000", "np.linalg.cholesky(a)", (SQUARE @ SQUARE.T,)),
    ("qr, 400×400", "np.linalg.qr(a)[0]", (SMALLER,)),
    ("svd, 400×400", "np.linalg.svd(a)[1]", (SMALLER,)),
    ("eigh, 400×400", "np.linalg.eigh(a)[0]", (SMALLER,)),
    ("eig, 400×400", "np.abs(np.linalg.eig(a)[0]).max()", (SMALLER,)),
    ("lstsq, 20000×50", "np.linalg.lstsq(a, b)[0]", (SQUARE.reshape(-1, 50), LONG[:20000])),
    ("sort, 2²⁰ f8", "np.sort(a)", (LONG,)),
    ("sort, 2²⁰ f4", "np.sort(a)", (LONG.astype("f4"),)),
    ("sort, 2²⁰ i8", "np.sort(a)", (LONG.view("i8"),)),
    ("sort, rows of 32", "np.sort(a)", (LONG.reshape(-1, 32),)),
    ("argsort, 2²⁰ f8", "np.argsort(a)", (LONG,)),
    ("stable argsort, 2²⁰ f8", "np.argsort(a, stable=True)", (LONG,)),
    ("partition, 2²⁰ f8", "np.partition(a, 1000)[1000]", (LONG,)),
    ("fft, 2²⁰ c16", "np.fft.fft(a)", (LONG + 1j * LONG[::-1],)),
    ("fft, 2²⁰ c8", "np.fft.fft(a)", ((LONG + 1j * LONG[::-1]).astype("c8"),)),
    ("fft, 100003 c16", "np.fft.fft(a)", (LONG[:100003] + 1j,)),
    ("rfft, 2²⁰ f8", "np.fft.rfft(a)", (LONG,)),
    ("fft2, 1024×1024 c16", "np.fft.fft2(a)", (LONG.reshape(1024, -1) + 1j,)),
]

SOLVES = """
def solves(a, b):
    total = 0.0
    for k in range(len(a)):
        total += np.linalg.solve(a[k], b[k])[0]
    return total
"""
SYSTEMS = normal(size=(20000, 4, 4)), normal(size=(20000, 4))


def signature(arrays: tuple[np.ndarray, ...]) -> str:
    types = (f"Array({a.dtype.name}, {a.ndim}, 'A')," for a in arrays)
    return f"({' '.join(types)})"


def build(pycc: str, folder: Path) -> tuple[Any, Any]:
    """The source and the compiled module."""
    source = f"import numpy as np\n{SOLVES}"
    manifest = '[[module]]\nname = "compiled"\nsource = "source.py"\n[module.exports]\n'
    manifest += f'solves = "{signature(SYSTEMS)}"\n'
    for number, (_, code, arrays) in enumerate(CASES):
        source += f"def case{number}({', '.join('ab'[: len(arrays)])}): return {code}\n"
        manifest += f'case{number} = "{signature(arrays)}"\n'
    (folder / "source.py").write_text(source)
    (folder / "pycc.toml").write_text(manifest)
    subprocess.run([pycc, "build", "-q", "--manifest", folder / "pycc.toml"], check=True)
    sys.path.insert(0, str(folder))
    return importlib.import_module("source"), importlib.import_module("compiled")


def milliseconds(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return 1000 * (time.thread_time() - start)


def compare(title: str, peer: str, functions: list[Any], arrays: tuple[np.ndarray, ...]) -> None:
    """The two take turns, so that a slow spell of the machine hits them alike."""
    calls = [partial(function, *arrays) for function in functions]
    expected, found = (call() for call in calls)
    np.testing.assert_allclose(found, expected, atol=1e-6 * np.abs(expected).max())
    rounds = [[milliseconds(call) for call in calls] for _ in range(ROUNDS)]
    theirs, ours = map(min, zip(*rounds, strict=True))
    print(f"| {title} | {peer} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    with tempfile.TemporaryDirectory() as folder:
        modules = source, compiled = build(parser.parse_args().pycc, Path(folder))
    print("| case | peer | its ms | pycc ms | pycc / peer |\n|---|---|--:|--:|--:|")
    for number, (title, _, arrays) in enumerate(CASES):
        compare(title, "NumPy", [getattr(it, f"case{number}") for it in modules], arrays)
    functions = [numba.njit(source.solves), compiled.solves]
    compare("20000 4×4 solves in a loop", "Numba", functions, SYSTEMS)


if __name__ == "__main__":
    main()
