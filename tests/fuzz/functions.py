"""Writes a function, one statement at a time.

Most random statements would raise at once and hide the rest. So each is tried on a few ordinary
inputs, and is kept only if enough of them still get to the end, and one enters its block.
"""

import ast
import contextlib
import copy
import io
import warnings

from .expressions import Expressions, Stuck
from .objects import CONTAINERS
from .reference import Exhausted, Reference

PROBES, ATTEMPTS, DEEPEST_BLOCK = 4, 12, 3
DEPTHS = [0, 1, 1, 1, 2, 2, 3]


class Writer(Expressions):
    """`returned` is the template of what the function returns, for the symbol `result`."""

    def __init__(self, program, name, parameters, result):
        super().__init__(
            program.grammar, program.random, program.dtypes, parameters, dict(program.calls)
        )
        self.program, self.name, self.depth = program, name, 1
        self.result, self.returned = result, "{T}"
        self.survivors = [program.inputs(parameters, n, odd=False) for n in range(PROBES)]

    def source(self, body):
        return "\n".join([f"def {self.name}({', '.join(self.parameters)}):", *body])

    def function(self, length):
        self.block(length, in_loop=False)
        candidates = [name for name, symbol in self.scope.items() if symbol == self.result]
        self.use_all(self.parameters + candidates[-1:])
        if not self.attempt({f"return {self.returned}": 1}, self.result):
            self.body.append(f"    return {self.fill(self.returned, self.result, 0, {})}")
        return ast.unparse(ast.parse(self.source(self.body)))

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
                self.attempt(self.grammar.statements[symbol], symbol, daring=in_loop)
            length -= inner if is_compound else 1

    def use_all(self, outer):
        """Lets each variable of the block that nothing reads reach the result, and most containers."""
        for name, symbol in list(self.scope.items()):
            is_shown = symbol in CONTAINERS.split() and self.random.random() < 0.7
            sinks = self.grammar.sinks.get(symbol)
            if name not in outer and sinks and (is_shown or self.is_unused(name)):
                del self.scope[name]
                self.attempt({sink.replace("$", name): sinks[sink] for sink in sinks}, symbol)

    def compound(self, length, in_loop):
        outside, first = (self.depth, dict(self.scope)), len(self.body)
        symbol = self.random.choice(self.program.theme)
        if not self.attempt(self.grammar.headers[symbol], symbol):
            return
        is_loop = any(line.split()[0] in ("for", "while") for line in self.body[first:])
        self.arm(length, in_loop or is_loop, *outside)
        if self.body[first].strip() == "try:":
            self.handlers(in_loop, *outside)
        elif self.random.random() < 0.2 and self.attempt({"else:": 1}, symbol):
            self.arm(1, in_loop, *outside)

    def handlers(self, in_loop, depth, scope):
        clauses = [f"except {self.expression('error', 0)}:", "else:", "finally:"]
        for clause in clauses[:1] + [it for it in clauses[1:] if self.random.random() < 0.3]:
            self.body.append("    " * depth + clause)
            self.depth += 1
            self.arm(1, in_loop, depth, scope)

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
        if self.body[-1].endswith(":"):
            self.body.append("    " * self.depth + "pass")
        self.depth, self.scope = depth, dict(scope)

    def attempt(self, rules, symbol, daring=False):
        """Adds a statement from one of the rules, unless none is found that will do.

        If `daring`, it may be one that raises for every input, though not the first time it runs.
        """
        for _ in range(ATTEMPTS if self.survivors else 0):
            defined, body, depth = {}, list(self.body), self.depth
            try:
                text = self.fill(self.choose(rules), symbol, self.random.choice(DEPTHS), defined)
            except Stuck:
                continue
            for line in text.split(";"):
                body += ["    " * depth + line.strip()] if line else []
                depth += line.endswith(":") - (not line)
            survivors, was_passed = self.probe(body, depth)
            chance = self.random.random()
            fewest = max(len(self.survivors) - (chance < 0.5), not was_passed)
            is_tolerable = len(survivors) >= fewest or (daring and was_passed and chance < 0.4)
            if is_tolerable and (was_passed or depth == self.depth):
                self.body, self.depth, self.survivors = body, depth, survivors
                self.scope |= defined
                return True
        return False

    def probe(self, body, depth):
        """The inputs that do not raise, and whether any gets past the last line."""
        ending = ["    " * depth + "print('passed')"]
        for line in reversed(body):
            if (level := (len(line) - len(line.lstrip())) // 4) < depth:
                depth = level
                ending += ["    " * depth + "except Exception: pass"] * (line.strip() == "try:")
        ending.append(f"    return {self.parameters[0]}")
        reference = Reference(self.name, self.source(body + ending), *self.program.helpers)
        survivors, printed = [], io.StringIO()
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(printed):
            for arguments in self.survivors:
                with contextlib.suppress(Exception, Exhausted):
                    reference(*map(copy.deepcopy, arguments))
                    survivors.append(arguments)
        return survivors, "passed" in printed.getvalue()
