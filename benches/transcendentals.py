"""Nanoseconds per element of the transcendental ufuncs, compiled and in NumPy or SciPy.

python benches/transcendentals.py --pycc PATH [--cpu x86-64-v3]
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special  # type: ignore

NUMPY = "exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan arctan2"
NUMPY += " sinh cosh tanh arcsinh arccosh arctanh power cbrt hypot"
UFUNCS = {f"np.{name}": getattr(np, name) for name in NUMPY.split()}
UFUNCS |= {f"special.{name}": getattr(special, name) for name in ("erf", "erfc", "expit")}
DTYPES = ("f4", "f8")
# Small enough for the second-level cache, and large enough to hide the cost of a call.
LENGTH = 16384


def build(folder: Path, pycc: str, cpu: str) -> Any:
    source = "import numpy as np\nfrom scipy import special\n"
    manifest = (
        f'[[module]]\nname = "loops"\nsource = "source.py"\ncpu = "{cpu}"\n[module.exports]\n'
    )
    for path, ufunc in UFUNCS.items():
        parameters = ", ".join([*"xy"[: ufunc.nin], "out"])
        source += f"def {ufunc.__name__}({parameters}): {path}({parameters})\n"
        signatures = [f"void({f'{dtype}[::1], ' * (ufunc.nin + 1)})" for dtype in DTYPES]
        manifest += f"{ufunc.__name__} = {signatures}\n"
    (folder / "source.py").write_text(source)
    (folder / "pycc.toml").write_text(manifest)
    subprocess.run([pycc, "build", "-q", "--manifest", folder / "pycc.toml"], check=True)
    sys.path.append(str(folder))
    return importlib.import_module("loops")


def best_times(calls: list[Callable[[], object]]) -> list[float]:
    """The calls take turns, so that a busy moment costs them all the same."""
    rounds = [[min(timeit.repeat(call, number=1, repeat=10)) for call in calls] for _ in range(30)]
    return [min(times) / LENGTH * 1e9 for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc")
    parser.add_argument("--cpu", default="native")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        module = build(Path(folder), options.pycc, options.cpu)
    rng = np.random.default_rng(0)
    print("| function | f4 pycc | f4 NumPy | f8 pycc | f8 NumPy |\n|---|---|---|---|---|")
    for ufunc in UFUNCS.values():
        times = []
        for dtype in DTYPES:
            operands = rng.random((ufunc.nin, LENGTH), dtype) + (ufunc is np.arccosh)
            got, expected = np.empty((2, LENGTH), dtype)
            compiled = partial(getattr(module, ufunc.__name__), *operands, got)
            times += best_times([compiled, partial(ufunc, *operands, expected)])
            np.testing.assert_array_max_ulp(got, expected, 16)
        print(f"| {ufunc.__name__} |", *(f"{time:.2f} |" for time in times))


if __name__ == "__main__":
    main()
