"""Prints what a build costs at a program's usual size and at ten times that, and checks its results."""

import argparse
import sys

from harness import Module

from .cost import bounded
from .large import SHAPES, inputs, written


def measure(name, size, seconds):
    folder = written(name, size, cpu="portable")
    run = bounded("build", cwd=folder, seconds=seconds)
    if run.status == 0:
        Module(folder).check_all("f", inputs(size))
    return run


def main():
    parser = argparse.ArgumentParser(prog="python -m limits.growth", description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"some of {', '.join(SHAPES)}")
    parser.add_argument("--seconds", type=int, default=120, help="the most CPU time for a build")
    options = parser.parse_args()
    sys.setrecursionlimit(10_000)

    print("| program | size | s | MB | ten times: s | MB |\n|---|--:|--:|--:|--:|--:|")
    failed = False
    for name in options.shapes or SHAPES:
        usual = SHAPES[name][1]
        runs = [measure(name, size, options.seconds) for size in (usual, 10 * usual)]
        cells = [
            f"status {run.status} | " if run.status else f"{run.seconds:.2f} | {run.megabytes:.0f}"
            for run in runs
        ]
        print(f"| {name.replace('_', ' ')} | {usual:,} | {' | '.join(cells)} |", flush=True)
        failed |= any(run.status for run in runs)
    return failed


if __name__ == "__main__":
    sys.exit(main())
