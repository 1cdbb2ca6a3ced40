"""Checks leave the loops that matter, and still raise after the same stores as in CPython."""

import numpy as np
import pytest
from harness import Row, table
from optimizer.listing import ir

PARAMS = {"a": "f8[:]", "b": "f8[:]", "m": "f8[:, :]", "n": "i8"}

PROVED = [
    "for i in range(len(a)):\n    a[i] *= 2",
    "for i in range(1, len(a) - 1):\n    a[i] = a[i - 1] + a[i + 1]",
    "for i in reversed(range(len(a))):\n    a[i] += a[-1 - i]",
    "for i in range(0, len(a) - 1, 2):\n    a[i] = a[i + 1]",
    "for i, (x, y) in enumerate(zip(a, b)):\n    a[i] = x * y",
    "for i in range(len(a)):\n    a[i] = a[(i + 1) % len(a)] + a[max(i - 1, 0)]",
    "for i in range(m.shape[0]):\n    for j in range(m.shape[1]):\n        m[i, j] += i * 3 + j",
]

TESTED_ONCE = [
    "for i in range(n):\n    a[i] = b[i]",
    "for i in range(len(a)):\n    a[i] = b[2 * i + n]",
    "for i in range(n):\n    for j in range(i):\n        m[i, j] = m[j, i]",
    "for i in range(n):\n    for j in range(n):\n        a[i * n + j] = b[j]",
    "k = n\nfor x in a:\n    if x > 0:\n        b[k] = x\n        k += 1",
    "for i in range(len(a)):\n    a[i] = i / float(n)",
]


@pytest.mark.parametrize("body", PROVED)
def test_what_can_be_proved_is_never_checked(body):
    code = ir(PARAMS, body)
    assert (code.checks, code.count("guard")) == (0, 0), code


@pytest.mark.parametrize("body", TESTED_ONCE)
def test_the_rest_is_tested_before_the_nest(body):
    code = ir(PARAMS, body)
    assert code.count("guard") == 1, code
    assert [loop.checks + loop.count("guard") for loop in code.bodies()] in ([0], [0, 0]), code


def arguments(a, b, n):
    return np.arange(-2.0, a - 2), np.arange(10.0, 10 + b), np.arange(20.0).reshape(4, 5), n


SIZES = [(a, b, n) for a in (0, 1, 9) for b in (0, 3, 20) for n in (-3, 0, 2, 3, 5, 2**62)]

test_a_failing_check_raises_after_the_same_stores = table(
    *(
        Row(body, *(arguments(*sizes) for sizes in SIZES), names=", ".join(PARAMS))
        for body in PROVED + TESTED_ONCE
    )
)


def test_an_index_from_data_keeps_its_check():
    body = "for i in range(len(a)):\n    a[i] = a[k[i]]"
    params = {"a": "f8[:]", "k": "i8[:]"}
    assert [loop.count("index") for loop in ir(params, body).innermost] == [1]
    assert ir(params, body, bounds_check=False).count("index") == 0


def test_a_counter_in_a_nest_has_no_check_for_overflow():
    body = "for _ in range(n):\n    for x in a:\n        if x > 0:\n            n += 1\nreturn n"
    [loop] = ir(PARAMS, body).innermost
    assert (loop.checks, loop.count("select")) == (0, 1), loop


def test_a_check_for_overflow_does_not_force_a_branch():
    code = ir({"n": "i8"}, "while n > 1:\n    n = n // 2 if n % 2 == 0 else 3 * n + 1\nreturn n")
    assert code.count("select") == 1, code


def test_a_walk_through_an_array_does_not_poll():
    code = ir(PARAMS, "for _ in range(n):\n    m += 1.0")
    assert code.count("poll") == 1, code
    assert [loop.count("poll") for loop in code.innermost] == [0]


LIMITS = [0, 1, -1, 2**62, 2**63 - 2, 2**63 - 1, -(2**63), 1 - 2**63, 2**63 // 3, 2**63 // 3 + 1]

test_only_the_chosen_arm_overflows = table(
    *(
        Row(
            f"for _ in range(c):\n    a = {arm} if b else a >> 1\nreturn np.int64(a)",
            *((a, b, 1) for a in LIMITS + [-a for a in LIMITS[-2:]] for b in (False, True)),
        )
        for arm in ("a + 2", "a - 2", "-2 - a", "5 - a", "3 * a", "a * -3", "a * -1")
    )
)


def test_a_total_of_small_terms_has_no_check_for_overflow():
    body = "for x, y in zip(a, b):\n    n += (int(x) - int(y)) * (int(x) - int(y))\nreturn n"
    [loop] = ir({"a": "u1[:]", "b": "u1[:]", "n": "i8"}, body).innermost
    assert loop.checks == 0, loop


test_a_total_of_small_terms_still_overflows = table(
    Row(
        "for x in a:\n    b += (int(x) - 3) * (int(x) - 5)\nreturn np.int64(b)",
        *((np.full(9, x, "u1"), b) for x in (4, 255) for b in (0, 2**63 - 10**5, 5 - 2**63)),
    )
)
