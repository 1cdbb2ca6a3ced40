"""Random kernels with barriers, jumps and failing checks, and an interpreter of groups for them.

`python -m gpu.convoys FIRST COUNT` tries more seeds than the tests do.
"""

import json
import random
import re
import sys
import textwrap

import numpy as np
from gpu.programs import kernel
from harness import build, project, pycc

GROUPS, SIZE = 2, 8
HEAD = "import numpy as np\nfrom pycc import gpu\n"
START = """\
i, own, u, v = gpu.global_id(0), gpu.local_id(0), n + gpu.group_id(0), 1
s = gpu.shared_array(8, np.int64)
s[own] = own"""
# `u` is meant to be the same in a group, and `v` to differ. Only `a` is read at any index.
UNIFORM = ["u % 2 == 0", "u > 2", "n < 3", "a[u % 5] > 1"]
VARYING = ["own % 3 == 0", "v % 2", "a[i] > 2", "own < u"]
SIMPLE = [
    "v = (v * 3 + own) % 101",
    "v += int(a[own + u])",
    "v += 7 // (int(a[i]) + n)",
    "u = (u * 2 + 1) % 7",
    "u = 12 // (u + 1) % 7",
    "out[i] += v",
    "assert v + u != 9",
    "gpu.barrier()",
    "s[own] = v % 5\ngpu.barrier()\nv += int(s[(own + u) % 8])\ngpu.barrier()",
    "gpu.barrier()\nw = s[own ^ 1]\ngpu.barrier()\ns[own] = v % 5\nv ^= int(w)",
    "w = s[own]\ngpu.barrier()\ns[own] = 4\nfor _ in range(n):\n    v ^= int(w)",
    "gpu.barrier()\nu = abs(int(s[3])) % 7\ngpu.barrier()",
]


def block(rng, depth, jumps):
    return "\n".join(statement(rng, depth, jumps) for _ in range(rng.randint(1, 3)))


def statement(rng, depth, jumps):
    def under(head, jumps=jumps, first=""):
        return f"{head}:\n" + textwrap.indent(first + block(rng, depth - 1, jumps), "    ")

    condition = rng.choice(UNIFORM * 3 + VARYING)
    in_loop, k = ["return", "break", "continue"], f"k{depth}"
    match rng.randrange(10) if depth else None:
        case 0:
            return under(f"if {condition}") + "\n" + under("else")
        case 1:
            return under(f"if {condition}")
        case 2:
            return under(f"for {k} in range({rng.choice(['2', 'u', 'u', 'own'])})", in_loop)
        case 3:
            step = rng.choice(["-= 1", "//= 2"])
            return f"{k} = u\n" + under(f"while {k} > 0", in_loop, f"{k} {step}\n")
        case 4:
            return f"if {condition}:\n    {rng.choice([*jumps, 'raise ValueError'])}"
        case 5:
            whole, part = (
                f"if {rng.choice(it)}:\n    {rng.choice(jumps)}" for it in [UNIFORM, VARYING]
            )
            return "\n".join([whole, "gpu.barrier()", *[part] * rng.randrange(2), "out[i] += v"])
    return rng.choice(SIMPLE)


def random_body(seed):
    rng = random.Random(seed)
    parts = [block(rng, 3, ["return"]), "gpu.barrier()", block(rng, 3, ["return"])]
    return "\n".join(parts[rng.randrange(2) :])


def source_of(name, body):
    lines = textwrap.indent(f"{START}\n{body}\nout[i] += v + u\n", "    ")
    return f"def {name}(a, n, out):\n{lines}"


def interpret(body, a, n, out):
    """Gives the classes that the first failure of a group can have."""
    classes = set()
    for group in range(GROUPS):
        shared, items = np.zeros(SIZE, int), []
        for own in range(SIZE):
            text = source_of("f", body).replace("gpu.shared_array(8, np.int64)", "shared")
            for name, value in [("global", group * SIZE + own), ("local", own), ("group", group)]:
                text = text.replace(f"gpu.{name}_id(0)", str(value))
            text = text.replace("gpu.barrier()", "yield") + "    yield from ()"
            exec(text, names := {"shared": shared})  # noqa: S102
            items.append(names["f"](a, n, out))
        failures = set()
        while not failures and items[0].gi_frame:
            for item in items:
                try:
                    next(item, None)
                except (ArithmeticError, AssertionError, IndexError, ValueError) as error:
                    failures.add(type(error))
            places = {item.gi_frame and item.gi_frame.f_lineno for item in items}
            assert failures or len(places) == 1, f"a group has parted:\n{body}"
        classes |= failures
    return classes


def accepted(bodies):
    """Builds those of the named bodies that pycc does not refuse for their barriers."""
    source = HEAD + "".join(source_of(*it) for it in bodies.items())
    exports = {name: kernel("(i8[::1], i8, i8[::1])") for name in bodies}
    said = pycc("check", "--message-format", "json", cwd=project(source, exports)).stderr
    for error in map(json.loads, said.splitlines()):
        assert "may not come to this barrier" in error["message"], error["rendered"]
        line = int(re.search(r"source\.py:(\d+)", error["rendered"])[1])
        del exports[re.findall(r"def (\w+)", "\n".join(source.splitlines()[:line]))[-1]]
    return build(source, exports), list(exports)


def compare(module, name, body):
    """Says for each of some launches whether it failed, as it should have."""
    rng, outcomes = np.random.default_rng(len(body)), []
    for _ in range(30):
        a, n = rng.integers(0, 6, rng.choice([10, 16, 40])), int(rng.integers(0, 5))
        expected, found = np.zeros((2, GROUPS * SIZE), int)
        classes = interpret(body, a, n, expected)
        try:
            getattr(module.native, name)[GROUPS, SIZE](a, n, found)
            agrees = not classes and np.array_equal(found, expected)
        except tuple(classes):
            agrees = True
        assert agrees, f"for {a} and {n}: {found}, not {classes or expected}\n{body}"
        outcomes.append(bool(classes))
    return outcomes


def random_bodies(first, count):
    return {f"f{seed}": random_body(seed) for seed in range(first, first + count)}


if __name__ == "__main__":
    tried = random_bodies(*map(int, sys.argv[1:]))
    built, kept = accepted(tried)
    for it in kept:
        print(f"{it} agrees; {sum(compare(built, it, tried[it]))} launches raise", flush=True)
