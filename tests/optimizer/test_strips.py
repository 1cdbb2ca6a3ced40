"""Statements take turns on strips of rows, short sums are made side by side, and so on."""

import re

import numpy as np
import pytest
from harness import Row, table
from optimizer.listing import ir

MATRICES = {"a": "f8[:, ::1]", "b": "f8[:, ::1]"}
BOTH = "(f8[:, ::1], f8[:, ::1])"

STENCIL = "t = np.sqrt(a) / b\nreturn t[2:] - t[1:-1] * t[:-2]"
NORMALISED = "t = np.sqrt(a - a.min(axis=1, keepdims=True))\nreturn t / t.sum(1)[:, None] + b"
IN_PLACE = "a[1:-1, 1:] += a[2:, :-1] * a[:-2, 1:] + b[1:-1, 1:]"
IN_TURN = "a[1:] -= b[1:] - b[:-1]\nb[:-1, 1:] -= a[1:, 1:] - a[:-1, :-1]"
ROLLED = "return a * np.roll(np.roll(b, 3, 1), (1, -45), (0, 1)) - np.roll(a, -1, 1)"
NARROW = "t = (a * 99).astype(np.uint8)\nt[0] = 1\nreturn t[1:, 1:] + t[:-1, :-1] * t[1:, :-1] + t[:-1, 1:]"
COLUMNS = """
    q, r = a.copy(), np.zeros(a.shape)
    for k in range(q.shape[1]):
        for j in range(k, b):
            r[:, j] += q[::-1, k]
            q[1:, j] -= np.sum(q[:, k] * r[:, j]) / 99 * q[:-1, k]
    return {}
"""
DISTANCES = "return np.sqrt(((a[:, None, :] - b[None, :, :]) ** 2).sum(axis=2))"
NEAREST = "return ((a[:, None, :] - b[None, :, :]) ** 2).sum(axis=2).argmin(axis=1)"


def strip_loops(code):
    """The bodies that hold the loops of several statements."""
    return [body for body in code.bodies() if len(body.innermost) > 1]


@pytest.mark.parametrize("body", [STENCIL, NORMALISED, IN_PLACE])
def test_statements_share_a_loop_and_the_array_between_them_is_a_ring(body):
    code = ir(MATRICES, body)
    assert strip_loops(code)[0].count("store") == code.count("store"), code
    assert strip_loops(code)[0].count("and") >= 2, code


def test_a_check_of_shapes_does_not_part_two_assignments():
    code = ir(MATRICES, IN_TURN)
    assert strip_loops(code)[0].count("store") == code.count("store"), code


def test_a_rolled_array_is_read_in_segments_of_neighbours():
    (body,) = ir(MATRICES, ROLLED).innermost
    assert (body.count("load"), body.count("select", "mod")) == (3, 0), body


def test_a_row_of_bytes_ends_with_a_whole_vector():
    assert re.search(r"= and v\d+, -64", repr(ir(MATRICES, NARROW)))


def test_an_array_that_could_grow_by_broadcasting_has_a_guard_that_can_hold():
    code = ir(MATRICES, "for _ in range(99):\n    a = a[::-1] * b\nreturn a")
    assert "guard" in repr(code) and not re.search(r"[( ]-1\*\$\d+ >= 0", repr(code)), code


def test_statements_that_are_one_long_loop_each_stay_so():
    assert not strip_loops(ir(MATRICES, "a += 1.0\na *= a\nb += 2.0"))


@pytest.mark.parametrize("body", [DISTANCES, NEAREST])
def test_short_sums_are_made_side_by_side_without_their_terms_being_stored(body):
    code = ir(MATRICES, body)
    lanes = [it for it in code.innermost if it.count("sub") == it.count("store") == 1]
    assert any(it.count("select") and not it.checks for it in lanes), code
    assert "[:, :, ::1] = alloc" not in repr(code)


@pytest.mark.parametrize("body", ["a[:, i] -= 2 * a[:, j]", "a[i, j:] = a[j, j:] + a[i, j:]"])
def test_two_columns_or_rows_of_a_matrix_need_no_buffer(body):
    code = ir({"a": "f8[:, ::1]", "i": "i8", "j": "i8"}, body)
    assert (code.allocations, code.count("conflicts")) == (0, 0), code


@pytest.mark.parametrize(("results", "turned"), [("q, r", 2), ("q, q", 1), ("q[1:], r.ravel()", 0)])
def test_a_matrix_is_kept_by_columns_where_nothing_can_tell(results, turned):
    code = ir({"a": "f8[:, ::1]", "b": "i8"}, COLUMNS.format(results))
    assert len(re.findall(r"f8\[::1, :\] = view", repr(code))) == turned, code


def test_a_transposed_operand_is_read_in_tiles():
    assert len(list(ir(MATRICES, "return a + b.T").bodies())) == 4


def test_a_slice_of_one_column_is_known_to_be_broadcast():
    code = ir({"a": "f8[:, ::1]", "k": "i8"}, "return a + a[:, k : k + 1]")
    (body,) = code.innermost
    counter = re.findall(r"for independent .*\((v\d+)", repr(code))[-1]
    assert [line.endswith(counter) for line in body.lines if " load " in line] == [True, False], (
        code
    )


def matrix(*shape):
    return np.random.default_rng(shape).random(shape)


def pairs(*shapes):
    return [(matrix(*shape), matrix(*shape) + 1) for shape in shapes]


# Strips of one row, of two and of many; a last strip that is short; and rows that are broadcast.
TALL = matrix(12, 2100)
GRIDS = [
    *pairs((9, 2100), (21, 700), (300, 21), (3, 2100), (2, 2100), (1, 2100), (0, 4), (40, 1)),
    (TALL, TALL),
    (TALL[2:], TALL[:-2]),
    (TALL[:-1], TALL[1:]),
    (TALL, matrix(1, 2100)),
    (TALL, matrix(3, 2100)),
    (TALL, matrix(11, 2100)),
]
POINTS = [
    *((matrix(5, n), matrix(m, n)) for n in (0, 1, 3, 8, 9, 23, 128, 129) for m in (7, 8, 131)),
    (matrix(0, 3), matrix(9, 3)),
    (matrix(9, 3), matrix(0, 3)),
    (matrix(9, 1), matrix(9, 12)),
    (matrix(9, 12), matrix(9, 1)),
    (matrix(9, 2), matrix(9, 3)),
]
PLACES = [(matrix(6, 6), i, j) for i in (-7, -2, -1, 0, 1, 4, 5, 6) for j in (-1, 0, 1, 4)]

test_values = table(
    *(Row(body, *GRIDS, signature=BOTH) for body in (STENCIL, NORMALISED, IN_PLACE, IN_TURN)),
    *(
        Row(body, *GRIDS, *pairs((3, 64), (3, 65), (3, 129), (2, 0)), signature=BOTH)
        for body in (ROLLED, NARROW)
    ),
    # The first statement takes effect although the second raises.
    Row("a[1:] += a[:-1]\nb[1:] -= a[1:] * a[:-1]", *GRIDS, signature=BOTH),
    Row(
        """
        t = np.sqrt(a[1:] / b[:-1])
        a[1:-1] = t[1:] + t[:-1]
        b[2:] -= a[:-2] + b[1:-1]
        return t
        """,
        *GRIDS,
        signature=BOTH,
    ),
    Row("a[:-2, 1:] = a[2:, :-1]\na[1:] += b[1:] * a[:-1]", *GRIDS, signature=BOTH),
    *(Row(body, *POINTS, signature=BOTH) for body in (DISTANCES, NEAREST)),
    Row(
        "(a[:, None] * b).sum(2) / np.abs(a[:, None] - b).sum(2)",
        *((a.astype("f4"), b.astype("f4")) for a, b in POINTS),
        signature="(f4[:, ::1], f4[:, ::1])",
    ),
    Row(
        COLUMNS.format("q, r"),
        *((matrix(*shape), 3) for shape in [(140, 3), (5, 5), (1, 4), (0, 3), (4, 0), (9, 2)]),
        signature="(f8[:, ::1], i8)",
    ),
    Row(
        "a + b.T",
        *((matrix(n, m), matrix(m, n)) for n, m in [(129, 65), (128, 32), (1, 40), (0, 40)]),
        (matrix(40, 40), matrix(1, 40)),
        signature=BOTH,
    ),
    Row(
        """
        a[:, b] -= 2 * a[:, c]
        a[1:, b] += a[:-1, c]
        a[b:, c:] -= a[b:, b : b + 1] * a[c, c:]
        a[:b, c] = a[c, :b]
        return a + a[:, b : b + 1], a[c : c + 2]
        """,
        *PLACES,
        signature="(f8[:, ::1], i8, i8)",
    ),
)
