"""Programs that were once compiled wrongly."""

import numpy as np
from harness import Row, table

HELPERS = """
def copied_if_large(a, size):
    if size > 5:
        return a.copy()
    return a


def shifted(v, w, x, y, z, a, depth):
    if depth == 0:
        return v
    if depth % 2:
        return shifted(w, x, y, z, a[0], a, depth - 1)
    return shifted(w, x, y, z, 1, a, depth - 1)
"""

test_memory = table(
    Row(
        """
        for i in range(a):
            first = np.zeros(a)
            first[i] = 5.0
            if i == 2:
                second = np.zeros(a)
                second[0] = 1.0
                return first[2] + second[-1]
        return 0.0
        """,
        3,
        200,
        id="scratch memory is read on the way out of its loop",
    ),
    Row(
        """
        for i in range(len(a)):
            row = np.zeros(len(a)) if i % 2 else a
            row[i] += 5.0
            if i == 3:
                kept = np.ones(len(a))
                kept[i] = row[i]
                return kept
        return a
        """,
        np.arange(200.0),
        id="so is a merge that may lie in scratch memory",
    ),
)

UNSIGNED = [np.uint64(2), np.uint64(2**63 - 1), np.uint64(2**63), np.uint64(2**64 - 1)]

test_large_unsigned = table(
    *(
        Row(code, *((np.eye(3), index) for index in UNSIGNED))
        for code in ("a[b]", "a[5, b]", "a[b, :]", "a[b, [0]]", "a[b:]", "(1, 2, 3)[b]")
    ),
    Row("a[b, 0] = 2.0", *((np.eye(3), index) for index in UNSIGNED)),
    Row("len(range(a - 3, a))", *UNSIGNED[2:], raises=OverflowError),
)

test_merges = table(
    Row(
        """
        total = 0.0
        if b:
            total = copied_if_large(a, b & 3)[0]
        return total + a[-1]
        """,
        (np.arange(3.0), 0),
        (np.arange(3.0), 1),
        id="a merge in a branch folds to an array from outside it",
    ),
    Row(
        "int(shifted(b, b, b, b, b, a, b))",
        (np.arange(4, dtype="i1"), 7),
        id="a recursion with many lists of types does not stall the build",
    ),
    preamble=HELPERS,
)
