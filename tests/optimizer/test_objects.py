"""Loops over lists and attributes cost what loops over arrays do."""

import numpy as np
from harness import Row, table
from optimizer.listing import ir

PARAMS = {"a": "f8[:]", "n": "i8"}
FIELD = """
    class Field:
        def __init__(self, a):
            self.old, self.new, self.rate = a, a.copy(), 0.5

        def step(self, n):
            for i in range(1, n):
                self.new[i] = self.rate * (self.old[i - 1] + self.old[i])
"""


def test_attributes_are_read_before_the_loop():
    loop = ir(PARAMS, "f = Field(a)\nf.step(n)\nreturn f.new", FIELD).innermost[-1]
    assert (loop.count("store"), loop.count("get", "retain"), loop.checks) == (1, 0, 0), loop


def test_a_row_of_a_nested_list_is_found_once_and_not_counted():
    body = """
        rows = [[0.0] * n for _ in range(n)]
        for i in range(1, n):
            for j in range(n):
                rows[i][j] = rows[i - 1][j] + 1.0
        return rows[-1][-1]
    """
    loop = ir(PARAMS, body).innermost[-1]
    assert (loop.count("get"), loop.count("set"), loop.count("retain"), loop.checks) == (1, 1, 0, 0)


def test_a_list_that_nothing_changes_is_no_object():
    assert (
        ir(PARAMS, "xs = [a[0], a[n]] + [1.0]\nreturn np.array(xs)[n] + sum(xs)").count("new") == 0
    )


def test_a_closure_that_is_used_at_once_has_no_cell():
    body = "for i in range(n):\n    a[i] = sum(x * i for x in a) + max(a, key=lambda x: x - i)"
    assert ir(PARAMS, body).count("new") == 0


test_a_failing_check_that_was_moved_raises_in_its_turn = table(
    Row(
        """
        rows = [[1.5] * len(a) for _ in range(len(a))]
        for j in range(c):
            a[j] = 7
            a[j] += rows[b * 2][j]
        """,
        *[(np.zeros(3), row, stop) for row in (1, -1, 2, 2**61) for stop in (0, 3, 4)],
    ),
    Row(
        """
        rows = [[1.5] * len(a) if b else None for _ in range(len(a))]
        row = rows[0]
        for j in range(len(a)):
            a[j] = 7
            a[j] += row[0]
        """,
        (np.zeros(3), True),
        (np.zeros(3), False),
    ),
    emit=["extension", "bytecode"],
)
