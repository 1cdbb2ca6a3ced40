"""Time a call into a module built by pycc and by numba.pycc; print a Markdown table."""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
import timeit
import warnings
from pathlib import Path
from types import ModuleType

import numpy as np

ROUNDS, CALLS = 200, 20_000
SOURCE = """
import numpy as np

def add(a, b):
    return a + b

def first(x):
    return x[0]

def zeros(n):
    return np.zeros(n)
"""
SIGNATURES = {"add": "f8(f8, f8)", "first": "f8(f8[:])", "zeros": "f8[:](i8)"}
CASES = {"two floats": "add(1.5, 2.5)", "one array": "first(x)", "a new array": "zeros(4)"}


def build_pycc(pycc: str, folder: Path, name: str, exports: list[str]) -> ModuleType:
    listed = "".join(f"{symbol} = {json.dumps(SIGNATURES[symbol])}\n" for symbol in exports)
    manifest = folder / "pycc.toml"
    manifest.write_text(
        f'[[module]]\nname = "{name}"\nsource = "source.py"\n[module.exports]\n{listed}'
    )
    subprocess.run([pycc, "build", "-q", "--manifest", manifest], check=True)
    return load(name)


def build_numba(folder: Path, name: str, exports: list[str]) -> ModuleType:
    with warnings.catch_warnings(action="ignore"):
        compiler = importlib.import_module("numba.pycc").CC(name, load("source"))
    compiler.output_dir = str(folder)
    for symbol in exports:
        compiler.export(symbol, SIGNATURES[symbol])(getattr(load("source"), symbol))
    compiler.compile()
    return load(name)


def load(name: str) -> ModuleType:
    importlib.invalidate_caches()
    return importlib.import_module(name)


def nanoseconds(call: str, modules: list[ModuleType]) -> list[float]:
    """The modules take turns, so that a slow spell of the machine hits them alike."""
    scopes = [vars(module) | {"x": np.arange(1.0, 9.0)} for module in modules]
    for scope in scopes:
        np.testing.assert_array_equal(eval(call, scope), eval(call, scopes[0]), strict=True)
    timers = [timeit.Timer(call, globals=scope) for scope in scopes]
    rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
    return [min(times) / CALLS * 1e9 for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    pycc = parser.parse_args().pycc
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sys.path.insert(0, name)
        (folder / "source.py").write_text(SOURCE)
        modules = [
            load("source"),
            build_numba(folder, "by_numba", list(SIGNATURES)),
            build_pycc(pycc, folder, "by_pycc", list(SIGNATURES)),
        ]
        print("| | CPython | numba.pycc | pycc | pycc / numba.pycc |\n|---|--:|--:|--:|--:|")
        for label, call in CASES.items():
            python, numba, ours = nanoseconds(call, modules)
            print(
                f"| {label} | {python:.0f} ns | {numba:.0f} ns | {ours:.0f} ns | {ours / numba:.2f} |"
            )
        small = [
            build_numba(folder, "scalar_by_numba", ["add"]),
            build_pycc(pycc, folder, "scalar_by_pycc", ["add"]),
        ]
        numba, ours = (Path(str(module.__file__)).stat().st_size / 1000 for module in small)
        print(f"| a scalar-only module | | {numba:.0f} KB | {ours:.0f} KB | {ours / numba:.2f} |")


if __name__ == "__main__":
    main()
