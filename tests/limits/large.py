"""Programs as generators write them. Each grows in one way, and exports `f(a, x, k)`."""

import numpy as np
from harness import project

SIGNATURE = "(f8[::1], f8, i8)"
HEADER = "import math\nimport numpy as np\n"
# For each way to grow, what writes the program and its usual size.
SHAPES = {}


def shape(usual):
    return lambda write: SHAPES.setdefault(write.__name__, (write, usual))[0]


def function(*lines, name="f", parameters="a, x, k"):
    body = "\n".join(lines).replace("\n", "\n    ")
    return f"def {name}({parameters}):\n    {body}\n"


def each(count, template):
    """The template for each `i`. In it `h` is `i - 1`, `j` a scattered index and `c` a number."""
    numbers = range(1, count + 1)
    return [template.format(i=i, h=i - 1, j=i * 7 % 61, c=1 + i / 8192) for i in numbers]


def written(name, size, **options):
    """The folder of a project."""
    made = SHAPES[name][0](size)
    source, exports, files = made if isinstance(made, tuple) else (made, {}, {})
    return project(HEADER + source, {"f": SIGNATURE, **exports}, files=files, **options)


def inputs(size):
    """The last one is too short for the programs that index it."""
    a = np.linspace(0.5, 1.5, max(size + 1, 64))
    return [(a, 0.75, 3), (a, -2.0, size), (a[:9].copy(), 1.0, 0)]


@shape(500)
def scalar_statements(n):
    return function("t0 = x", *each(n, "t{i} = t{h} * {c} - x"), f"return t{n}")


@shape(500)
def indexed_statements(n):
    return function(*each(n, "a[{i}] = a[{h}] * {c} + a[{j}] * x"))


@shape(500)
def integer_statements(n):
    return function(*each(n, "k = (k * {i} + {j}) % 1000003"), "return k")


@shape(500)
def statements_in_a_loop(n):
    body = each(n, "    t{i} = t{h} * {c} - a[i]")
    return function("for i in range(len(a)):", "    t0 = x", *body, f"    a[i] = t{n}")


@shape(100)
def stores_in_a_loop(n):
    body = each(n, "    a[{i}] += a[i] * {c} - a[{j}]")
    return function("for i in range(k % 5):", *body)


@shape(500)
def live_variables(n):
    return function(*each(n, "t{i} = a[{j}] * {c}"), "s = x", *each(n, "s += t{i}"), "return s")


@shape(200)
def terms(n):
    return function("return " + " + ".join(each(n, "{c} * x * a[{j}]")))


@shape(200)
def library_calls(n):
    return function(*each(n, "x = math.sqrt(abs(x) + {c}) + max(x, a[{j}]) / 2"), "return x")


@shape(50)
def array_terms(n):
    return function("return " + " + ".join(each(n, "{c} * a")))


@shape(50)
def array_statements(n):
    return function("t0 = a", *each(n, "t{i} = t{h} * {c} - a"), f"return t{n}")


@shape(10)
def slice_statements(n):
    return function(*each(n, "a[1:-1] = (a[:-2] + a[2:]) * {c} / 2"))


@shape(10)
def reductions(n):
    return function(*each(n, "x = (a * x + {c}).sum() / a.size / 2"), "return x")


@shape(10)
def loop_nests(n):
    nest = "for i in range(8):\n    for j in range(1, k % 8):\n        a[i * j] += a[j - 1] / {i}"
    return function(*each(n, nest))


@shape(10)
def lane_loops(n):
    loop = "for i in range(len(a)):\n    if a[i] > x:\n        a[i] = math.sqrt(a[i] + {c}) / k"
    return function(*each(n, loop))


@shape(10)
def periodic_loops(n):
    loop = "for i in range(n):\n    a[i] = (a[i - 1] + a[(i + 1) % n]) * {c} / 2"
    return function("n = len(a)", *each(n, loop))


@shape(10)
def sums_into_elements(n):
    loop = "for i in range(4):\n    for j in range(len(a)):\n        b[i] += a[j] * {c}"
    return function("b = np.zeros(4)", *each(n, loop), "return b")


@shape(10)
def stencil_stages(n):
    stage = "t{i} = np.zeros_like(t0)\nt{i}[1:-1] = (t{h}[:-2] + t{h}[2:]) * {c} / 2"
    return function("t0 = np.outer(a, a)", *each(n, stage), f"return t{n}")


@shape(100)
def branches(n):
    steps = each(n, "if a[{j}] > x:\n    t{i} = t{h} + {c}\nelse:\n    t{i} = t{h} / (k + {i})")
    return function("t0 = x", *steps, f"return t{n}")


@shape(100)
def elifs(n):
    return function(
        "if k == 0:\n    y = x", *each(n, "elif k == {i}:\n    y = x * {c}"), "return y"
    )


@shape(100)
def returns(n):
    return function(*each(n, "if k == {i}:\n    return x * {c}"), "return x")


@shape(100)
def cases(n):
    return function("match k:", *each(n, "    case {i}:\n        x *= {c}"), "return x")


@shape(100)
def alternatives(n):
    return function("return " + " or ".join(each(n, "x * {i} == k")))


@shape(20)
def handlers(n):
    attempt = "try:\n    x += a[{i}] / (k - {i})\nexcept IndexError:\n    x -= {c}"
    return function(*each(n, attempt), "return x")


@shape(20)
def lists(n):
    made = "t{i} = [x]\nt{i}.append(a[{j}] * {c})\nx = float(t{i}[k % 2])"
    return function(*each(n, made), "return x")


@shape(20)
def closures(n):
    made = "def g{i}(y):\n    return y * {c} + k\nxs.append(g{i}(xs[-1]))"
    return function("xs = [x]", *each(n, made), "return xs")


@shape(100)
def helpers(n):
    defined = each(n, "def g{i}(y):\n    return y * {c} - 1\n")
    return "".join(defined) + function(*each(n, "x = g{i}(x)"), "return x")


@shape(50)
def call_chain(n):
    defined = each(n, "def g{i}(y):\n    return g{h}(y) * {c}\n")
    return "def g0(y):\n    return y\n" + "".join(defined) + function(f"return g{n}(x)")


@shape(500)
def constants(n):
    defined = "\n".join(["C0 = 1.0", *each(n, "C{i} = C{h} * {c}"), ""])
    return defined + function(*each(n, "x += C{i}"), "return x")


@shape(50)
def global_arrays(n):
    defined = each(n, "T{i} = np.zeros(4)\nT{i}[3] = {c}\n")
    return "".join(defined) + function(*each(n, "x += T{i}[k % 4]"), "return x")


@shape(10_000)
def literal_table(n):
    table = "T = np.array([" + ", ".join(each(n, "{c}")) + "])\n"
    return table + function("return T[k - 1] * x")


@shape(500)
def literal_tuple(n):
    table = "T = (" + ", ".join(each(n, "{c}")) + ")\n"
    reader = function("return t[k - 1]", name="at", parameters="t, k")
    return table + reader + function("return at(T, k) * x")


@shape(200)
def literal_dict(n):
    return "D = {" + ", ".join(each(n, "{i}: {c}")) + "}\n" + function("return D[k] * x")


@shape(100)
def array_of_terms(n):
    return function("return np.array([" + ", ".join(each(n, "a[{j}] * {c}")) + "])")


@shape(2000)
def unused_functions(n):
    return "".join(each(n, "def g{i}(y):\n    return y * {c}\n")) + function("return x")


@shape(50)
def exports(n):
    defined = "".join(each(n, "def g{i}(y):\n    return y * {c}\n"))
    return defined + function("return x"), dict.fromkeys(each(n, "g{i}"), "f8(f8)"), {}


@shape(50)
def files(n):
    texts = zip(each(n, "m{i}.py"), each(n, "def g(y):\n    return y * {c}\n"), strict=True)
    source = "".join(each(n, "import m{i}\n")) + function(*each(n, "x = m{i}.g(x)"), "return x")
    return source, {}, dict(texts)
