"""Matrix and vector products. Floats agree with NumPy to rounding, and integers exactly."""

import numpy as np
import pytest
from harness import Row, build, table
from harness.operands import DTYPES, layouts, noise

DOUBLE, SINGLE = 1e-13, 1e-5
SIZES = [(1, 1, 1), (3, 3, 3), (2, 9, 4), (0, 3, 2), (3, 0, 2), (20, 30, 0), (33, 70, 41)]


def pair(left, right, dtype="f8", other=None):
    return noise(left, dtype), noise(right, other or dtype, 1)


def pairs_in_layouts(left, right, dtype="f8"):
    return [(a, b) for a in layouts(left, dtype) for b in layouts(right, dtype, 1)]


def matrices(dtype):
    return [pair((m, k), (k, n), dtype) for m, k, n in SIZES]


test_matmul = table(
    Row("a @ b", *(p for d in DTYPES for p in matrices(d)), rtol=SINGLE, id="every dtype"),
    Row("a @ b", *pairs_in_layouts((13, 40), (40, 9)), *matrices("c16"), rtol=DOUBLE, id="layouts"),
    Row("a @ b", *pairs_in_layouts((13, 40), (40, 9), "i4"), id="integer layouts"),
    Row(
        "a @ b",
        *(pair(n, n, d) for n in (0, 3, 999) for d in ("?", "i2", "f4", "c16")),
        rtol=SINGLE,
    ),
    Row("a @ b, b @ a.T", *pairs_in_layouts((13, 70), (70,)), pair((3, 0), 0), rtol=DOUBLE),
    Row("a.T @ b, b @ a", *(pair((70, 13), 70, d) for d in ("f8", "c16", "u1")), rtol=DOUBLE),
    Row("a @ b.T, a.T @ a", *(pair((9, 40), (7, 40), d) for d in ("f8", "i8")), rtol=DOUBLE),
    Row(
        "a @ b",
        pair((9, 20), (20, 5), "i4", "f4"),
        pair(5, (5, 2), "f4", "c8"),
        rtol=SINGLE,
        id="mix",
    ),
    Row("(a + 1) @ (b * 2) - 1", pair((9, 20), (20, 5)), pair((9, 20), 20), rtol=DOUBLE),
    Row(
        "a @ b", (np.array([[np.inf, 1], [np.nan, 0]]), np.array([[0, 1], [1, 1.0]])), id="special"
    ),
)

STACKS = [((4, 3, 2), (4, 2, 5)), ((1, 9, 20), (3, 20, 8)), ((3, 9, 20), (1, 20, 8))]

test_stacks = table(
    Row("a @ b", *(pair(*shapes, d) for shapes in STACKS for d in ("f8", "i8")), rtol=DOUBLE),
    Row(
        "a @ b", pair((2, 1, 9, 20), (3, 20, 8)), pair((9, 20), (3, 20, 8)), rtol=DOUBLE, id="ranks"
    ),
    Row(
        "a @ b",
        *pairs_in_layouts((3, 9, 20), (20, 8)),
        pair((0, 2, 3), (3, 4)),
        rtol=DOUBLE,
        id="one",
    ),
    Row("a @ b, b @ a", pair((3, 20, 20), 20), rtol=DOUBLE),
)

test_constant_shapes = table(
    Row("r = np.array([[a, -b], [b, a]])\nreturn r @ r @ r.T, r @ (a, b)", (0.6, 0.8), rtol=DOUBLE),
    Row("a @ np.eye(3)[::-1], np.ones((2, 5)) @ a", noise((5, 3)), noise((5, 4)), rtol=DOUBLE),
    Row("np.dot([1, 2, a], (4, 5, 6)), np.matmul([[1, a]], [[2], [a]])", 3),
)

test_dot = table(
    Row("np.dot(a, b)", pair(5, 5), pair((4, 5), 5), pair((2, 4, 5), (5, 3)), rtol=DOUBLE),
    Row("a.dot(b)", pair((2, 5), (3, 5, 4), "i8"), pair((2, 3, 5), (2, 1, 5, 4), "i8")),
    Row(
        "np.dot(a, b), np.inner(b, a)", (2, 3), (2.0, noise(3, "f4")), (noise((2, 2)), np.array(2))
    ),
    Row("np.inner(a, b)", pair(5, 5, "i4"), pair((2, 5), (3, 5), "i4"), pair(5, (2, 3, 5), "i4")),
    Row("np.vdot(a, b)", pair(9, 9, "c16"), pair((2, 6), (4, 3), "f8", "c16"), rtol=DOUBLE),
    Row("np.vdot(a.T, b)", pair((2, 6), 12, "i8"), pair((2, 6), 11, "i8")),
    Row("np.outer(a, b)", pair(3, 40), pair(0, 2), pair((2, 2), 3, "i1", "f4"), (2, noise(2, "?"))),
)

test_out = table(
    Row("np.matmul(a, b, out=c)", *((*pair((2, 3), 3, "i4"), np.zeros(n)) for n in (2, 3))),
    Row(
        "np.dot(a, b, c)",
        *((*pair((2, 3), 3, "i8"), noise(n, "i8")[::k]) for n, k in [(2, 1), (4, 2)]),
    ),
    Row("np.outer(a, b, c)", (*pair(2, 3), np.zeros((2, 3)))),
    Row("a @= a", noise((3, 3)), noise((20, 20)), noise((4, 4), "i8"), rtol=DOUBLE),
    Row("b[:] = a @ b", pair((9, 9), 9), rtol=DOUBLE),
)

test_cross = table(
    Row("np.cross(a, b)", pair(3, 3), pair(2, 3), pair(3, 2), pair(4, 3), pair(3, 3, "u1", "i1")),
    Row("np.cross(a, b)", pair((9, 3), 3, "f4"), pair((4, 1, 3), (5, 3)), pair((4, 2, 3), (5, 3))),
    Row("np.cross(a, b, axis=0), np.cross(a, b.T, 0, 1, 0)", pair((3, 5), (3, 5))),
    Row("np.cross([a, 2], (3, a)), np.cross([a, 0], [0, 0, 1])", 1.5, 0.0),
    Row("np.cross(a, a)", noise(2), raises=ValueError),
)

test_refusals = table(
    Row("a @ 2", noise(3), refused="at least one dimension"),
    Row("np.matmul(a, a, out=b)", pair((2, 2), (2, 2), "f8", "i8"), refused="cannot cast"),
    Row("np.dot(a, a, b)", pair((2, 2), (2, 2), "f8", "f4"), refused="must be an array of float64"),
)


def test_a_mismatch_names_both_shapes():
    module = build("def f(a, b): return a @ b", {"f": "(i8[:, :, ::1], i8[:, :, ::1])"})
    for left, right in [((1, 2, 3), (1, 4, 5)), ((2, 2, 3), (3, 3, 5))]:
        shapes = ".*".join(",".join(map(str, shape)) for shape in (left, right))
        module.check("f", *pair(left, right, "i8"))
        with pytest.raises(ValueError, match=shapes):
            module.native.f(*pair(left, right, "i8"))


@pytest.mark.parametrize("product", ["np.eye(3) @ a[:3, :3].copy()", "a @ a[0]", "a[0] @ a"])
def test_small_and_vector_products_do_not_link_the_numerics_library(product):
    source = f"import numpy as np\ndef f(a): return {product}"
    module = build(source, {"f": "(f8[:, ::1],)"})
    module.check("f", noise((4, 4)), rtol=DOUBLE)
    assert module.path.stat().st_size < 200_000


WHOLE = {
    shape: noise(shape, "i1").astype(int)
    for shape in [(4,), (3, 4), (4, 4), (4, 5), (1, 5), (2, 3, 4), (2, 4, 5)]
}


def contraction(subscripts, *shapes, keywords=""):
    names = ", ".join("abc"[: len(shapes)])
    return Row(f"np.einsum('{subscripts}', {names}{keywords})", tuple(WHOLE[s] for s in shapes))


test_tensors = table(
    contraction("ij,jk->ik", (3, 4), (4, 5)),
    contraction("ij,jk", (3, 4), (1, 5)),
    contraction("ij,jk", (3, 4), (3, 4)),
    contraction("ij, ij -> i", (3, 4), (3, 4)),
    contraction("ba", (3, 4)),
    contraction("ii", (4, 4)),
    contraction("ii->i", (4, 4)),
    contraction("ii->", (3, 4)),
    contraction("i,j", (4,), (4,)),
    contraction("...ij,...jk->...ki", (2, 3, 4), (4, 5)),
    contraction("i...->...", (2, 3, 4)),
    contraction("ij->j", (3, 4), keywords=", dtype=float"),
    contraction("i,ij,j", (4,), (4, 4), (4,)),
    contraction("bij,jk,bkl->il", (2, 3, 4), (4, 4), (2, 4, 5), keywords=", optimize=True"),
    Row(
        "np.einsum('ij,j->i', a, a[0]), np.vecdot(a, a, axis=0)", noise((3, 40), "c16"), rtol=1e-14
    ),
    Row("np.einsum('ij->k', a)", WHOLE[3, 4], refused="only their letters"),
    Row("np.einsum('ij>j', a)", WHOLE[3, 4], refused="do not fit"),
    Row("np.einsum('ijk', a)", WHOLE[3, 4], refused="3 subscripts"),
    Row("np.tensordot(a, b, 1), np.tensordot(a, b, ([0], [1]))", (WHOLE[4, 4], WHOLE[4, 4])),
    Row("np.tensordot(a, b)", (WHOLE[2, 3, 4], WHOLE[3, 4]), (WHOLE[2, 3, 4], WHOLE[4, 4])),
    Row("np.kron(a, b), np.kron(b, 2)", (WHOLE[3, 4], WHOLE[4, 5]), (WHOLE[3, 4], WHOLE[4,])),
)
