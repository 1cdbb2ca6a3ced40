"""Attributes, and the functions that rearrange, join and repeat arrays."""

import itertools

import numpy as np
from arrays.samples import (
    ANY_RANK,
    CUBE,
    CUBES,
    LEAST,
    MATRICES,
    MATRIX,
    MOST,
    SCALAR,
    VECTOR,
    VECTORS,
    crossed,
    every_dtype,
    flags,
    ints,
    layouts,
    numbered,
)
from harness import Row, table

test_attributes = table(
    Row("a.shape, a.ndim, a.size, a.nbytes, np.shape(a), np.ndim(a), np.size(a)", *ANY_RANK),
    Row("a.itemsize, a.dtype == np.float32, a.real, a.imag, a.conj()", *every_dtype(3)),
    Row("a.strides, a.T.strides, a[::2, 1].strides", *layouts(3, 4)),
    Row("a.flags.c_contiguous, a.flags.f_contiguous, a.flags['C_CONTIGUOUS']", *MATRICES, *CUBES),
    Row("np.shape(1.5), np.ndim([[1, 2]]), np.size(a, b)", (CUBE, -1), (CUBE, 3)),
    Row("a.item()", SCALAR, numbered(1, 1, dtype="i2"), MATRIX.astype("f4"), numbered(0, 2)),
    Row("a.item(b), a.item(1, b), a.item((b, 0))", *crossed(layouts(3, 4), [0, -2, 3, 12])),
    Row("a.item(0) * 200", ints(200, dtype="u1")),
    Row("a.fill(b)", *crossed(ANY_RANK, [0.5]), *crossed([ints(1, dtype="u1")], [9, 256, 2.5])),
    Row("np.copyto(a, b)", *crossed(MATRICES, [-numbered(4)]), (VECTOR, VECTOR[::-1])),
    Row("np.copyto(a, b)", *crossed([ints(1, 2, dtype="u1")], [9, 256, True])),
    Row(
        "np.copyto(a, b, 'unsafe', c)", (ints(1, 2, 3), 2.5, flags(3)), (ints(1, 2), 2.5, flags(3))
    ),
    Row("np.copyto(a, 2.5)", ints(1), refused="same_kind"),
)

test_forwarded_methods = table(
    Row(
        "a.sum(0), a.prod(axis=1), a.min(), a.max(1), a.mean(), a.var(ddof=1), a.std()", MATRIX[1:]
    ),
    Row("a.argmin(), a.argmax(0), a.any(), a.all(1), a.cumsum(), a.cumprod(0), a.trace()", MATRIX),
    Row("a.astype(np.float32), a.astype(float), a.astype(float, copy=False)", MATRIX),
    Row("a.T.astype('f4', 'C').strides, a.astype('f4', 'F', 'same_kind').strides", MATRIX),
    Row("a.astype(int, casting='safe')", MATRIX, refused="by the rule 'safe'"),
    Row("a.clip(2, 5), a.clip(2), a.clip(max=5), (a / 7).round(2), a.conjugate()", MATRIX),
    Row("a.dot(a.T)", numbered(2, 3, dtype="i8")),
)

LENGTHS = [-1, 0, 1, 2, 3, 4, 6, 12, 24]
BLOCKS = [*layouts(2, 3, 4), *layouts(4, 1, 6), numbered(4, 3, 4)[::2], numbered(2, 3, 8)[..., ::2]]
BLOCKS += [np.broadcast_to(numbered(4), (2, 3, 4)), numbered(2, 0, 4)]

test_reshaping = table(
    Row("a.reshape(b, c)", *crossed(BLOCKS, LENGTHS, LENGTHS)),
    Row("np.reshape(a, (b, c, d, -1))", *crossed(BLOCKS, LENGTHS[2:7], LENGTHS[2:6], [1, 2])),
    Row("a.reshape([b, c], order='F')", *crossed(BLOCKS, LENGTHS[::2], LENGTHS)),
    Row("a.reshape(b, c)", *crossed([MATRIX], [5, 2**62, MOST], [4, 2**62]), message=True),
    Row("a.reshape(-1), a.reshape(-1, 1), a.reshape(1, -1, 1), a.reshape(a.shape)", *ANY_RANK),
    Row("a.reshape(())", numbered(1, 1), MATRIX),
    Row("a[:, None].reshape(1, b), np.reshape([1, 2, 3, 4], (2, 2))", *crossed(VECTORS, [7, 1])),
    Row("a.ravel(), np.ravel(a, 'F'), a.flatten(), a.flatten('F')", *ANY_RANK),
    Row("a.reshape(-1)[1] = 0.5\na.ravel()[2] = 0.25", *layouts(3, 4), numbered(3, 8)[:, ::2]),
    Row("x = a[:]\nx.shape = b, -1\nreturn x", *crossed(BLOCKS, [1, 2, 5, 6])),
    Row("a.ravel('K')", MATRIX, refused="`order` must be"),
    Row("a.view(), a.view(np.int64), a.view('u8')", *ANY_RANK),
    Row("a.view(np.uint8)", *VECTORS, *MATRICES),
    Row("a.view(np.complex128)", *MATRICES, numbered(2, 3)),
    Row("a.view(np.uint32)[0] ^= np.uint32(1 << 31)\nreturn a[0] + 1", numbered(2, dtype="f4")),
    Row("a[1:].view(np.float64) + 1", numbered(33, dtype="u1")),
    Row("a.view(bool).sum(), np.flatnonzero(a.view(bool))", ints(0, 2, 255, 1, dtype="u1")),
    Row("a.view(np.uint8)", SCALAR, refused="same size"),
)

AXES = range(-4, 4)

test_axes = table(
    Row("a.T, a.transpose(), np.transpose(a), np.flip(a)", *ANY_RANK),
    Row("a.transpose(1, 2, 0), a.transpose((-1, 0, 1)), np.transpose(a, [0, 2, 1])", *CUBES),
    Row("a.transpose(b)", *crossed(layouts(3, 4, 5), itertools.product([0, 1, -1, 3], repeat=3))),
    Row("a.swapaxes(0, -1), np.moveaxis(a, (0, 1), (-1, 0)), a.mT, np.matrix_transpose(a)", *CUBES),
    Row("np.swapaxes(a, b, c), np.moveaxis(a, b, c)", *crossed([CUBE, CUBE[::-1]], AXES, AXES)),
    Row("np.expand_dims(a, 0), np.expand_dims(a, -1), np.expand_dims(a, (1, 0))", *ANY_RANK),
    Row("np.expand_dims(a, (b, c))", *crossed(layouts(3, 4), range(-5, 5), AXES)),
    Row("a.squeeze(1), np.squeeze(a[None], (0, -2))", *CUBES),
    Row("a.squeeze(b)", *crossed(CUBES, AXES)),
    Row("a[:, None].squeeze(), np.squeeze(np.ones((1, 2, 1))), np.squeeze(b)", (MATRIX, SCALAR)),
    Row("a[:, None].squeeze()", numbered(1), raises=ValueError),
    Row("a[:, 1:2].squeeze(), a[:1].squeeze(), a.sum(0, keepdims=True).squeeze()", MATRIX),
    Row("np.transpose(a, range(2)), np.broadcast_shapes(a.shape, 4, (2, 1, 1))", MATRIX, MATRIX.T),
    Row("a.squeeze()", MATRIX, refused="say which axes"),
    Row("np.atleast_1d(a), np.atleast_2d(a), np.atleast_3d(a), np.atleast_1d(1, a)", *ANY_RANK),
    Row("np.flipud(a), np.fliplr(a), np.flip(a, -1), np.flip(a, (0, 2))", *CUBES),
    Row("np.rot90(a, b), np.rot90(a[None], b, (2, 1))", *crossed([MATRIX], range(-1, 5))),
    Row("np.rot90(a), np.rot90(a, 2), np.permute_dims(a, (1, 0))", *MATRICES),
    Row("np.flip(a, (b, c))", *crossed([CUBE], AXES, AXES)),
    Row("np.broadcast_to(a, (b, c, 4)).copy()", *crossed(MATRICES, [0, 2, -1], [1, 3])),
    Row("np.broadcast_to(a, (2, 7)), np.broadcast_to(1.5, 3), np.broadcast_to(a, 7)", VECTOR),
    Row("x, y = np.broadcast_arrays(a, b)\nreturn x + 0, y + 0", *crossed(MATRICES, [numbered(4)])),
    Row("np.broadcast_to(a, (2, 7))[0, 0] = 1.0", VECTOR, refused="read-only"),
    Row("a.transpose(0, 0)", MATRIX, refused="repeated"),
    Row("np.flip(a, 2)", MATRIX, refused="axis 2 is out of bounds"),
)

OTHERS = [-numbered(*shape) for shape in [(3, 4), (2, 4), (3, 1), (0, 4)]]

test_joining = table(
    Row("np.concatenate((a, b, a))", *crossed(VECTORS, VECTORS[::6]), *crossed(MATRICES, OTHERS)),
    Row("np.concatenate([a, b], c)", *crossed(MATRICES, OTHERS, range(-3, 3))),
    Row("np.concatenate((a, b), axis=None), np.append(a, b)", *crossed(MATRICES, [VECTOR])),
    Row("np.concatenate((a, b))", *((a, numbered(2, dtype="i2")) for a in every_dtype(3))),
    Row("np.concatenate(([0], a * 2, (1, 2))), np.append(a, 1.5), np.append([], a)", ints(3, 4)),
    Row("np.concatenate((a, a), dtype=np.float32), np.append(a, a, axis=1)", MATRIX),
    Row("np.concatenate(a, 1), np.stack(a, -1), np.hstack(a), np.vstack(a)", *CUBES),
    Row("np.stack((a, b), c)", *crossed(layouts(3, 4), OTHERS, AXES)),
    Row("np.stack([a, a + 1]), np.stack((a, a), axis=-1)", SCALAR, *VECTORS, 2),
    Row("np.hstack((a, b))", (VECTOR, SCALAR), (1, 2.5), *crossed([MATRIX], OTHERS)),
    Row("np.vstack((a, b))", *crossed([MATRIX], [*OTHERS, numbered(4), VECTOR]), (1, 2)),
    Row("np.column_stack((a, b))", *crossed([VECTOR], VECTORS), (MATRIX, ints(1, 2, 3))),
    Row(
        "np.concat((a, a), out=b)",
        *crossed([VECTOR], [numbered(14, dtype="f4"), numbered(3, dtype="f4")]),
    ),
    Row("np.r_[0, a, 1:4, 0:1:3j], np.r_[a, 0.5], np.r_[b, b]", (numbered(3, dtype="f4"), MATRIX)),
    Row("np.c_[a, b], np.c_[b, b, 0:3], np.c_[1, 2], a[np.s_[1:, ::2]]", (MATRIX, ints(1, 2, 3))),
    Row("np.r_['r', a]", VECTOR, refused="the directive 'r'"),
    Row("np.block([[a, b], [np.ones(5, int)]]), np.block([1, a[0]])", *crossed([MATRIX], OTHERS)),
    Row("np.block([[a], a])", MATRIX, refused="equally deep"),
    Row("np.fromiter((x * x for x in a), 'f4', b)", *crossed([VECTOR], [-1, 3, 8])),
    Row("np.dstack((a, a))", VECTOR, MATRIX, CUBE),
    Row("np.concatenate((a, b))", (VECTOR, MATRIX), refused="same number of dimensions"),
    Row("np.concatenate((1, 2))", refused="zero-dimensional"),
    Row("np.concatenate((a, a), dtype=int)", VECTOR, refused="same_kind"),
)

SHIFTS = [0, 1, -2, 7, 100, MOST, LEAST]
COUNTS = [ints(2), ints(1, 0, 3), ints(0, 2, 1, 1), ints(1, -1, 1), ints()]

test_repeating = table(
    Row("np.roll(a, b)", *crossed([SCALAR, *VECTORS, *MATRICES], SHIFTS)),
    Row("np.roll(a, b, c)", *crossed(MATRICES, SHIFTS, range(-3, 3))),
    Row("np.roll(a, (1, -2), (0, 2)), np.roll(a, 1, (1, 1)), np.roll(a, [1, 2], -1)", *CUBES),
    Row("a[:] = np.roll(a, 1, 0) + np.roll(a, -1, 1)", *MATRICES),
    Row("np.repeat(a, b)", *crossed([SCALAR, *VECTORS, *MATRICES], [0, 1, 3])),
    Row("a.repeat(b)", (VECTOR, -1), (VECTOR, 2**62)),
    Row("a.repeat(b, c)", *crossed(MATRICES, [0, 2], range(-3, 3))),
    Row("np.repeat(a[:, None], 3, axis=1), np.repeat(1.5, 2), np.repeat([1, 2], [2, 1])", VECTOR),
    Row("np.repeat(a, b)", *crossed([*layouts(3), numbered(0)], COUNTS)),
    Row("np.repeat(a, b, c)", *crossed(layouts(3, 4), COUNTS, [0, 1])),
    Row("np.resize(a, (b, 3))", *crossed([MATRIX, numbered(0, 2)], [-1, 0, 2, 9])),
    Row("np.tile(a, b)", *crossed([SCALAR, *VECTORS, *layouts(3, 4)], [0, 1, 3])),
    Row("np.tile(a, (b, c))", *crossed([VECTOR, MATRIX, CUBE], [0, 2, -1], [1, 3])),
    Row("np.tile(a, (b, 1)), np.tile(a, 1), np.tile([1, 2], 2), np.tile(a, ())", (VECTOR, 3)),
)
