"""Many small functions, each a test of its own, built together as one module."""

import ast
import contextlib
import json
import re
import string
import textwrap
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pytest

from .projects import SOURCE, Module, project, pycc, refusal

IMPORTS = "import cmath, math, operator, random, sys\n\nimport numpy as np\n"


def common_type(values):
    """Of the items of a container. Those of an empty one are ints."""
    present = [value for value in values if value is not None]
    fullest = max(present, key=lambda it: bool(isinstance(it, list | dict | set) and it), default=0)
    return type_of(fullest) + " | None" * (len(present) < len(values))


def type_of(value):
    if type(value) is tuple:
        return f"Tuple([{', '.join(map(type_of, value))}])"
    if isinstance(value, dict):
        return f"dict[{common_type(value)}, {common_type(value.values())}]"
    if isinstance(value, list | set):
        return f"{type(value).__name__}[{common_type(value)}]"
    if isinstance(value, np.ndarray):
        return f"Array({value.dtype.name}, {value.ndim}, 'A')"
    if isinstance(value, np.generic):
        return value.dtype.name
    return "None" if value is None else type(value).__name__


def signature_of(*arguments):
    """The signature that takes these values, with any strides and an inferred return type."""
    return f"({''.join(f'{type_of(argument)}, ' for argument in arguments)})"


class Row:
    """An expression or a function body, and the inputs to try it on.

    An input is a tuple of arguments, or a lone argument that is not a tuple. The parameters are
    a, b, c and so on, unless `names` lists others. Unless `signature` is given, the row is compiled
    once for each combination of types among its inputs, where an empty container holds ints. With
    `refused`, the row must be refused with a message that has this text. Other keywords go to
    `Module.check_all`.
    """

    def __init__(
        self, code, *inputs, signature=None, names=None, refused=None, id=None, **comparison
    ):
        self.body = textwrap.dedent(code).strip()
        self.id = id or " ".join(code.split())[:80] + (f" as {signature}" if signature else "")
        with contextlib.suppress(SyntaxError):
            ast.parse(self.body, mode="eval")
            self.body = f"return {self.body}"
        self.names, self.refused, self.comparison = names, refused, comparison
        self.inputs = defaultdict(list)
        for given in inputs or [()]:
            arguments = given if isinstance(given, tuple) else (given,)
            self.inputs[signature or signature_of(*arguments)].append(arguments)

    def functions(self, number):
        for variant, (signature, inputs) in enumerate(self.inputs.items()):
            symbol = f"row{number}_{variant}"
            names = self.names or ", ".join(string.ascii_lowercase[: len(inputs[0])])
            text = f"def {symbol}({names}):\n{textwrap.indent(self.body, '    ')}\n"
            yield Function(symbol, signature, text)


class Function(NamedTuple):
    symbol: str
    signature: str
    text: str


def program(preamble, functions):
    source = "\n".join([IMPORTS, textwrap.dedent(preamble), *(f.text for f in functions)])
    return source, {function.symbol: function.signature for function in functions}


def complaints(stderr, source):
    """The errors of a refused build, by the symbols that they name or point into."""
    found = defaultdict(str)
    for error in (json.loads(line) for line in stderr.splitlines() if line.startswith("{")):
        symbols = re.findall(r"\brow\d+_\d+\b", error["rendered"])
        if error["file"] == SOURCE:
            above = "\n".join(source.splitlines()[: error["line"]])
            symbols += re.findall(r"^def (row\d+_\d+)", above, re.MULTILINE)[-1:]
        for symbol in set(symbols) if error["severity"] == "error" else ():
            found[symbol] += error["rendered"] + "\n"
    return found


def build_all(preamble, functions, options):
    """For each symbol, the module that holds it, or the text of why it could not be built."""
    if not functions:
        return {}
    source, exports = program(preamble, functions)
    folder = project(source, exports, **options)
    done = pycc("build", "--message-format", "json", cwd=folder)
    if done.returncode == 0:
        return dict.fromkeys(exports, Module(folder))
    if blamed := complaints(done.stderr, source):
        rest = [function for function in functions if function.symbol not in blamed]
        return blamed | build_all(preamble, rest, options)
    if len(functions) == 1 or done.returncode == 1:
        return dict.fromkeys(exports, f"status {done.returncode}: {done.stderr}")
    # The compiler crashed without saying where, so look in each half.
    middle = len(functions) // 2
    first, second = functions[:middle], functions[middle:]
    return build_all(preamble, first, options) | build_all(preamble, second, options)


def table(*rows, preamble="", **options):
    """A test function with one case for each row. Only the rows that pytest selects are built.

    `preamble` is source for the rows to share, and `options` are those of `project`.
    """
    built = {}

    def build_selected(request):
        items = [item for item in request.session.items if item.function is test]
        numbers = sorted({item.callspec.params["number"] for item in items})
        functions = [f for n in numbers if not rows[n].refused for f in rows[n].functions(n)]
        built.update(build_all(preamble, functions, options))

    @pytest.mark.parametrize("number", range(len(rows)), ids=[row.id for row in rows])
    def test(number, request):
        __tracebackhide__ = True
        row = rows[number]
        for function in row.functions(number):
            if row.refused:
                said = refusal(*program(preamble, [function]), **options)
                if row.refused not in said:
                    pytest.fail(f"expected {row.refused!r} in:\n{said}")
                continue
            if not built:
                build_selected(request)
            module = built[function.symbol]
            if isinstance(module, str):
                pytest.fail(f"not built as {function.signature}:\n{module}")
            module.check_all(function.symbol, row.inputs[function.signature], **row.comparison)

    test.rows = rows
    return test
