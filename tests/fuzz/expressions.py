"""Fills the grammar's templates, from the variables of a function that is being written."""

import contextlib
import itertools
import string

from .objects import CONTAINERS

BARE = ("slice", "compare")


class Stuck(Exception):
    """A template needs a variable of a type that has none."""


class Expressions:
    """`scope` has the symbol of each variable that is surely bound, and `calls` further rules."""

    def __init__(self, grammar, random, dtypes, parameters, calls):
        self.grammar, self.random, self.dtypes, self.calls = grammar, random, dtypes, calls
        self.numbers, self.body = itertools.count(), []
        self.parameters = [self.new_name(symbol) for symbol in parameters]
        self.scope = dict(zip(self.parameters, parameters, strict=True))

    def new_name(self, symbol):
        """No name is a part of another."""
        return f"{symbol[:2].lower()}_{next(self.numbers)}_"

    def is_unused(self, name):
        return "".join(self.body).count(name) == 1 and name not in self.parameters

    def choose(self, rules):
        return self.random.choices(list(rules), list(rules.values()))[0]

    def fill(self, template, made, depth, defined):
        """The text of a template for the symbol `made`. New variables go into `defined`."""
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
            return f"np.{self.dtypes[made[0]]}"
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
        leaves, expressions = self.grammar.leaves, self.grammar.expressions
        while True:
            with contextlib.suppress(Stuck):
                is_leaf = depth <= 0 or self.random.random() < 0.2
                if symbol not in expressions or (is_leaf and symbol in leaves):
                    is_named = symbol in self.scope.values()
                    is_shared = symbol[-1] in "12" or symbol in CONTAINERS.split()
                    if is_named and self.random.random() < (0.97 if is_shared else 0.6):
                        return self.variable(symbol)
                    rules = leaves[symbol]
                else:
                    rules = expressions[symbol] | self.calls.get(symbol, {})
                text = self.fill(self.choose(rules), symbol, depth - 1, {})
                return text if symbol in BARE else f"({text})"
