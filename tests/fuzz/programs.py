"""Writes the program of a seed, one statement at a time.

Most random statements would raise at once and hide the rest. So each is tried on a few ordinary
inputs, and is kept only if enough of them still get to the end, and one enters its block.
"""

import ast
import contextlib
import copy
import io
import itertools
import string
import warnings
from random import Random

from harness.tables import Function

from . import grammar
from .inputs import Inputs
from .reference import Exhausted, Reference

LEAVES, EXPRESSIONS = grammar.rules(grammar.LEAVES), grammar.rules(grammar.EXPRESSIONS)
STATEMENTS, HEADERS = grammar.rules(grammar.STATEMENTS), grammar.rules(grammar.HEADERS)
SINKS = grammar.rules(grammar.SINKS)
BARE = ("slice", "compare")
INTEGER_DTYPES = ["int64"] * 4 + ["int32", "int16", "int8", "uint8", "uint16", "uint32", "uint64"]
FLOAT_DTYPES = [("float64", "complex128")] * 2 + [("float32", "complex64")]

# What a program is mostly about, and the symbols that it uses for that.
THEMES = [
    "int int int float bool I0 I0 F0",
    "index",
    "index F0 F0 F0 I0 I0",
    "int F0 F0 F1 F1 F1 I1 B1",
    "int I0 I0 I1 I1 I2 I2 B1",
    "F0 F1 F1 F2 F2 F2 B2",
    "F1 F1 F1 F1 I1 C1",
    "int whole whole real real F0 I0",
    "int float bool F0 I0 B0 C0 F1 I1 B1 C1 F2 I2 B2",
]
PROBES, ATTEMPTS, DEEPEST_BLOCK = 4, 12, 3
DEPTHS = [0, 1, 1, 1, 2, 2, 3]


class Stuck(Exception):
    """A template needs a variable of a type that has none."""


class Program:
    def __init__(self, seed):
        self.seed, self.random = seed, Random(seed)
        real, complex_ = self.random.choice(FLOAT_DTYPES)
        integer = self.random.choice(INTEGER_DTYPES)
        self.dtypes = {"F": real, "C": complex_, "I": integer, "B": "bool"}
        self.layout = self.random.choice("CCCAAAF")
        self.theme = self.random.choice(THEMES).split()
        self.helpers, self.calls = [], {}
        for number in range(self.random.choice([0, 0, 0, 0, 1, 1, 2])):
            self.add_helper(f"helper{seed}_{number}")
        arrays = [symbol for symbol in self.theme if symbol[-1] in "12"] or ["F1", "I1", "F2"]
        self.parameters = ["size", "int", "float", "F1", "I1", *self.random.choices(arrays, k=2)]
        result = self.random.choice([it for it in self.theme if it not in ("whole", "real")])
        writer = Writer(self, f"row{seed}_0", self.parameters, result)
        self.source = writer.export(self.random.randint(1, 6))

    def add_helper(self, name):
        """Its result has its first parameter's type. If it calls itself, it cannot be inlined."""
        parameters = [*self.random.choices(self.theme, k=3), "F1", "I1", "int"]
        result = parameters[0]
        call = f"{name}({', '.join(f'{{{symbol}}}' for symbol in parameters)}, "
        writer = Writer(self, name, [*parameters, "size"], result)
        if self.random.random() < 0.3:
            depth = writer.names[-1]
            writer.calls[result] = {f"{call}{depth} // 2) if {depth} > 0 else {{T}}": 20}
        self.helpers.append(writer.helper(self.random.randint(1, 3)))
        self.calls.setdefault(result, {})[call + "{size})"] = 12

    def function(self, source=None):
        types = [self.type_of(symbol) for symbol in self.parameters]
        return Function(f"row{self.seed}_0", f"({', '.join(types)})", source or self.source)

    def type_of(self, symbol):
        if symbol[0] not in self.dtypes:
            return symbol.replace("size", "int")
        return f"Array({self.dtypes[symbol[0]]}, {symbol[1]}, '{self.layout}')"

    def inputs(self, parameters, number, odd=True):
        random = Random(f"{self.seed} {number}")
        return Inputs(random, self.dtypes, self.layout, odd).arguments(parameters)


class Writer:
    """One function. `scope` has the symbol of each variable that is surely bound."""

    def __init__(self, program, name, parameters, result):
        self.program, self.random, self.name = program, program.random, name
        self.numbers, self.calls = itertools.count(), copy.deepcopy(program.calls)
        self.names = [self.new_name(symbol) for symbol in parameters]
        self.scope = dict(zip(self.names, parameters, strict=True))
        self.lines, self.depth = [f"def {name}({', '.join(self.names)}):"], 1
        self.result, self.returned = result, "{T}"
        self.survivors = [program.inputs(parameters, n, odd=False) for n in range(PROBES)]

    def new_name(self, symbol):
        return f"{symbol[:2].lower()}_{next(self.numbers)}_"

    def is_unused(self, name):
        return "".join(self.lines[1:]).count(name) == 1 and name not in self.names

    def export(self, length):
        self.returned = "".join(f"{name}, " for name in self.names[1:3]) + "{T}"
        return "\n\n\n".join([self.helper(length), *self.program.helpers]) + "\n"

    def helper(self, length):
        self.block(length, in_loop=False)
        self.use_all(
            self.names + [name for name in self.scope if self.scope[name] == self.result][-1:]
        )
        if not self.attempt({f"return {self.returned}": 1}, self.result):
            self.lines.append(f"    return {self.fill(self.returned, self.result, 0, {})}")
        return ast.unparse(ast.parse("\n".join(self.lines)))

    def block(self, length, in_loop):
        while length > 0:
            inner = self.random.randint(1, length)
            is_compound = self.depth <= DEEPEST_BLOCK and self.random.random() < 0.55 / self.depth
            if is_compound:
                self.compound(inner, in_loop)
            elif self.calls and self.random.random() < 0.5:
                symbol = self.random.choice(list(self.calls))
                self.attempt({"{T!n} = " + call: 1 for call in self.calls[symbol]}, symbol)
            else:
                symbol = self.random.choice(self.program.theme)
                self.attempt(STATEMENTS[symbol], symbol, daring=in_loop)
            length -= inner if is_compound else 1

    def use_all(self, outer):
        """Lets each variable of the block that nothing reads reach the result."""
        for name, symbol in list(self.scope.items()):
            if name not in outer and symbol in SINKS and self.is_unused(name):
                del self.scope[name]
                sinks = {sink.replace("$", name): weight for sink, weight in SINKS[symbol].items()}
                self.attempt(sinks, symbol)

    def compound(self, length, in_loop):
        outside, first = (self.depth, dict(self.scope)), len(self.lines)
        symbol = self.random.choice(self.program.theme)
        if not self.attempt(HEADERS[symbol], symbol):
            return
        is_loop = any(line.split()[0] in ("for", "while") for line in self.lines[first:])
        self.arm(length, in_loop or is_loop, *outside)
        if self.random.random() < 0.2 and self.attempt({"else:": 1}, symbol):
            self.arm(1, in_loop, *outside)

    def arm(self, length, in_loop, depth, scope):
        """Writes a block, which may have a way out, and goes back to this depth and scope."""
        before = self.random.randint(0, length)
        self.block(before, in_loop)
        inside = self.depth, dict(self.scope)
        if self.random.random() < 0.3 and self.attempt({"if {test}:": 1}, "int"):
            self.block(self.random.randint(0, 2), in_loop)
            jumps = {f"return {self.returned}": 3, "raise KeyError": 1}
            self.use_all(inside[1])
            self.attempt(jumps | ({"break": 3, "continue": 3} if in_loop else {}), self.result)
            self.leave(*inside)
        self.block(length - before, in_loop)
        self.use_all(scope)
        self.leave(depth, scope)

    def leave(self, depth, scope):
        if self.lines[-1].endswith(":"):
            self.lines.append("    " * self.depth + "pass")
        self.depth, self.scope = depth, dict(scope)

    def attempt(self, rules, symbol, daring=False):
        """Adds a statement from one of the rules, unless none is found that will do.

        If `daring`, the statement may be the one that every input ends in.
        """
        for _ in range(ATTEMPTS if self.survivors else 0):
            defined, lines, depth = {}, list(self.lines), self.depth
            try:
                text = self.fill(self.choose(rules), symbol, self.random.choice(DEPTHS), defined)
            except Stuck:
                continue
            for line in text.split(";"):
                lines.append("    " * depth + line.strip())
                depth += line.endswith(":")
            survivors, printed = self.probe([*lines, "    " * depth + "print('entered')"])
            chance, was_run = self.random.random(), "entered" in printed
            fewest = (
                0 if daring and was_run and chance < 0.4 else len(self.survivors) - (chance < 0.5)
            )
            if len(survivors) >= max(fewest, not was_run) and (was_run or depth == self.depth):
                self.lines, self.depth, self.survivors = lines, depth, survivors
                self.scope |= defined
                return True
        return False

    def probe(self, lines):
        """The inputs that get to the end, and what is printed."""
        ending = f"    return {self.names[0]}"
        reference = Reference(self.name, "\n".join([*lines, ending]), *self.program.helpers)
        survivors, printed = [], io.StringIO()
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(printed):
            for arguments in self.survivors:
                with contextlib.suppress(Exception, Exhausted):
                    reference(*map(copy.copy, arguments))
                    survivors.append(arguments)
        return survivors, printed.getvalue()

    def choose(self, rules):
        return self.random.choices(list(rules), list(rules.values()))[0]

    def fill(self, template, made, depth, defined):
        text, labelled = "", {}
        for literal, hole, label, conversion in string.Formatter().parse(template):
            text += literal
            if hole is None:
                continue
            if not label or label not in labelled:
                labelled[label] = self.part(hole, conversion, made, depth, defined)
            text += labelled[label]
        return text

    def part(self, hole, conversion, made, depth, defined):
        if hole == "dtype":
            return f"np.{self.program.dtypes[made[0]]}"
        symbol = made if hole == "T" else hole.replace("T", made[0])
        symbol += made[1] * (len(symbol) == 1)
        if conversion == "n":
            defined[name := self.new_name(symbol)] = symbol
            return name
        return self.variable(symbol) if conversion == "v" else self.expression(symbol, depth)

    def variable(self, symbol):
        """Mostly a new one, and most often one that nothing reads yet."""
        names = [name for name, kind in self.scope.items() if kind == symbol]
        if not names:
            raise Stuck
        weights = [age + 6 * self.is_unused(name) for age, name in enumerate(names, 1)]
        return self.random.choices(names, weights)[0]

    def expression(self, symbol, depth):
        while True:
            with contextlib.suppress(Stuck):
                is_leaf = depth <= 0 or self.random.random() < 0.2
                if symbol not in EXPRESSIONS or (is_leaf and symbol in LEAVES):
                    is_named = symbol in self.scope.values()
                    if is_named and self.random.random() < (0.97 if symbol[-1] in "12" else 0.6):
                        return self.variable(symbol)
                    rules = LEAVES[symbol]
                else:
                    rules = EXPRESSIONS[symbol] | self.calls.get(symbol, {})
                text = self.fill(self.choose(rules), symbol, depth - 1, {})
                return text if symbol in BARE else f"({text})"
