"""From the compiler's description of a module to the bytes of a `.pyc` file."""

import ast
import importlib.util
import json
import marshal
from pathlib import Path
from types import CodeType
from typing import Any

# Each imports only those before it.
RUNTIME = [
    "support",
    "classes",
    "numbers",
    "arrays",
    "numerics",
    "objects",
    "tracebacks",
    "calls",
    "strings",
    "signatures",
    "crossing",
    "ufuncs",
    "exports",
]

# The flags, time and size after the magic number matter only beside a source file.
BLANK_HEADER = bytes(12)


def parsed(name: str) -> ast.Module:
    return ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes())


def compiled(tree: ast.Module, file: str) -> CodeType:
    return compile(tree, file, "exec", dont_inherit=True, optimize=2)


def titled(code: CodeType, title: str) -> CodeType:
    """Name the functions that some code defines, at any depth."""
    constants = [
        titled(it, title).replace(co_name=title, co_qualname=title)
        if isinstance(it, CodeType)
        else it
        for it in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants))


def assembled(definition: dict[str, Any]) -> CodeType:
    """Code that defines one function, whose line table points at the user's source."""
    lines = definition["lines"]
    tree = ast.parse("\n".join(line["text"] for line in lines))
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt | ast.expr | ast.arg | ast.excepthandler):
            position = lines[node.lineno - 1]["position"]
            node.lineno, node.col_offset, node.end_lineno, node.end_col_offset = position
    return titled(compiled(tree, definition["file"] or "<pycc prelude>"), definition["title"])


def with_code(program: dict[str, Any]) -> dict[str, Any]:
    return program | {"definitions": list(map(assembled, program["definitions"]))}


def main(source: str, target: str) -> None:
    program = with_code(json.loads(Path(source).read_bytes()))
    runtime = {name: compiled(parsed(name), f"<pycc {name}>") for name in RUNTIME}
    loader = parsed("loader")
    loader.body += ast.parse(f"_pycc_load({marshal.dumps((runtime, program))!r})").body
    code = marshal.dumps(compiled(loader, "<pycc loader>"))
    Path(target).write_bytes(importlib.util.MAGIC_NUMBER + BLANK_HEADER + code)
