"""Makes a failing program smaller, for as long as it fails in the same way."""

import ast
import contextlib
import re

from .faults import faults

MOST_PARTS = 6


def replacements(node):
    """Text that could stand for a node."""
    if isinstance(node, ast.expr):
        parts = [part for part in ast.walk(node) if isinstance(part, ast.expr)][1:]
        return [f"({ast.unparse(part)})" for part in parts[:MOST_PARTS]]
    arms = [] if isinstance(node, ast.FunctionDef) else ["body", "orelse"]
    texts = [ast.unparse(getattr(node, arm)) for arm in arms if getattr(node, arm, None)]
    return ["", *(text.replace("\n", "\n" + " " * node.col_offset) for text in texts), "pass"]


def variants(source):
    """The source with one node replaced: statements first, and outer ones before inner ones."""
    starts = [0] + [line.end() for line in re.finditer("\n", source)]
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt | ast.expr)]
    for node in sorted(nodes[1:], key=lambda node: isinstance(node, ast.expr)):
        before = source[: starts[node.lineno - 1] + node.col_offset]
        after = source[starts[node.end_lineno - 1] + node.end_col_offset :]
        for text in replacements(node):
            with contextlib.suppress(SyntaxError):
                yield ast.unparse(ast.parse(before + text + after)) + "\n"


def shrink(program, fault, bytecode):
    """A smaller source, and its fault."""
    source, kind, position = program.source, fault.split()[:3], 0
    while position < len(candidates := list(variants(source))):
        for position in range(position, len(candidates)):  # noqa: B020
            if len(candidates[position]) < len(source):
                [found] = faults([(program, program.function(candidates[position]))], bytecode)
                if found.split()[:3] == kind:
                    source, fault = candidates[position], found
                    break
        else:
            break
    return source, fault
