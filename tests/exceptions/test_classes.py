"""The user's own exceptions, context managers and iterators."""

import numpy as np
from harness import Row, table

PREAMBLE = """
import contextlib

class Failure(Exception):
    pass

class Diverged(Failure, ArithmeticError):
    def __init__(self, step, error):
        super().__init__(f"diverged at step {step}")
        self.step, self.error = step, error

class Missing(KeyError):
    def __init__(self, key, tried):
        self.tried = tried

    def __str__(self):
        return f"tried {len(self.tried)}"

def solve(kind):
    if kind == 0:
        raise Failure
    if kind == 1:
        raise Diverged(kind + 6, 0.5)
    if kind == 2:
        raise Missing("key", np.ones(kind))
    return {3: 30}[kind]

def search(n):
    try:
        if n > 0:
            return search(n - 1)
    except Diverged as e:
        if e.step < 3:
            raise Diverged(e.step + 1, e.error) from e
        return e.step * n
    raise Diverged(0, 1.5)

class Logged:
    def __init__(self, name, swallows=False):
        self.name, self.swallows, self.depth = name, swallows, 0

    def __enter__(self):
        print("enter", self.name)
        self.depth += 1
        return self

    def __exit__(self, kind, error, traceback):
        self.depth -= 1
        if kind is not None:
            print(kind.__name__, issubclass(kind, Failure), error, traceback is None)
        print("exit", self.name)
        return self.swallows

class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return 12 // (self.n - 7)

class Squares:
    def __getitem__(self, i):
        if i > 3:
            raise IndexError(i)
        return i * i

def tolerant(n):
    for kind in range(n):
        try:
            yield 1
            yield solve(kind)
        except Diverged as e:
            yield e.step
        except Exception:
            yield -kind

def draining(items):
    while True:
        yield next(items)

def careful():
    try:
        yield 1
    finally:
        print("closed")
"""
KINDS = tuple(range(5))


def handled(classes, handler, **options):
    return Row(f"try:\n    return solve(a)\nexcept {classes}:\n    {handler}", *KINDS, **options)


test_rows = table(
    *(handled(it, "return -1") for it in ("Failure", "ArithmeticError", "(Missing, Diverged)")),
    handled("Diverged as e", "return e.step + len(e.args[0])"),
    handled("Missing as e", "return int(e.tried.sum()) + len(e.args)"),
    handled("Exception as e", "return e.step if isinstance(e, Diverged) else len(str(e))"),
    handled("Exception as e", "print(type(e).__name__, isinstance(e, LookupError)); return 0"),
    handled("Failure as e", "print(repr(e)); return 0"),
    handled("Failure as e", "raise e", message=True),
    Row("try:\n    return {1: 2}[a]\nexcept KeyError as e:\n    return e.args[0] * 2", 1, 4),
    Row(
        "try:\n    {'k': 2}[a]\nexcept KeyError as e:\n    return e.args[0] + '!'\nreturn a",
        "k",
        "'",
    ),
    Row(
        """
        try:
            try:
                solve(a)
            finally:
                with contextlib.suppress(Failure, KeyError):
                    solve(b)
        except Diverged as e:
            return e.error
        return 0.0
        """,
        (1, 1),
        (1, 2),
        (3, 1),
    ),
    Row("search(a)", 2, 4, 6),
    Row(
        """
        errors = []
        for i in range(a):
            try:
                raise Diverged(i, i / 2)
            except Failure as e:
                errors.append(e)
        return sum(e.error for e in errors), str(errors[-1])
        """,
        5,
    ),
    Row(
        """
        x = -1
        with Logged("outer", b) as outer, Logged("inner"):
            x = outer.depth
            x = solve(a)
        return x, outer.depth
        """,
        *((kind, swallows) for kind in (1, 3, 4) for swallows in (False, True)),
    ),
    Row(
        """
        for i in range(4):
            with Logged("loop"), contextlib.nullcontext(i) as j:
                if j == 0:
                    continue
                if j == a:
                    return j
                if j == 2:
                    break
        return -1
        """,
        1,
        3,
    ),
    Row("sum(Countdown(a)), [*zip(Countdown(a), Squares())][-1], max(Countdown(a))", 3, 9, 0),
    Row("c = Countdown(a)\nreturn next(c), next(c, 99), next(iter(c), 99), 4 in Squares()", 0, 2),
    Row("sum([k * x for k, x in enumerate(tolerant(a))])", 5),
    Row("sum(draining(Countdown(a)))", 2),
    Row("sum(careful())", refused="`yield` is not supported under `finally`"),
    Row(
        """
        match [x * x for x in a]:
            case []:
                return 0.0
            case [x, *rest] if x > 0:
                return x + len(rest)
            case [*_, y, z]:
                return y * z
        return -1.0
        """,
        *(np.arange(n * 1.0) for n in (0, 1, 4)),
        np.ones(3),
    ),
    Row(
        """
        match {k: k * a for k in range(a)}:
            case {3: x, **rest}:
                return x + len(rest)
            case {0: 0, 1: int(y)}:
                return -y
        return 99
        """,
        *(1, 2, 5),
    ),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
