"""The program of a seed: one export, and the helpers that it may call."""

from random import Random

from harness.tables import Function

from . import grammar, objects
from .functions import Writer
from .inputs import Inputs
from .reference import MOST_STEPS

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
NUMERIC = grammar.Grammar(grammar), THEMES
WITH_OBJECTS = grammar.Grammar(grammar, objects), objects.THEMES


class Program:
    """`calls` has the rules that call its helpers. The harness knows an export by `row`."""

    # How much work a call may take in CPython, and how many calls are compared.
    steps, trials = MOST_STEPS, 40

    def __init__(self, seed, with_objects=False):
        self.grammar, themes = WITH_OBJECTS if with_objects else NUMERIC
        self.seed, self.random = seed, Random(seed)
        real, complex_ = self.random.choice(FLOAT_DTYPES)
        integer = self.random.choice(INTEGER_DTYPES)
        self.dtypes = {"F": real, "C": complex_, "I": integer, "B": "bool"}
        self.layout = self.random.choice("CCCAAAF")
        self.theme = self.random.choice(themes).split()
        self.helpers, self.calls = [], {}
        for number in range(self.random.choice([0, 0, 0, 0, 1, 1, 2])):
            self.add_helper(f"helper{seed}_{number}")
        arrays = [symbol for symbol in self.theme if symbol[-1] in "12"] or ["F1", "I1", "F2"]
        self.parameters = ["size", "int", "float", "F1", "I1", *self.random.choices(arrays, k=2)]
        inner = ["whole", "real", *objects.CONTAINERS.split()]
        result = self.random.choice([it for it in self.theme if it not in inner])
        writer = Writer(self, f"row{seed}_0", self.parameters, result)
        writer.returned = ", ".join([*writer.parameters[1:3], "{T}"])
        export = writer.function(self.random.randint(*((3, 8) if with_objects else (1, 6))))
        self.source = "\n\n\n".join([export, *self.helpers]) + "\n"

    def add_helper(self, name):
        """Its result has its first parameter's type. If it calls itself, it cannot be inlined."""
        parameters = [*self.random.choices(self.theme, k=3), "F1", "I1", "int"]
        result = parameters[0]
        call = f"{name}({', '.join(f'{{{symbol}}}' for symbol in parameters)}, "
        writer = Writer(self, name, [*parameters, "size"], result)
        if self.random.random() < 0.3:
            depth = writer.parameters[-1]
            writer.calls[result] = {f"{call}{depth} // 2) if {depth} > 0 else {{T}}": 8}
        self.helpers.append(writer.function(self.random.randint(1, 3)))
        self.calls.setdefault(result, {})[call + "{size})"] = 12

    def function(self, source=None):
        return Function(f"row{self.seed}_0", self.signature(), source or self.source)

    def signature(self):
        return f"({', '.join(map(self.type_of, self.parameters))})"

    def type_of(self, symbol):
        if symbol[0] not in self.dtypes:
            return symbol.replace("size", "int")
        return f"Array({self.dtypes[symbol[0]]}, {symbol[1]}, '{self.layout}')"

    def inputs(self, parameters, number, odd=True):
        random = Random(f"{self.seed} {number}")
        return Inputs(random, self.dtypes, self.layout, odd).arguments(parameters)
