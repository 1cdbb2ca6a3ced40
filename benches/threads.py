"""Time parallel loops and expressions beside one thread and Numba; print a Markdown table."""

import argparse
import importlib
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

ROUNDS = 30
# The other pool's threads have gone to sleep after this many seconds.
PAUSE = 0.03
SOURCE = Path(__file__).with_name("threaded.py").read_text()
IMPORT = "from pycc import prange"
RANDOM = np.random.default_rng(0).random

# The signature, large arguments and tiny ones.
CASES: dict[str, tuple[str, tuple[Any, ...], tuple[Any, ...]]] = {
    "escape_times": ("(i8, i8)", (500, 200), (3, 20)),
    "pair_energy": ("(f8[:, :])", (RANDOM((4000, 2)),), (RANDOM((8, 2)),)),
    "log_likelihood": ("(f8[:])", (RANDOM(2_000_000),), (RANDOM(16),)),
    "smoothed": ("(f8[:, :])", (RANDOM((1000, 1000)),), (RANDOM((6, 6)),)),
    "row_medians": ("(f8[:, :])", (RANDOM((10_000, 100)),), (RANDOM((4, 5)),)),
    "column_squares": ("(f8[:, :])", (RANDOM((20_000, 100)),), (RANDOM((4, 5)),)),
    "dot": ("(f8[:])", (RANDOM(2_000_000),), (RANDOM(16),)),
    "waves": ("(f8[:])", (RANDOM(2_000_000),), (RANDOM(16),)),
    "scaled": ("(f8[:])", (RANDOM(2_000_000),), (RANDOM(16),)),
    "spread": ("(f8[:])", (RANDOM(2_000_000),), (RANDOM(16),)),
    "square": ("(f8[:, ::1])", (RANDOM((800, 800)),), (RANDOM((4, 4)),)),
}


def load(folder: Path, name: str, prange: str) -> ModuleType:
    (folder / f"{name}.py").write_text(SOURCE.replace(IMPORT, prange))
    importlib.invalidate_caches()
    return importlib.import_module(name)


def build(pycc: str, folder: Path, name: str, is_parallel: bool, names: list[str]) -> ModuleType:
    (folder / f"{name}_source.py").write_text(
        SOURCE if is_parallel else SOURCE.replace(IMPORT, "prange = range")
    )
    lines = ["[[module]]", f'name = "{name}"', f'source = "{name}_source.py"']
    lines += [f"parallel = {str(is_parallel).lower()}", "[module.exports]"]
    lines += [f'{symbol} = "{CASES[symbol][0]}"' for symbol in names]
    (folder / "pycc.toml").write_text("\n".join(lines))
    subprocess.run([pycc, "build", "-q"], cwd=folder, check=True)
    importlib.invalidate_caches()
    return importlib.import_module(name)


def seconds(functions: list[Callable[..., Any]], args: tuple[Any, ...], calls: int) -> list[float]:
    """The functions take turns, so that a slow spell of the machine hits them alike."""

    def best(function: Callable[..., Any]) -> float:
        time.sleep(PAUSE)
        names = {f"a{k}": arg for k, arg in enumerate(args)}
        timer = timeit.Timer(f"f({', '.join(names)})", globals=names | {"f": function})
        return min(timer.repeat(4, calls)) / calls

    for function in functions[1:]:
        np.testing.assert_allclose(function(*args), functions[0](*args), rtol=1e-9)
    rounds = [[best(function) for function in functions] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    parser.add_argument("--only", nargs="+", default=list(CASES), choices=CASES)
    options = parser.parse_args()
    numba = importlib.import_module("numba")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sys.path.insert(0, name)
        serial = build(options.pycc, folder, "serial", False, options.only)
        parallel = build(options.pycc, folder, "parallel", True, options.only)
        peer = load(folder, "peer", "from numba import prange")
        print(
            "| kernel | one thread, ms | threads, ms | Numba, ms | to one thread | to Numba ",
            end="",
        )
        print("| tiny: one thread, ns | threads, ns | Numba, ns | time lost |")
        print("|---|" + "--:|" * 9)
        for symbol in options.only:
            jitted = numba.njit(parallel=True)(getattr(peer, symbol))
            functions = [getattr(serial, symbol), getattr(parallel, symbol), jitted]
            large = [1e3 * it for it in seconds(functions, CASES[symbol][1], 1)]
            tiny = [1e9 * it for it in seconds(functions, CASES[symbol][2], 2000)]
            cells = [f"{it:.2f}" for it in (*large, large[0] / large[1], large[2] / large[1])]
            cells += [*(f"{it:.0f}" for it in tiny), f"{tiny[1] / tiny[0] - 1:.0%}"]
            print(f"| {symbol} | {' | '.join(cells)} |", flush=True)
        print(f"\nNumba used {numba.get_num_threads()} threads of {numba.threading_layer()}.")


if __name__ == "__main__":
    main()
