"""The attributes and methods of arrays. A method that is just like its function is imported."""

from typing import Any

from .intrinsics import (
    attribute,
    dtype_of,
    is_constant,
    is_loading,
    primitive,
    record,
    shape_of,
    static_error,
    strides_of,
)
from .numpy import (
    axes,
    choosing,
    creation,
    dtypes,
    elements,
    elementwise,
    iteration,
    reshaping,
    taking,
    views,
)
from .numpy.axes import squeeze, swapaxes
from .numpy.bytewise import tobytes
from .numpy.choosing import choose
from .numpy.diagonals import diagonal
from .numpy.elements import fill, tolist
from .numpy.masks import nonzero
from .numpy.products import dot
from .numpy.reductions import (
    all,
    any,
    argmax,
    argmin,
    cumprod,
    cumsum,
    max,
    mean,
    min,
    prod,
    std,
    sum,
    trace,
    var,
)
from .numpy.repeating import repeat
from .numpy.reshaping import flatten, ravel
from .numpy.searching import searchsorted
from .numpy.shapes import Shape, rank_of, size_of
from .numpy.sorting import argpartition, argsort
from .numpy.sorting import partition_in_place as partition
from .numpy.sorting import sort_in_place as sort
from .numpy.taking import take

__all__ = [
    "T",
    "all",
    "any",
    "argmax",
    "argmin",
    "argpartition",
    "argsort",
    "astype",
    "choose",
    "clip",
    "compress",
    "conj",
    "conjugate",
    "copy",
    "cumprod",
    "cumsum",
    "diagonal",
    "dot",
    "dtype",
    "fill",
    "flags",
    "flat",
    "flatten",
    "imag",
    "item",
    "itemsize",
    "mT",
    "max",
    "mean",
    "min",
    "nbytes",
    "ndim",
    "nonzero",
    "partition",
    "prod",
    "put",
    "ravel",
    "real",
    "repeat",
    "reshape",
    "round",
    "searchsorted",
    "setflags",
    "shape",
    "size",
    "sort",
    "squeeze",
    "std",
    "strides",
    "sum",
    "swapaxes",
    "take",
    "tobytes",
    "tolist",
    "trace",
    "transpose",
    "var",
    "view",
]


@attribute
def shape(a: Any) -> Shape:
    return shape_of(a)


@attribute
def ndim(a: Any) -> int:
    return rank_of(a)


@attribute
def size(a: Any) -> int:
    return size_of(a)


@attribute
def dtype(a: Any) -> Any:
    return dtype_of(a)


@attribute
def itemsize(a: Any) -> int:
    return dtype_of(a).itemsize


@attribute
def nbytes(a: Any) -> int:
    return primitive("mul", size_of(a), dtype_of(a).itemsize)


@attribute
def strides(a: Any) -> Shape:
    return strides_of(a)


@attribute
def flags(a: Any) -> Any:
    by_rows, by_columns = views.is_contiguous(a), views.is_contiguous(views.transposed(a))

    def flag(name: str) -> bool:
        if name not in ("C", "C_CONTIGUOUS", "F", "F_CONTIGUOUS"):
            static_error('the supported flags are "C_CONTIGUOUS" and "F_CONTIGUOUS"')
        return by_rows if "F" not in name else by_columns

    return record(c_contiguous=by_rows, f_contiguous=by_columns, __getitem__=flag)


def setflags(a: Any, write: Any) -> None:
    """Compiled code cannot write to a global array anyway."""
    if not is_loading() or not is_constant(write) or write:
        static_error("only a global array's flags can be changed, and only to make it read-only")


@attribute
def T(a: Any) -> Any:
    return views.transposed(a)


@attribute
def mT(a: Any) -> Any:
    return axes.matrix_transpose(a)


@attribute
def real(a: Any) -> Any:
    return elementwise.real(a)


@attribute
def imag(a: Any) -> Any:
    return elementwise.imag(a)


@attribute
def flat(a: Any) -> Any:
    return iteration.flat(a)


def copy(a: Any, order: str = "C") -> Any:
    return creation.copy(a, order)


def astype(
    a: Any, dtype: Any, order: str = "K", casting: str = "unsafe", *, copy: bool = True
) -> Any:
    if not dtypes.can_cast(a, dtype, casting):
        static_error(
            f"cannot cast from {dtype_of(a).name} to {dtype_of(dtype).name} by the rule '{casting}'"
        )
    return creation.asarray(elementwise.astype(a, dtype, copy=copy), None, order)


def view(a: Any, dtype: Any = None) -> Any:
    return reshaping.with_dtype(a, creation.dtype_or(dtype, a))


def item(a: Any, *args: Any) -> Any:
    return elements.item(a, args)


def put(a: Any, indices: Any, values: Any, mode: str = "raise") -> None:
    taking.put(a, indices, values, mode)


def compress(a: Any, condition: Any, axis: int | None = None, out: Any = None) -> Any:
    return choosing.compress(condition, a, axis, out)


def reshape(a: Any, *shape: Any, order: str = "C") -> Any:
    if len(shape) == 0:
        static_error("`reshape` needs a shape")
    return reshaping.reshape(a, shape[0] if len(shape) == 1 else shape, order)


def transpose(a: Any, *order: Any) -> Any:
    if len(order) == 0:
        return views.transposed(a)
    return axes.transpose(a, order[0] if len(order) == 1 else order)


def clip(a: Any, min: Any = None, max: Any = None, out: Any = None) -> Any:
    return elementwise.clip(a, min, max, out)


def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    return elementwise.round(a, decimals, out)


def conjugate(a: Any) -> Any:
    """Unlike the function, this gives a real array itself."""
    return elementwise.conjugate(a) if dtype_of(a).kind == "c" else a


conj = conjugate

# What the compiler calls for `a.shape = ...`.
with_shape = reshaping.with_shape
