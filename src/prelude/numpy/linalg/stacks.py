"""Stacks of matrices: what is asked of them, their dtypes, and how one reaches the numerics library."""

from typing import Any

from ...intrinsics import (
    LinAlgError,
    allocate,
    assign,
    call_runtime,
    cast,
    describe,
    dtype_of,
    load,
    real_part,
    shape_of,
    static_error,
    tabulate,
    type_of,
)
from ..axes import matrix_transpose
from ..creation import asarray
from ..dtypes import float64, kind, result_class
from ..elementwise import table
from ..reductions.axes import converted
from ..shapes import Shape, rank_of
from ..views import subarray, transposed, window


def matrices(x: Any) -> Any:
    a = asarray(x)
    if rank_of(a) < 2:
        static_error(f"expected a matrix or a stack of matrices, not {describe(x)}")
    return a


def squares(x: Any) -> Any:
    a = matrices(x)
    if shape_of(a)[-1] != shape_of(a)[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    return a


def batch_of(a: Any) -> Shape:
    return shape_of(a)[:-2]


def inexact_class(*arrays: Any) -> Any:
    """That of the results. Integers count as float64."""
    return result_class(*(a if kind(a) in "fc" else float64 for a in arrays))


def double_class(*arrays: Any) -> Any:
    return result_class(float64, inexact_class(*arrays))


def adjoint(a: Any) -> Any:
    return table.conjugate(matrix_transpose(a)) if kind(a) == "c" else matrix_transpose(a)


def hermitian_from(a: Any, upper: bool) -> Any:
    """The Hermitian matrices that have one triangle of these."""

    def element(index: Shape) -> Any:
        i, j = index[-2:]
        is_own = i <= j if upper else i >= j
        x = load(a, index if is_own else (*index[:-2], j, i))
        if kind(a) != "c":
            return x
        return cast(real_part(x), type_of(x)) if i == j else x if is_own else x.conjugate()

    return tabulate(shape_of(a), element)


def workspace(rows: int, columns: int, cls: Any) -> Any:
    """Its columns are contiguous, as the library likes them."""
    return transposed(allocate((columns, rows), dtype_of(cls), False))


def block(matrix: Any, first_row: int, rows: int, columns: int) -> Any:
    return window(matrix, (first_row, 0), (rows, columns))


def put(stack: Any, index: Shape, values: Any) -> None:
    """`stack[index] = values`, where real elements take the real parts."""
    assign(subarray(stack, index), converted(values, type_of(stack)))


def run(routine: str, *operands: Any) -> None:
    """The routine for the dtype of the last operand."""
    dtype = dtype_of(operands[-1])
    call_runtime(f"pycc_{routine}_{dtype.kind}{dtype.itemsize}", *operands)
