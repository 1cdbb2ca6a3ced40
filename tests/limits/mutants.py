"""Damages good programs and signatures at random. pycc must build or refuse each, and never crash.

A debug build of pycc also verifies its own IR and LLVM's.
"""

import argparse
import ast
import copy
import itertools
import re
import shutil
import sys
import time
from collections import Counter
from functools import cache
from random import Random

from conformance.semantics_cases import CASES
from fuzz.objects import PREAMBLE
from fuzz.programs import Program
from harness import REPOSITORY, project
from harness.tables import IMPORTS

from .cost import bounded

WORDS = """0 1 -1 2.5 1j 1e999 9223372036854775807 -9223372036854775808 18446744073709551616 None True ...
    () [] {} '' 'a' b'a' (1,2.0) [1,2] np np.zeros(0) np.ones((2,2)) np.float32 np.uint8(3) int len
    range(3) slice(1) (lambda:0) (yield) *() f'{1:{2}}' é"""
MARKS = """( ) [ ] { } , : :: . = * ** - + / // % @ < == is in not and if else for lambda -> | ; ' " \\ #
    := return break continue del global nonlocal raise yield await async class try with"""
SIGNATURES = [
    "f8[:, ::1](Array(f4, 2, 'C'), i8, b1,)",
    "Tuple((f8[::1, :], c16))(UniTuple(u1, 3), optional(f8), unicode_type)",
    "types.void(DictType(i8, List(f8)), Set(int32), Point)",
    "tuple[int, list[float] | None], dict[str, 'f8[:]'], tuple[f8, ...]",
]
TYPE_WORDS = "f8 u8 void Array Tuple UniTuple List optional tuple dict Point Omitted 32 33 'F'"
OWNERS = {"Builtins": "", "Members of arrays": "m.", "Members of `str`": "s.", "`numpy`": "np."}
OWNERS |= {f"`numpy.{name}`": f"np.{name}." for name in ["fft", "linalg", "random"]}
OWNERS |= {f"`{name}`": f"{name}." for name in ["math", "cmath", "bisect", "heapq", "itertools"]}
POINT = "from typing import NamedTuple\nclass Point(NamedTuple):\n    x: float\n"


def damaged(text, random, words):
    """With a few tokens dropped, repeated or replaced."""
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(random.choice([1, 1, 2, 4])):
        at, other = random.randrange(len(tokens)), random.choice(tokens)
        tokens[at] = random.choice(["", tokens[at] * 2, other, *random.choices(words, k=2)])
    return "".join(tokens)


def rearranged(text, random):
    """With a few nodes of its tree replaced, so that it mostly still parses."""
    tree = ast.parse(text)
    for _ in range(random.choice([1, 1, 2, 3])):
        kind = random.choice([ast.expr] * 4 + [ast.stmt] * 2 + [ast.operator])
        found = [place for top in tree.body for place in places(top) if isinstance(place[2], kind)]
        if not found:
            continue
        (holder, key, _), (*_, other) = random.choices(found, k=2)
        if kind is ast.operator:
            holder[key] = random.choice(ast.operator.__subclasses__())()
        elif kind is ast.expr and random.random() < 0.5:
            holder[key] = ast.Name(random.choice(WORDS.split()))
        else:
            holder[key] = copy.deepcopy(other)
    return ast.unparse(tree)


def places(tree):
    """Each part of a tree, after what holds it and its key there. An f-string stays whole."""
    for name, field in ast.iter_fields(tree):
        holder = field if isinstance(field, list) else vars(tree)
        for key, part in enumerate(field) if holder is field else [(name, field)]:
            yield holder, key, part
            if isinstance(part, ast.AST) and not isinstance(part, ast.JoinedStr):
                yield from places(part)


@cache
def conformance():
    """The source of the cases, and the text of each function in it."""
    source = (REPOSITORY / "tests/conformance/semantics.py").read_text()
    functions = [it for it in ast.parse(source).body if isinstance(it, ast.FunctionDef)]
    return source, {it.name: ast.unparse(it) for it in functions}


def program(random):
    """A source and its exports. Most are from the conformance cases, which are short and varied."""
    if random.random() < 0.03:
        whole = Program(random.randrange(10**6), with_objects=random.random() < 0.5)
        function = whole.function()
        before, text, exports = (
            IMPORTS + PREAMBLE,
            function.text,
            {function.symbol: function.signature},
        )
    else:
        (name, signature, *_), (before, functions) = random.choice(CASES), conformance()
        text, exports = functions[name], {name: signature}
    if random.random() < 0.15:
        return f"{before}\n{damaged(text, random, f'{WORDS} {MARKS}'.split())}", exports
    return f"{before}\n{rearranged(text, random)}", exports


@cache
def library():
    """What calls each function and method in the manual's table, by the headings in `OWNERS`."""
    sections = (REPOSITORY / "docs/functions.md").read_text().split("\n## ")
    return [
        OWNERS[heading] + name
        for heading, _, rows in (section.partition("\n") for section in sections)
        if heading in OWNERS
        for names in re.findall(r"^\| (.*?) \| `\(", rows, re.MULTILINE)
        for name in re.findall(r"`(\w+)`", names)
    ]


def call(random):
    """A call of the library, with arguments of any kind."""
    operands = [*"aaammmxkksz" * 4, *WORDS.split()]
    arguments = ", ".join(random.choices(operands, k=random.choice([1, 1, 2, 2, 2, 3])))
    source = f"{IMPORTS}import bisect, heapq, itertools\ndef f(a, m, x, k, s, z):\n"
    source += f"    return {random.choice(library())}({arguments})"
    return source, {"f": "(i4[::1], f8[:, ::1], f8, i8, str, c8)"}


def signatures(random):
    words = f"{WORDS} {MARKS}".split() + TYPE_WORDS.split() * 4
    texts = [damaged(random.choice(SIGNATURES), random, words) for _ in range(50)]
    exports = {f"f{n}": {"function": "f", "signature": it} for n, it in enumerate(texts)}
    return POINT + "def f(a=0, b=0, c=0):\n    return a", exports


def verdict(seed):
    """`built`, `refused`, or what went wrong."""
    random = Random(seed)
    source, exports = (signatures if seed % 20 == 0 else call if seed % 2 else program)(random)
    folder = project(source, exports)
    run = bounded("check", "--print-ir=llvm", cwd=folder, seconds=60)
    shutil.rmtree(folder)
    if run.status == 0:
        return "built"
    if run.status == 1 and "LLVM failed" not in run.stderr:
        return "refused"
    shown = source.removeprefix(conformance()[0])
    return f"# seed {seed}, {exports}\n{shown}\n# status {run.status}\n{run.stderr[:2000]}"


def main():
    parser = argparse.ArgumentParser(prog="python -m limits.mutants", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("--minutes", type=float, default=0, help="go on for this long")
    options = parser.parse_args()
    end, tally = time.monotonic() + 60 * options.minutes, Counter()
    for seed in itertools.count(options.first):
        found = verdict(seed)
        if found not in ("built", "refused"):
            print(found, flush=True)
            found = "failed"
        tally[found] += 1
        if time.monotonic() >= end:
            break
    print(*(f"{count} {found}" for found, count in tally.items()), sep=", ")
    return bool(tally["failed"])


if __name__ == "__main__":
    sys.exit(main())
