"""Finding the text that a running function was compiled from.

A file may have been edited since, and `exec` keeps no text. So a candidate counts only if it compiles
to the very same code.
"""

import __future__

import itertools
import linecache
import sys
import tokenize
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from .origins import Sourceless

UNNAMED = "<string>", "<stdin>"


class Texts:
    def __init__(self, strings: Callable[[], list[str]]) -> None:
        """`strings` gives those that may have been passed to `exec`."""
        self.strings = strings
        self.compiled: dict[tuple[str, int], frozenset[CodeType]] = {}

    def of(self, code: CodeType, namespace: dict[str, Any]) -> str:
        known = "".join(linecache.getlines(code.co_filename, namespace))
        if known and is_rewritten(code, namespace):
            return known
        # `exec` hands this flag down, as when pip runs a setup.py.
        flags = code.co_flags & __future__.annotations.compiler_flag
        for text in itertools.chain([known], self.candidates(code, namespace)):
            if code in self.codes(text, flags):
                return text
        if known and code.co_filename not in UNNAMED:
            raise Sourceless(
                f"{code.co_filename} has changed since `{code.co_name}` was defined",
                "run it again",
            )
        raise Sourceless(
            f"the source of `{code.co_name}`, from {code.co_filename}, cannot be found",
            "define it in a file, or keep the text for `exec` in a variable until it is exported",
        )

    def candidates(self, code: CodeType, namespace: dict[str, Any]) -> Iterator[str]:
        yield from self.files(code.co_filename, namespace.get("__file__"))
        mark = "lambda" if code.co_name == "<lambda>" else code.co_name.strip("<>")
        for it in [*self.strings(), *namespace.values(), *sys.orig_argv]:
            if isinstance(it, str) and (mark in it or mark == "module"):
                yield it

    def files(self, *paths: str | None) -> Iterator[str]:
        """The texts of those that can be read."""
        for path in filter(None, paths):
            with suppress(OSError, SyntaxError, ValueError), tokenize.open(path) as file:
                yield file.read()

    def codes(self, text: str, flags: int) -> frozenset[CodeType]:
        if (text, flags) not in self.compiled:
            self.compiled[text, flags] = frozenset()
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                whole = compile(text, "", "exec", flags, dont_inherit=True)
                self.compiled[text, flags] = frozenset(nested(whole))
        return self.compiled[text, flags]


def is_rewritten(code: CodeType, namespace: dict[str, Any]) -> bool:
    """A notebook compiles a cell in pieces, and an import hook such as pytest's changes the code."""
    if code.co_filename in UNNAMED:
        return False
    entry: Any = linecache.cache.get(code.co_filename, ())
    loader = type(namespace.get("__loader__"))
    is_hooked = hasattr(loader, "exec_module") and loader is not SourceFileLoader
    is_cell = len(entry) == 4 and entry[1] is None
    return is_cell or (is_hooked and namespace.get("__file__") == code.co_filename)


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def span_of(text: str, code: CodeType, offset: int) -> tuple[int, int] | None:
    """The bytes of the expression that an instruction comes from."""
    first, last, start, end = next(itertools.islice(code.co_positions(), offset // 2, None))
    lines = text.encode().splitlines(keepends=True)
    if not first or not last or start is None or end is None or last > len(lines):
        return None
    before = [0, *itertools.accumulate(map(len, lines))]
    span = before[first - 1] + start, before[last - 1] + end
    contents = text.encode() + b"\n"
    is_whole = all(at < len(contents) and contents[at] & 0xC0 != 0x80 for at in span)
    return span if is_whole else None
