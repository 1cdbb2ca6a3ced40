"""Seeded matrices for linear algebra, and rows that try one body on them at little cost."""

import numpy as np

from .tables import Row

BOTH_BACK_ENDS = ["extension", "bytecode"]


def normal(*shape, dtype="f8"):
    real, imag = np.random.default_rng(shape).normal(size=(2, *shape))
    return np.array(real + 1j * imag if np.dtype(dtype).kind == "c" else real, dtype)


def of_rank(rank, rows, columns, dtype="f8"):
    return normal(rows, rank, dtype=dtype) @ normal(rank, columns, dtype=dtype)


def spoiled(a, value):
    """A copy with the value in its bottom left corner."""
    a = a.copy()
    a[-1, 0] = value
    return a


def dense(code, *inputs, result="", rtol=1e-11, **comparison):
    """A row for inputs of one type in C order, which is one body to compile and not two."""
    inputs = [it if isinstance(it, tuple) else (it,) for it in inputs]
    types = [
        f"Array({x.dtype.name}, {x.ndim}, 'C')" if isinstance(x, np.ndarray) else type(x).__name__
        for x in inputs[0]
    ]
    return Row(code, *inputs, signature=f"{result}({', '.join(types)},)", rtol=rtol, **comparison)
