"""Time cold, incremental and idle builds; print their ratios as a Markdown table."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FEW, MANY = 50, 500

# A module takes these in turn. Each copy has a number of its own, so no two are the same code.
KINDS = {
    "f8(f8, f8)": """
def {name}(x, y):
    return math.hypot(x, y) if x > {number} else x / y
""",
    "f8(f8[:], f8[:])": """
def {name}(a, b):
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i] + {number}
    return total
""",
    "f8[:](f8[:], f8)": """
def {name}(a, scale):
    return np.sqrt(a * a + {number}) * scale - a.mean()
""",
    "void(f8[:, :], f8[:, :])": """
def {name}(grid, out):
    for i in range(1, grid.shape[0] - 1):
        for j in range(1, grid.shape[1] - 1):
            out[i, j] = grid[i - 1, j] + grid[i + 1, j] - {number} * grid[i, j]
""",
    "i8(i8)": """
def {name}(n):
    steps = {number}
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps
""",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: str | Path) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{command[0]} ended with status {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


class Project:
    def __init__(self, pycc: str, folder: Path, exports: int) -> None:
        self.pycc, self.folder = pycc, folder
        self.signatures = [list(KINDS)[position % len(KINDS)] for position in range(exports)]
        self.numbers = list(range(2, exports + 2))
        listed = "".join(f'f{i} = "{signature}"\n' for i, signature in enumerate(self.signatures))
        folder.mkdir()
        (folder / "pycc.toml").write_text(
            f'[[module]]\nname = "fast"\nsource = "source.py"\n[module.exports]\n{listed}'
        )
        self.save()

    def save(self) -> None:
        functions = (
            KINDS[signature].format(name=f"f{i}", number=self.numbers[i])
            for i, signature in enumerate(self.signatures)
        )
        (self.folder / "source.py").write_text(
            "import math\nimport numpy as np\n" + "".join(functions)
        )

    def build(self) -> Cost:
        return run(self.pycc, "build", "-q", "--manifest", self.folder / "pycc.toml")

    def build_cold(self) -> Cost:
        shutil.rmtree(self.folder / ".pycc", ignore_errors=True)
        return self.build()

    def build_edited(self, position: int) -> Cost:
        self.numbers[position] += 1000
        self.save()
        return self.build()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default="pycc", help="the command to test")
    parser.add_argument("--rounds", type=int, default=3, help="a time is the best of this many")
    arguments = parser.parse_args()
    rounds = range(arguments.rounds)
    with tempfile.TemporaryDirectory() as folder:
        few = Project(arguments.pycc, Path(folder, "few"), FEW)
        cold = min(few.build_cold() for _ in rounds)
        edited = max(min(few.build_edited(kind) for _ in rounds) for kind in range(len(KINDS)))
        idle = min(few.build() for _ in rounds)
        numpy = min(run(sys.executable, "-c", "import numpy") for _ in rounds)
        many = Project(arguments.pycc, Path(folder, "many"), MANY)
        large = min(many.build_cold() for _ in rounds)
    rows = [
        ("one function edited, to a cold build", edited.seconds, cold.seconds, "s", 0.2),
        ("nothing to do, to `import numpy`", idle.seconds, numpy.seconds, "s", 1),
        (f"time of {MANY} exports, to {FEW}", large.seconds, cold.seconds, "s", 12),
        (f"memory of {MANY} exports, to {FEW}", large.megabytes, cold.megabytes, "MB", 12),
    ]
    print("| build | measured | against | ratio | at most |\n|---|--:|--:|--:|--:|")
    for label, measured, against, unit, limit in rows:
        figures = f"{measured:.3g} {unit} | {against:.3g} {unit} | {measured / against:.2f}"
        print(f"| {label} | {figures} | {limit} |")


if __name__ == "__main__":
    main()
