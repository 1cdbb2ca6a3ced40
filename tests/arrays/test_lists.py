"""NumPy's functions with lists whose length is known only at run time."""

import numpy as np
from arrays.samples import CUBE, MATRIX, VECTOR, crossed, ints
from harness import Row, table

POSITIONS = ints(2, 0, 2, 1)

test_to_arrays = table(
    Row("np.array([x * 2 for x in a])", VECTOR, VECTOR[:0], POSITIONS, MATRIX, CUBE.astype("f4")),
    Row("np.array([(k, x > 2, 0.5) for k, x in enumerate(a)]), np.array((list(a), a))", VECTOR),
    Row("np.array([list(range(n)) for n in a], np.uint8)", ints(2, 2), ints(2, 3), ints(300, 300)),
    Row("np.array([a[:n] for n in b])", *crossed([VECTOR], [ints(3, 3), POSITIONS])),
    Row("xs = []\nxs.clear()\nreturn np.array(xs), a[xs], np.sum(xs)", VECTOR),
    Row("xs = [0]\nfor x in a:\n    xs.append(x)\nreturn np.array(xs), np.float32(xs)", VECTOR),
    Row("xs = list(a)\nb = np.array(xs)\nxs[0] = 9.0\nreturn b + 1, xs[0]", VECTOR),
    Row("xs = a.tolist()\nreturn np.mean(xs), np.exp2(xs), a + xs, xs * a, np.real(xs)", POSITIONS),
    Row("xs = b.tolist()\na[xs, 0] = xs\nreturn a[xs], np.delete(a, xs, 1)", (MATRIX, POSITIONS)),
    Row("np.zeros(list(a))", POSITIONS, refused="write a tuple"),
    Row("np.array([str(n) for n in a])", POSITIONS, refused="cannot make an array"),
    emit=["extension", "bytecode"],
)

test_joining_and_splitting = table(
    Row("np.concatenate([a[:n] for n in b])", *crossed([VECTOR, MATRIX], [POSITIONS, ints()])),
    Row(
        "xs = [a[:n] for n in b]\nreturn np.vstack(xs), np.stack(xs, 1)",
        *crossed([VECTOR], [ints(2, 2), POSITIONS]),
    ),
    Row("np.hstack([list(range(n)) for n in a]), np.column_stack([a * n for n in a])", ints(2, 3)),
    Row(
        "np.hstack([p[::-1] for p in np.array_split(a, b)])",
        *crossed([VECTOR], [0, 3, 9, POSITIONS, ints()]),
    ),
    Row("np.block([a for _ in a])", VECTOR, refused="known at build time"),
    Row(
        "xs = a.tolist()\nreturn len(xs), xs[-1][0], sum(xs[0])",
        MATRIX,
        MATRIX[:0],
        np.eye(2, dtype="u1"),
    ),
)
