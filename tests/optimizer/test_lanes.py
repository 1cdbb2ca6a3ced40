"""Loops that run in lanes, keep an element in a register, or lose their edges."""

import numpy as np
import pytest
from harness import Row, table
from harness.operands import noise
from optimizer.listing import Code, ir, vector_operations

V, M = "f8[::1]", "f8[:, ::1]"
PRODUCT = """
for i in range(len(a)):
    for j in range(b.shape[1]):
        for k in range(len(b)):
            c[i, j] += a[i, k] * b[k, j]
"""
ROWS = """
for i in range(len(a)):
    s = 0.0
    for k in range(len(b)):
        s += a[i, k] * b[k]
    c[i] = s
"""
NEAREST = """
for i in range(len(a)):
    least = math.inf
    for j in range(len(b)):
        s = 0.0
        for k in range(1, b.shape[1]):
            s += abs(a[i, k] - b[j, k - 1])
        least = min(least, s)
    c[i] = least
"""
ESCAPE = """
for i in range(len(a)):
    z, n = 0.0, 0
    while n < 50 and z < 4:
        z, n = z * z + a[i], n + 1
    b[i] = n
"""
SEARCH = """
for i in range(len(a)):
    z = a[i]
    for n in range(len(a) - 16):
        if abs(z * z - 2) < 1e-9:
            break
        z = (z + 2 / z) / 2
    b[i] = z + n
"""
UNDER_A_BRANCH = """
for i in range(len(a)):
    if a[i] > 0:
        b[i] = math.log(a[i]) + math.sqrt(b[i])
"""
TOTAL = "s = 0.0\nfor x in a:\n    s += math.exp(-x * x) * math.cos(x)\nreturn s"
COLLATZ = """
for i in range(len(a)):
    n, steps = int(a[i]), 0
    while n > 1:
        n, steps = n // 2 if n % 2 == 0 else 3 * n + 1, steps + 1
    a[i] = steps
"""
OWN_ROW = """
for k in range(len(a)):
    for i in range(len(a)):
        for j in range(len(a)):
            a[i, j] = min(a[i, j], a[i, k] + a[k, j])
"""
RING = "n = len(a)\nfor i in range(n):\n    b[i] = a[i - 1] - a[(i + 1) % n] * a[min(i + 2, n - 1)]"
AROUND = """
for i in range(len(a)):
    s = 0.0
    for d in range(-2, 3):
        if d == 0:
            continue
        s += d * a[(i + d) % len(a)]
    b[i] = s
"""
DISTANCE = """
for j in range(1, len(a)):
    a[j] = min(b[j] + 1, a[j - 1] + 1, b[j - 1])
"""


def params(*types):
    return dict(zip("abc", types, strict=False))


@pytest.mark.parametrize(
    ("body", "types", "operation"),
    [
        (PRODUCT, (M, M, M), "fmul"),
        (NEAREST, (M, M, V), "fsub"),
        (ESCAPE, (V, V), "fmul"),
        (SEARCH, (V, V), "fdiv"),
        (UNDER_A_BRANCH, (V, V), "sqrt"),
        (TOTAL, (V,), "fmul"),
        (OWN_ROW, (M,), "fadd"),
        (COLLATZ, ("i8[::1]",), "select"),
        (
            PRODUCT.replace("        for k", "        c[i, j] *= 2\n        for k"),
            (M, M, M),
            "fmul",
        ),
    ],
)
def test_the_lanes_are_vectors(body, types, operation):
    code = ir(params(*types), body)
    assert code.count("for lanes")
    assert not code.count("libm")
    assert operation in vector_operations(params(*types), body)


def test_neighbours_from_a_short_loop_wrap_around_only_at_the_edges():
    assert "fadd" in vector_operations(params(V, V), AROUND)
    assert ir(params(V, V), AROUND.replace("i + d", "i * d")).count("mod")
    assert not ir(params(V, V), AROUND).count("mod")


def test_a_product_leaves_its_slow_consumer_to_vectors():
    assert "fdiv" in vector_operations(params(M, V), "return 1 / (1 + np.exp(-(a @ b)))")


def test_rows_are_summed_side_by_side():
    assert ir(params(M, V, V), ROWS).count("for lanes")


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(len(a)):\n    b[i] = a[i] * 2",
        "for i in range(1, len(a)):\n    a[i] = math.exp(a[i - 1])",
        "for i in range(len(a)):\n    b[i] = math.log10(a[i])",
    ],
)
def test_a_loop_that_would_not_gain_is_left(body):
    assert not ir(params(V, V), body).count("for lanes")


def test_an_accumulated_element_is_stored_once():
    body = "for i in range(len(a)):\n    for k in range(i):\n        a[i] -= a[k] * b[k]"
    [inner] = ir(params(V, V), body).innermost
    assert (inner.count("load"), inner.count("store")) == (2, 0)


def test_an_element_that_may_not_be_stored_to_is_left_to_other_threads():
    code = ir(params(V, V), "for x in a:\n    if x > 0:\n        b[0] = 1")
    [store] = [number for number, line in enumerate(code.lines) if Code([line]).count("store")]
    assert Code(code.lines[store - 2 : store]).count("ne", "if") == 2


def test_the_middle_of_a_ring_has_plain_indices():
    [middle] = ir(params(V, V), RING).innermost
    assert middle.checks == middle.count("mod", "min") == 0


def test_what_an_iteration_waits_for_is_joined_last():
    [inner] = ir(params("i8[::1]", "i8[::1]"), DISTANCE).innermost
    minima = [line for line in inner.lines if Code([line]).count("min")]
    awaited = [line.split(":")[0].strip() for line in inner.lines if Code([line]).count("add")][-1]
    assert [awaited in line for line in minima] == [False, True]


def dense(body, types, *inputs, **comparison):
    return Row(body, *inputs, signature=f"({', '.join(types)},)", **comparison)


LENGTHS = [0, 1, 2, 3, 15, 16, 17, 50]
SQUARE, LINE = noise((37, 37)), noise(51)
PAIRS = [(noise(n), np.abs(noise(n, seed=1))) for n in LENGTHS]
SHARING = [(LINE[1:], LINE[:-1]), (LINE[:-1], LINE[1:]), (LINE, LINE), (LINE, np.ones(40))]

test_values = table(
    dense(
        PRODUCT,
        (M, M, M),
        *[(noise((3, k)), noise((k, n)), noise((3, n), seed=1)) for n in LENGTHS for k in (0, 5)],
        (SQUARE, SQUARE, SQUARE),
        (SQUARE, SQUARE.copy(), np.ones((37, 35))),
    ),
    dense(
        ROWS,
        (M, V, V),
        *[(noise((n, 30)), noise(30), np.zeros(n)) for n in LENGTHS],
        (SQUARE, LINE[:37], LINE),
    ),
    dense(
        NEAREST,
        (M, M, V),
        *[(noise((n, 4)), noise((3, 4), seed=1), np.zeros(n)) for n in LENGTHS],
        *[(noise((20, k)), noise((3, k), seed=1), np.zeros(20)) for k in (0, 1, 129, 130)],
        *[(noise((20, 3)), noise((m, 4), seed=1), np.zeros(20)) for m in (0, 3)],
        (SQUARE, SQUARE[:3], SQUARE[5]),
    ),
    dense(ESCAPE, (V, V), *PAIRS, *SHARING),
    dense(SEARCH, (V, V), *PAIRS, *SHARING),
    dense(
        UNDER_A_BRANCH,
        (V, V),
        *PAIRS,
        (np.abs(LINE), np.where(np.arange(51) == 37, -1.0, 4)),
        rtol=1e-14,
    ),
    dense(
        TOTAL,
        (V,),
        LINE,
        np.append(LINE, [np.inf] + [0] * 20),
        np.array([1e9] * 16 + [0.0] * 16),
        rtol=1e-14,
    ),
    dense(OWN_ROW, (M,), SQUARE, np.abs(SQUARE)),
    dense(COLLATZ, ("i8[::1]",), np.arange(-3, 50)),
    dense(
        COLLATZ, ("i8[::1]",), np.arange(20) + 2**62 * (np.arange(20) == 9), raises=OverflowError
    ),
    dense(UNDER_A_BRANCH, (V, V), (np.arange(999.0) % 211 - 200, np.ones(999)), rtol=1e-14),
    dense(RING, (V, V), *PAIRS, *SHARING),
    dense(AROUND, (V, V), *PAIRS, *SHARING),
    dense(DISTANCE, ("i8[::1]", "i8[::1]"), (noise(40, "i8"), noise(40, "i8", 1))),
    emit=["extension", "bytecode"],
)
