"""Time `CC.compile()` of numba.pycc and of pycc on the same scripts; print a Markdown table."""

import argparse
import importlib.util
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from compare import same

HERE = Path(__file__).parent
CASES = runpy.run_path(str(HERE / "kernels/cases.py"))["CASES"]
MODULES = {
    "one loop kernel": ["heat_plate"],
    "one array kernel": ["great_circle"],
    "one container kernel": ["shortest_paths"],
    "all loop kernels": [name for name, case in CASES.items() if case.style == "loops"],
}
SCRIPT = """
import importlib, sys, time
from {package} import CC
from numba.extending import register_jitable

cc = CC("{name}")
for name, signature in {exports}.items():
    module = importlib.import_module(name)
    for function in list(vars(module).values()):
        if getattr(function, "__module__", None) == name:
            register_jitable(function)
    cc.export(name, signature)(module.kernel)
start = time.perf_counter()
cc.compile()
print(time.perf_counter() - start)
"""


def build(package: str, kernels: list[str], folder: Path, pycc: str) -> tuple[float, Any]:
    """The seconds that `compile` takes in a new process, and the module."""
    name, script = f"by_{package.replace('.', '_')}", folder / "script.py"
    exports = {kernel: CASES[kernel].signature for kernel in kernels}
    script.write_text(SCRIPT.format(package=package, name=name, exports=exports))
    environment = os.environ | {
        "PATH": f"{Path(pycc).absolute().parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{HERE / 'kernels'}{os.pathsep}{HERE.parent / 'python'}",
    }
    printed = subprocess.check_output([sys.executable, "-W", "ignore", script], env=environment)
    [path] = folder.glob(f"{name}.*.so")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return float(printed.split()[-1]), module


def require_agreement(kernel: str, modules: list[Any]) -> None:
    case = CASES[kernel]
    inputs = [case.make_args(np.random.default_rng(0)) for _ in modules]
    theirs, ours = ((getattr(it, kernel)(*a), a) for it, a in zip(modules, inputs, strict=True))
    assert same(ours, theirs, case.rtol), kernel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    parser.add_argument("--rounds", type=int, default=3, help="a time is the best of this many")
    arguments = parser.parse_args()
    print("| module | numba.pycc | pycc | times as fast |\n|---|--:|--:|--:|")
    for label, kernels in MODULES.items():
        times = []
        for _ in range(arguments.rounds):
            with tempfile.TemporaryDirectory() as folder:
                packages = "numba.pycc", "pycc"
                built = [build(it, kernels, Path(folder), arguments.pycc) for it in packages]
            times.append([seconds for seconds, _ in built])
        for kernel in kernels:
            require_agreement(kernel, [module for _, module in built])
        theirs, ours = np.min(times, axis=0)
        print(f"| {label} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
