"""The code that pycc makes of a function body, as text to ask questions about."""

import re
import textwrap
from itertools import takewhile

from harness import project, pycc

IMPORTS = "import math\n\nimport numpy as np\n"


def source_of(names, body, helpers=""):
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{IMPORTS}{textwrap.dedent(helpers)}\ndef f({names}):\n{lines}\n"


def listing(which, params, body, helpers="", **options):
    """`params` maps each name to its type. Only the body for contiguous arrays is listed."""
    source = source_of(", ".join(params), body, helpers)
    folder = project(source, {"f": f"({', '.join(params.values())},)"}, **options)
    done = pycc("check", f"--print-ir={which}", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout.split("== ")[1]


def depth(line):
    return len(line) - len(line.lstrip())


class Code:
    """Some lines of the final IR, without the loops that run only where a faster one cannot."""

    def __init__(self, lines):
        self.lines, skipped = [], None
        for line in lines:
            if skipped is None or depth(line) <= skipped:
                skipped = depth(line) if "for fallback" in line else None
                self.lines += [line] if skipped is None else []

    def count(self, *operations):
        """How many instructions start with any of these words."""
        pattern = rf"(^\s*| = )({'|'.join(operations)})\b"
        return sum(bool(re.search(pattern, line)) for line in self.lines)

    def bodies(self):
        for number, head in enumerate(self.lines):
            if Code([head]).count("for"):
                rest = self.lines[number + 1 :]
                yield Code(takewhile(lambda line, head=head: depth(line) > depth(head), rest))

    @property
    def innermost(self):
        """The bodies of the counted loops that hold no other."""
        return [body for body in self.bodies() if not body.count("for", "loop")]

    @property
    def allocations(self):
        return self.count("alloc", "reuse")

    @property
    def checks(self):
        return self.count("index", "check", "checked", "broadcast", "stretch")

    def __repr__(self):
        return "\n".join(self.lines)


def ir(params, body, helpers="", **options):
    return Code(listing("final", params, body, helpers, **options).splitlines())


def vector_operations(params, body, **options):
    """The names of LLVM's instructions and intrinsics that work on vectors of 4 or more."""
    text = listing("llvm", params, body, **options)
    wide = [line for line in text.splitlines() if re.search(r"<(4|8|16|32|64) x ", line)]
    return {*re.findall(r"(?:= |^ +|@llvm\.)([a-z]+)", "\n".join(wide), re.MULTILINE)}
