"""Programs beyond a limit. Most are small, and have a type or a constant that grows without end."""

import textwrap

from .large import each, function


def calling(helper, call="g(x, k)"):
    return helper + "\n" + function(f"return {call}")


def recursion(result, call="g(x, k)"):
    return calling(f"def g(t, k):\n    return {result} if k else 0", call)


def constant(*lines):
    return "\n".join(lines) + "\n" + function("return x + len(T)")


def chain(count, template, first):
    return "\n".join([first, *each(count, template)])


def nest(count, template, innermost):
    levels = [textwrap.indent(it, " " * depth) for depth, it in enumerate(each(count, template))]
    return function(*levels, " " * count + innermost, "return x")


def returning(expression):
    return function(f"return {expression}")


PARTS, TYPES, DEEP = "more than 1048576 parts", "ever new types", "more than 10000 levels"
TWO_WAYS = "def g{i}(t):\n    return g{h}((t, 1.0)) + g{h}((1.0, t))"

# Each with a phrase of its refusal.
REFUSED = {
    "a doubled tuple": (function("t = x", *["t = (t, t)"] * 40, "return t"), PARTS),
    "a doubled closure": (function("t = abs", *["t = lambda u=t, v=t: 0"] * 40), PARTS),
    "a tuple joined to itself": (function("t = (x,)", *["t = t + t"] * 40), "65536 items"),
    "a tuple that deepens in a loop": (function("t = ()", "while k:", " t = t, t", "t"), "loop"),
    "nested repeats": (returning("((((x,) * 999,) * 999,) * 999,) * 999"), PARTS),
    "many arguments": (calling("def g(t): pass", "g(((x,) * 999,) * 101)"), "100000 values"),
    "an argument that deepens": (recursion("g((t,), k - 1)"), TYPES),
    "an argument that doubles": (recursion("g((t, t), k - 1)"), TYPES),
    "an argument that grows two ways": (recursion("g((t, 1.0), k) + g((1.0, t), k)"), TYPES),
    "a closure that grows": (recursion("g(lambda: t, k - 1)"), TYPES),
    "a rank that grows": (recursion("g(t[None], k - 1)", "g(a, k)"), "at most 32 axes"),
    "a result that doubles": (recursion("(g(t, k - 1), g(t, k - 1))"), "the type of this"),
    "specialisations": (calling(chain(40, TWO_WAYS, "g0 = len"), "g40(x)"), "1000 combinations"),
    "a power of powers": (constant("T = 10 ** 10 ** 10"), "too large"),
    "a long shift": (constant("T = 1 << 10 ** 12"), "too large"),
    "a repeated tuple": (constant("T = (0,) * 10**12"), "65536 items"),
    "a spread range": (constant("T = (*range(10**12),)"), "65536 items"),
    "a doubled string": (constant("T = 'ab'", *["T = T + T"] * 40), "longer than 32 MiB"),
    "a large file": ("#" * (32 << 20), "larger than 32 MiB"),
    "deep lists": (returning("[" * 20_000 + "x" + "]" * 20_000), DEEP),
    "many signs": (returning("-" * 20_000 + "x"), DEEP),
    "a long sum": (returning("x" + "+x" * 200_000), DEEP),
    "a long or": (returning("x" + " or x" * 20_000), DEEP),
    "a long comparison": (returning("x" + " < x" * 20_000), DEEP),
    "many clauses": (returning("[x " + "for i in a " * 20_000 + "]"), DEEP),
    "many elifs": (function("if k: pass", *["elif k: pass"] * 20_000), DEEP),
    "many managers": (function("with " + "a, " * 20_000 + "a: pass"), DEEP),
    "many decorators": ("@abs\n" * 20_000 + returning("x"), DEEP),
    "deep finally": (nest(40, "try: x += a[k]\nfinally:", "k += 1"), "5 `finally` blocks"),
}

# These take seconds.
REFUSED_SLOWLY = {
    "a chain of globals": (
        constant(chain(60_000, "T{i} = T{h}", "T0 = ()"), "T = T60000"),
        "chain",
    ),
    "a chain of calls": (calling(chain(40_000, "def g{i}(): g{h}()", ""), "g40000()"), "chain"),
    "unrolled loops": (nest(12, "for i in (1, 2.0, 3, 4.0, 5, 6.0):", "x *= i"), "too large"),
    "nested comprehensions": (
        constant("T = " + "[" * 14 + "0" + " for _ in range(8)]" * 14),
        "too large",
    ),
}

# No machine could hold these. They are left for the module to make when it is loaded.
HUGE = [
    "'ab' * 10**12",
    "f'{1:1000000000000}'",
    "bytes(10**12)",
    "[[[0] * 60000] * 60000] * 10**12",
    "tuple(range(10**12))",
    "[[[i + j + k for i in range(9999)] for j in range(9999)] for k in range(9999)]",
    "list(itertools.permutations(range(20)))",
    "np.arange(10**12)",
]
