"""Compares random programs with CPython, and prints those that differ."""

import argparse
import itertools
import sys
import time
from collections import Counter
from functools import partial

from .faults import REFUSED, faults
from .nests import NestProgram
from .programs import Program
from .shrink import shrink

BATCH = 10


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("--count", type=int, help="stop after this many programs")
    parser.add_argument("--minutes", type=float, help="stop after this time")
    parser.add_argument("--shrink", action="store_true", help="make each failing program small")
    parser.add_argument("--refusals", action="store_true", help="print refused programs too")
    parser.add_argument("--bytecode", action="store_true", help="run the bytecode back end")
    parser.add_argument("--objects", action="store_true", help="use containers, classes and try")
    parser.add_argument(
        "--nests", action="store_true", help="write nests of loops over long arrays"
    )
    options = parser.parse_args()
    write = NestProgram if options.nests else partial(Program, with_objects=options.objects)

    seeds = itertools.islice(itertools.count(options.first), options.count)
    start, tally = time.monotonic(), Counter(agreed=0, refused=0, failed=0)
    while programs := [write(seed) for seed in itertools.islice(seeds, BATCH)]:
        cases = [(program, program.function()) for program in programs]
        for (program, function), fault in zip(cases, faults(cases, options.bytecode), strict=True):
            verdict = REFUSED if fault.startswith(REFUSED) else "failed" if fault else "agreed"
            tally[verdict] += 1
            if verdict == "failed" or (verdict == REFUSED and options.refusals):
                source, fault = (
                    shrink(program, fault, options.bytecode)
                    if options.shrink
                    else (function.text, fault)
                )
                print(f"# seed {program.seed}, {function.signature}\n{source}{fault}\n", flush=True)
        minutes = (time.monotonic() - start) / 60
        if options.minutes and minutes >= options.minutes:
            break
    print(
        *(f"{count} {verdict}" for verdict, count in tally.items()), f"{minutes:.1f} min", sep=", "
    )
    return bool(tally["failed"])


sys.exit(main())
