"""A program in CPython, but with the documented deviations, and with a limit on its work."""

import ast
from collections import deque
from functools import lru_cache

import numpy as np
from harness.tables import IMPORTS

from .objects import PREAMBLE

MOST_STEPS = 20_000
ELEMENTS_PER_STEP = 8
WIDEST_INT = 256


class Exhausted(BaseException):
    """The call is too long or too large to compare."""


def call(function, node):
    name = ast.copy_location(ast.Name(function, ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node], []), node)


class Watcher(ast.NodeTransformer):
    """Passes the result of every operation through `watch`."""

    def watched(self, node):
        return call("watch", self.generic_visit(node))

    visit_BinOp = visit_UnaryOp = visit_Call = visit_Compare = watched

    def visit_Assign(self, node):
        """NumPy may overwrite part of a vector before it reads it; pycc never does."""
        node = self.generic_visit(node)
        if isinstance(node.targets[0], ast.Subscript):
            node.value = call("copy", node.value)
        return node

    def visit_AugAssign(self, node):
        """A variable keeps its value if the new one overflows."""
        node = self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return node
        name, node.target.id = node.target.id, "updated"
        before, after = ast.parse(f"updated = {name}; {name} = watch(updated)").body
        return [before, node, after]

    def visit_comprehension(self, node):
        node = self.generic_visit(node)
        node.ifs.insert(0, ast.parse("watch(True)", mode="eval").body)
        return node

    def visit_For(self, node):
        node = self.generic_visit(node)
        node.body[:0] = ast.parse("watch(None)").body
        return node

    visit_While = visit_For


@lru_cache(maxsize=16)
def watched(source):
    return compile(Watcher().visit(ast.parse(source)), "<fuzz>", "exec")


def detached(value):
    return value.copy(order="K") if type(value) is np.ndarray else value


def counted_backwards(items):
    """Raises OverflowError for a range whose length is no int."""
    len(items)
    return reversed(items)


class Reference:
    """Calling it calls one function of the sources.

    Compiled code may get past an overflow, where it needs only some of the bits. So the first
    `tolerated` overflows of a call give Python's answer, and the next raises.
    """

    def __init__(self, name, *sources, most_steps=MOST_STEPS):
        names = {"watch": self.watch, "copy": detached, "reversed": counted_backwards}
        for source in (IMPORTS, PREAMBLE, *sources):
            exec(watched(source), names)  # noqa: S102
        self.function, self.most_steps = names[name], most_steps
        self.tolerated = self.overflows = self.steps = 0

    def __call__(self, *arguments):
        self.overflows = self.steps = 0
        try:
            return self.function(*arguments)
        except (MemoryError, RecursionError):
            raise Exhausted from None

    def watch(self, value):
        self.steps += 1 + (value.size // ELEMENTS_PER_STEP if type(value) is np.ndarray else 0)
        self.steps += len(value) if type(value) in (list, deque) else 0
        if type(value) is int and not -(2**63) <= value < 2**63:
            self.overflows += 1
            if self.overflows > self.tolerated:
                raise OverflowError
            if value.bit_length() > WIDEST_INT:
                raise Exhausted
        if self.steps > self.most_steps:
            raise Exhausted
        return value
