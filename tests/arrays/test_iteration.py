"""`flat`, `ndenumerate`, `ndindex` and `nditer`."""

import itertools

import numpy as np
import pytest
from arrays.samples import (
    ANY_RANK,
    CUBE,
    MATRICES,
    MATRIX,
    SCALAR,
    crossed,
    flags,
    ints,
    layouts,
    numbered,
    samples,
)
from harness import Row, build, table

INTEGERS = [a for rank in range(4) for a in samples(rank, "i8")]


def visit(items, target, value, *inputs):
    """A row that returns the values that a loop sees, in order."""
    code = f"""
        seen = np.zeros(100, np.int64)
        count = 0
        for {target} in {items}:
            seen[count] = {value}
            count += 1
        return seen[:count]
    """
    return Row(code, *inputs, id=items)


POSITIONS = [ints(0, -1, 5), ints(), ints(12), flags(12), flags(11)]

test_flat = table(
    visit("a.flat", "x", "x", *INTEGERS),
    visit("enumerate(a.T.flat)", "k, x", "k * 100 + x", *samples(2, "i8")),
    visit("zip(a.flat, a.T.flat)", "x, y", "x * 100 + y", *samples(2, "i8")),
    Row("len(a.flat), a.flat.copy(), a.flat[1::3], a.flat[...]", *ANY_RANK),
    Row("sum(a.flat), max(a.flat)", *samples(2, "i8")),
    Row("for x in a.flat:\n    a[-1, -1] += x", *layouts(3, 4, dtype="i8")),
    Row("for x in a.flat:\n    if x > 6:\n        break\nelse:\n    x = 0.5\nreturn x", *MATRICES),
    Row("a.flat[b]", *crossed([SCALAR, *MATRICES], [0, 5, -1, -12, 12, -13]), message=True),
    Row("a.flat[b]", *crossed(layouts(3, 4), POSITIONS)),
    Row("a.flat[b] = 0.5", *crossed(MATRICES, [0, 5, -1, 12])),
    Row("a.flat[b] = c", *crossed(layouts(3, 4), POSITIONS[:2] + POSITIONS[3:], [-numbered(2)])),
    Row("a.flat[:: a.shape[1] + 1] += 0.5\na.flat[[1, 2]] = 7", *layouts(4, 4)),
    Row(
        "b = np.array(a.flat) + 1\na.flat = b[::-1].flat\nreturn b, np.max(a.flat)", *layouts(3, 4)
    ),
    Row("a.flat[0, 1]", MATRIX, refused="`flat` cannot be indexed"),
)

test_indices = table(
    visit("np.ndenumerate(a)", "at, x", "sum(at) * 1000 + a[at] + x", *INTEGERS),
    visit("np.ndenumerate([[1, 2], [3, 4]])", "(i, j), x", "i * 100 + j * 10 + x"),
    visit("np.ndindex(a, b)", "i, j", "i * 10 + j", *crossed([0, 1, 3, -1], [0, 4])),
    visit("np.ndindex(a.shape)", "at", "a[at]", *INTEGERS),
    visit("np.ndindex(*a.shape[:1])", "at", "len(at) + sum(at)", SCALAR, MATRIX),
    Row(
        "for i, j, k in np.ndindex(a.shape):\n    if j == 2:\n        continue\n    a[i, j, k] = i",
        CUBE,
    ),
)

BLOCK = numbered(3, 3, 3, dtype="i8")
TURNED = [
    BLOCK[::i, ::j, ::k].transpose(order)
    for order in itertools.permutations(range(3))
    for i, j, k in [(1, 1, 1), (-1, 1, -2), (3, -1, 1)]
]
TURNED += [np.broadcast_to(BLOCK[0].T[:, None], (3, 3, 3)), BLOCK[:, :1].T, BLOCK[:1, :, :1]]

test_nditer = table(
    visit("np.nditer(a)", "x", "x", *INTEGERS, *TURNED),
    visit("np.nditer(a, ['zerosize_ok'])", "x", "x.item()", *samples(2, "i8")),
    visit("np.nditer(a, order='C')", "x", "x + 1", *TURNED),
    visit("np.nditer([a], order='F')", "x", "x[()]", *TURNED),
    visit("np.nditer((a, b))", "x, y", "x * 100 + y", *crossed(TURNED, TURNED)),
    visit(
        "np.nditer([a, b, 2])",
        "x, y, z",
        "x * 100 + y * z",
        *crossed(TURNED, [ints(1, 2, 3)[::-1]]),
    ),
    Row("total = 0.0\nfor x in np.nditer(a):\n    total += x\nreturn total", *layouts(1, 3)),
    Row("for x in np.nditer(a, op_flags=['readwrite']):\n    x[...] = 2 * x", *MATRICES),
    Row(
        "for x, y in np.nditer([a, b], op_flags=[['readonly'], ['readwrite']]):\n    y += x",
        *crossed([MATRIX], [-MATRIX, numbered(1, 4)]),
    ),
    Row("for x in np.nditer(a):\n    x[...] = 0", MATRIX, refused="read-only"),
    Row("np.nditer(a, ['external_loop'])", MATRIX, refused='"external_loop" of `nditer`'),
    Row("np.nditer([a, None])", MATRIX, refused="cannot allocate an operand"),
    Row("np.nditer(a).multi_index", MATRIX, refused='needs the flag "multi_index"'),
)

PLACES = """
    seen, count = np.zeros((a.size, a.ndim + 2), int), 0
    it = np.nditer(a, flags=["multi_index", "f_index", "zerosize_ok"])
    for x in it:
        seen[count] = (*it.multi_index, it.index, x)
        count += 1
    return seen
"""
STEPS = """
    count = 0
    with np.nditer([a, b], ["c_index", "zerosize_ok"], [["readwrite"], ["readonly"]]) as it:
        while not it.finished:
            it[0] += it[1] * it.index
            it[0] = it.value[0] + count
            count += 1 + it.iternext()
        return count, it.iternext(), it.itersize, it.operands[0]
"""
AGAIN = """
    it = np.nditer(a, ["multi_index"], order="F")
    for x in it:
        if x > 6:
            break
    found = it.multi_index
    it.reset()
    for _ in range(b):
        it.iternext()
    return found, it.multi_index
"""
GREATEST = """
    most = 0.5
    for x in np.nditer(a):
        most = max(most, x)
    return most * 2
"""

test_nditer_state = table(
    Row(PLACES, *INTEGERS, *TURNED),
    Row(STEPS, *crossed(samples(2, "i8"), [ints(3)]), (np.array(1), np.array(2))),
    Row(AGAIN, *crossed(layouts(3, 4), [0, 4, 11, 12]), message=True),
    Row(GREATEST, MATRIX, -MATRIX, -BLOCK[0]),
)


def test_an_export_returns_a_number_where_a_cell_meets_one():
    source = "def larger(a): return max(1.5, a)"
    larger = build(source, {"larger": "(Array(f8, 0, 'C'))"}).native.larger
    assert [repr(larger(np.array(x))) for x in (1.0, 2.0)] == ["1.5", "2.0"]


def test_a_loop_does_not_resume_an_nditer():
    source = """
        import numpy as np

        def rest(a):
            it = np.nditer(a)
            it.iternext()
            return sum(x.item() for x in it)
    """
    with pytest.raises(NotImplementedError, match="reset"):
        build(source, {"rest": "f8(f8[:, :])"}).native.rest(MATRIX)
