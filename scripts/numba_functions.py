"""Writes numba_functions.txt: the NumPy functions that the installed Numba can compile.

Run it in the benchmark's environment, and then function_table.py.
"""

import importlib
from pathlib import Path
from typing import Any

MODULES = [
    "numpy",
    "numpy.fft",
    "numpy.lib.stride_tricks",
    "numpy.linalg",
    "numpy.polynomial.polynomial",
    "numpy.polynomial.polyutils",
    "numpy.random",
]


def supported(numba: Any) -> list[str]:
    target = numba.core.registry.cpu_target
    target.target_context.refresh()
    return [
        f"np{module.removeprefix('numpy')}.{name}"
        for module in MODULES
        for name, value in sorted(vars(importlib.import_module(module)).items())
        if callable(value) and not isinstance(value, type) and not name.startswith("_")
        if getattr(value, "__module__", "numpy").startswith("numpy")
        if target.typing_context._lookup_global(value) is not None
    ]


if __name__ == "__main__":
    numba = importlib.import_module("numba")
    lines = [f"Numba {numba.__version__}", *supported(numba), ""]
    Path(__file__).with_suffix(".txt").write_text("\n".join(lines))
