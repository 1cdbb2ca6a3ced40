"""Random nests of explicit loops, over arrays that are long enough for strips of lanes."""

from random import Random

import numpy as np

from .programs import Program

PARAMETERS = "n, k, x, a, b, m, w, keys"
TYPES = "int, int, float, {0}[::1], {0}[::1], {0}[:, ::1], {0}[:, ::1], int64[::1]"
COUNTERS = "ijl"
LONGEST = 44


class NestWriter:
    """`counters` and `reals` are the variables that have values at the current line."""

    def __init__(self, random):
        self.random, self.counters, self.reals, self.names = random, [], ["s"], 0

    def pick(self, *weighted):
        """Calls one of some functions, each of which follows its weight."""
        return self.random.choices(weighted[1::2], weighted[::2])[0]()

    def counter(self):
        return self.random.choice(self.counters + self.counters[-1:] or ["k"])

    def index(self):
        c, small = self.counter(), self.random.choice([1, 1, 2, 3])
        plain = [c] * 24 + [f"{c} + {small}", f"{c} - {small}", "k", str(small)] * 2
        odd = [f"({c} + {small}) % n", f"n - 1 - {c}", f"keys[{c}]", f"max({c} - 1, 0)"]
        odd += [f"min({c} + 1, n - 1)", f"{c} + {self.counter()}", f"2 * {c}"]
        return self.random.choice(plain + odd)

    def element(self, vectors="aab", matrices="mmw"):
        return self.pick(
            1,
            lambda: f"{self.random.choice(vectors)}[{self.index()}]",
            1,
            lambda: f"{self.random.choice(matrices)}[{self.index()}, {self.index()}]",
        )

    def real(self, depth=2):
        def operand():
            return self.real(depth - 1)

        return self.pick(
            *(4, self.element),
            *(2, lambda: self.random.choice([*self.reals[1:], "a[0]", "b[k]"])),
            *(0.1, lambda: "s"),
            *(5 * depth, lambda: f"({operand()} {self.random.choice('+-**')} {operand()})"),
            *(2 * depth, lambda: f"({operand()} / {operand()})"),
            *(depth, lambda: f"({self.element()} * math.sqrt({operand()} + 9))"),
            *(depth / 2, lambda: f"({self.element()} * (x / ({self.counter()} - k - 9)))"),
            *(depth / 2, lambda: f"({operand()} if {self.condition()} else {operand()})"),
            *(depth / 2, lambda: f"{self.random.choice(['min', 'max'])}({operand()}, {operand()})"),
        )

    def condition(self):
        c = self.counter()
        on_index = [f"{c} > 0", f"{c} < n - 1", f"{c} == k", f"{c} != {self.counter()}", f"{c} < k"]
        return self.pick(
            *(2, lambda: f"{self.real(0)} < {self.real(0)}"),
            *(1, lambda: f"{self.element()} > 2.5"),
            *(2, lambda: self.random.choice(on_index)),
        )

    def scoped(self, head, body):
        reals = list(self.reals)
        lines = [head, *(f"    {line}" for line in body())]
        self.reals = reals
        return lines

    def loop(self, body):
        outer, name = self.counter(), COUNTERS[len(self.counters)]
        bounds = ["n"] * 8 + ["1, n - 1", "1, n", "len(a) - 3", "k, n", f"{outer} + 1, n", outer]
        head = f"for {name} in range({self.random.choice(bounds)}):"
        self.counters.append(name)
        lines = self.scoped(head, body)
        self.counters.pop()
        return lines

    def variable(self):
        self.names += 1
        line = f"t{self.names} = {self.real(1)}"
        self.reals.append(f"t{self.names}")
        return [line]

    def chain(self):
        """An inner loop that adds to a variable or an element."""
        lines = self.variable()
        total = self.pick(3, lambda: self.reals[-1], 1, lambda: self.element("b", "w"))

        def body():
            jump = self.random.choice(["continue", "continue", "break", None, None, None, None])
            first = [f"if {self.condition()}:", f"    {jump}"] if jump else []
            return [*first, f"{total} {self.random.choice('++-')}= {self.real()}"]

        return lines + self.loop(body)

    def search(self):
        """An inner loop that keeps the least of some totals along rows."""
        lines, least = self.variable(), self.reals[-1]

        def term():
            outer, middle, inner = self.counters
            along = self.random.choice([inner, inner, self.index()])
            return [f"total += m[{outer}, {along}] * (w[{middle}, {inner}] + {self.real(0)})"]

        def body():
            keep = [f"if total < {least}:", f"    {least} = total"]
            return ["total = a[0]", *self.loop(term), *keep]

        return lines + self.loop(body)

    def around(self):
        """A short loop over the neighbours of an element."""
        lines, total, near = self.variable(), self.reals[-1], f"{self.counter()} + d"
        index = self.random.choice([f"({near}) % n", f"min(max({near}, 0), n - 1)", near])
        jump = self.random.choice(["continue", "continue", "break"])
        test = self.random.choice(["d == 0", f"not 0 <= {near} < n", self.condition()])
        body = [f"if {test}:", f"    {jump}", f"{total} += a[{index}] * {self.real(0)}"]
        bounds = self.random.choice(["-1, 2", "-2, 3", "3", "1, -2, -1"])
        return lines + self.scoped(f"for d in range({bounds}):", lambda: body)

    def settling(self):
        lines = [*self.variable(), "count = 0"]
        t, head = self.reals[-1], f"while count < 9 + k and abs({self.reals[-1]}) < 40:"
        step = [f"{t} = {t} * {t} / 2 + {self.random.choice(self.reals[1:])}", "count += 1"]
        return [*lines, *self.scoped(head, lambda: step), f"{t} += count"]

    def branch(self):
        lines = self.scoped(f"if {self.condition()}:", lambda: self.block(1))
        return lines + self.pick(1, list, 1, lambda: self.scoped("else:", lambda: self.block(1)))

    def outcome(self):
        value = self.pick(2, lambda: self.reals[-1], 2, self.real)
        assignment = self.random.choice(["=", "=", "+="])
        return self.pick(
            *(6, lambda: [f"{self.element('abb', 'mwww')} {assignment} {value}"]),
            *(2, lambda: [f"s += {value}"]),
            *(0.5, lambda: [f"keys[{self.index()}] = int({value} % 7)"]),
        )

    def block(self, length):
        jumps = ["continue", "continue", "break", "return s", "raise KeyError"]
        room = len(self.counters) < 2 or (len(self.counters) < 3 and self.random.random() < 0.1)
        lines = []
        for _ in range(length - 1):
            lines += self.pick(
                *(2, self.variable, 4 * room, self.chain, 0.7, self.settling, 1, self.around),
                *(1, self.branch, 1, self.outcome, len(self.counters) == 1, self.search),
                *(0.7, lambda: [f"if {self.condition()}:", f"    {self.random.choice(jumps)}"]),
            )
        return lines + self.pick(4, self.outcome, room, lambda: self.loop(self.body))

    def body(self):
        return self.block(self.random.randint(1, 3))


class NestProgram(Program):
    steps, trials = 400_000, 14

    def __init__(self, seed):
        self.seed, self.parameters, random = seed, PARAMETERS, Random(seed)
        self.dtype, writer = random.choice(["float64", "float64", "float32"]), NestWriter(random)
        lines = ["s = a[0]", *writer.loop(writer.body), "return s"]
        self.source = "\n    ".join([f"def row{seed}_0({PARAMETERS}):", *lines]) + "\n"

    def signature(self):
        return f"({TYPES.format(self.dtype)})"

    def inputs(self, parameters, number, odd=True):
        """Odd ones may overlap, be too short, or hold a zero or a large negative number."""
        random = np.random.default_rng([self.seed, number])
        n = int(random.integers(15, LONGEST))
        size = n + (random.choice([0, 0, 3, n]) if odd else n + 3)
        memory = random.normal(0.5, 1, 2 * (size + size * size)).astype(self.dtype)
        starts = np.cumsum([0, size, size, size * size])
        keys = random.integers(-n, n, 2 * size)
        if odd and random.random() < 0.5:
            target, source = random.choice(4, 2)
            starts[target] = min(starts[source] + random.choice([0, 0, 1, 5, size]), starts[3])
        if odd and random.random() < 0.3:
            memory[random.integers(0, memory.size, 2 * size)] = random.choice([0, -20])
            keys[random.integers(size)] = 10**6
        a, b, m, w = (
            memory[at:][: size**rank] for at, rank in zip(starts, (1, 1, 2, 2), strict=True)
        )
        shaped = m.reshape(size, size), w.reshape(size, size)
        return n, int(random.choice([0, 1, 2, n // 2])), 1.5, a, b, *shaped, keys[:size]
