"""Loops over `prange` whose iterations depend on each other are refused, or run in order."""

import pytest
from harness import table
from threads.loops import KEYS, LONG, PREAMBLE, TALL, dense, over, verdicts

SHORT = LONG[:1000]
CARRIED = "is carried from one iteration of `prange` to the next"
RACE = "the iterations of this `prange` race on "

REFUSED = {
    dense(over("s = s * 0.5 + a[i]", "s = 0.0"), LONG): f"`s` {CARRIED}",
    dense(over("s += a[i]\na[i] = s", "s = 0.0"), LONG): f"`s` {CARRIED}",
    dense(over("s += a[i]\ns *= 2", "s = 0.0"), LONG): f"`s` {CARRIED}",
    dense(over("s = a[i] - s", "s = 0.0"), LONG): f"`s` {CARRIED}",
    dense(over("s //= a[i]", "s = 1.0"), LONG): f"`s` {CARRIED}",
    dense(over("s += s * a[i]", "s = 1.0"), LONG): f"`s` {CARRIED}",
    dense(over("s += 'x'", "s = ''"), LONG): f"`s` {CARRIED}",
    dense(over("if a[i] > 0:\n    s = a[i]\na[i] = s", "s = 0.0"), LONG): f"`s` {CARRIED}",
    dense(over("if i:\n    a[i] -= t\nt = a[i]", result="a"), LONG): f"`t` {CARRIED}",
    dense(
        over("if a[i] > 0:\n    s[k] = a[i]\n    k += 1", "s, k = a * 0, 0"), LONG
    ): f"`k` {CARRIED}",
    dense(over("if a[i] > s:\n    s = a[i]\n    k += 1", "s, k = 0.0, 0"), LONG): f"`s` {CARRIED}",
    dense(
        over("t = 0\nif a[i] > s:\n    s, t = a[i], 1\na[i] = t", "s = 0.0"), LONG
    ): f"`s` {CARRIED}",
    dense(over("s = max(s, a[i])", "s, max = 0.0, lambda x, y: x - y"), LONG): f"`s` {CARRIED}",
    dense(
        over("t = 0.0\nfor j in prange(20):\n    t = t / 2 + a[i, j]\ns += t", "s = 0.0"), TALL
    ): f"`t` {CARRIED}",
    dense(over("s[0] = a[i]", "s = np.zeros(1)"), LONG): f"{RACE}`s`",
    dense(over("s[b] += a[i]", "s = np.zeros(3)"), (LONG, 1)): f"{RACE}`s`",
    dense(over("s[i // 2] = a[i]", "s = a * 0"), LONG): f"{RACE}`s`",
    dense(over("s[i % 10] = a[i]", "s = a * 0"), LONG): f"{RACE}`s`",
    dense(
        over("a[i] = a[i - 1] + 1", result="a", loop="i in prange(1, len(a))"), LONG
    ): f"{RACE}`a`",
    dense(over("if i > 0:\n    a[i] += a[i - 1]", result="a"), LONG): f"{RACE}`a`",
    dense(over("s[i] = a[i]", "s = a[1:]", loop="i in prange(len(s))"), LONG): RACE,
    dense(over("a[i] /= a[0]", result="a"), LONG): f"{RACE}`a`",
    dense(
        over("a[i] = a[i + 1] * 2", result="a", loop="i in prange(len(a) - 1)"), TALL
    ): f"{RACE}`a`",
    dense(over("s[:] = a[i]\na[i, 0] = s.sum()", "s = np.empty(20)"), TALL): f"{RACE}`s`",
    dense(over("for j in range(20):\n    s[j] = a[i, j]", "s = np.empty(20)"), TALL): f"{RACE}`s`",
    dense(over("fill(s, i)\na[i] = s[3]", "s = np.empty(b)"), (LONG, 5)): f"{RACE}`s`",
    dense(over("s.cells[0] = a[i]", "s = Grid(3)", "s.cells"), LONG): f"{RACE}an array",
}

IN_ORDER = {
    dense(over("say(i)", result="None"), LONG): "prints",
    dense(over("s += np.random.random()", "s = 0.0\nnp.random.seed(1)"), SHORT): "draws random",
    dense(over("s += t.normal()", "s, t = 0.0, np.random.default_rng(1)"), SHORT): "draws random",
    dense(over("if a[i] > 8:\n    break", "i = 0", "i"), LONG): "has a `break` or a `return`",
    dense(over("if a[i] > 8:\n    return i", result="-1"), LONG): "has a `break` or a `return`",
    dense(over("s.append(a[i])", "s = []"), LONG): "changes an object",
    dense(over("s[a[i]] = i", "s = {}"), KEYS): "changes an object",
    dense(over("s.total += a[i]", "s = Grid(1)", "s.total"), LONG): "changes an object",
    dense(over("s[i] = s[i - 1] + 1", "s = [0.0] * len(a)"), SHORT): "changes an object",
    dense(over("s += next(t)", "s, t = 0.0, iter(a)"), SHORT): "changes an object",
    dense(over("if a[i] > 0:\n    s[0] = i", "s = np.zeros(1)"), LONG): "may write one element",
    dense(over("if a[i] > 0:\n    a[i] += a[i - 1]", result="a"), LONG): "may write an element",
    dense(over("count(s, a[i])", "s = np.zeros(50)"), KEYS): "may update one element",
    dense(over("s[a[i]] -= 0.5", "s = np.full(50, 9)"), KEYS): "may update one element",
    dense(
        "s = 0.0\ntry:\n    for i in prange(len(a)):\n        s += 1 / int(a[i])\nexcept ZeroDivisionError:\n    pass\nreturn s",
        LONG,
    ): "assigns a variable that is read after an exception",
}

test_results = table(*IN_ORDER, preamble=PREAMBLE)


@pytest.mark.parametrize("number", range(len(REFUSED)), ids=[row.id for row in REFUSED])
def test_the_loop_is_refused(number):
    said, _ = verdicts(tuple(REFUSED))[number]
    assert said.startswith("error: ")
    assert list(REFUSED.values())[number] in said


@pytest.mark.parametrize("number", range(len(IN_ORDER)), ids=[row.id for row in IN_ORDER])
def test_the_loop_runs_in_order_with_a_warning(number):
    said, loops = verdicts(tuple(IN_ORDER))[number]
    reason = list(IN_ORDER.values())[number]
    assert said.startswith(f"warning: this `prange` loop runs on one thread, since it {reason}")
    assert loops == 0
