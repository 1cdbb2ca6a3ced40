"""The attributes and methods of numbers."""

from typing import Any

from .arithmetic import complexes, floats, integers
from .conversion import construct
from .intrinsics import (
    attribute,
    cast,
    category,
    describe,
    dtype_of,
    load,
    primitive,
    python_type,
    static_error,
)
from .numpy import creation, reductions, reshaping
from .numpy.dtypes import kind
from .numpy.elementwise import functions, kernels
from .strings.binary import to_bytes

__all__ = [
    "T",
    "all",
    "any",
    "astype",
    "bit_count",
    "bit_length",
    "clip",
    "conj",
    "conjugate",
    "copy",
    "dtype",
    "imag",
    "is_integer",
    "item",
    "itemsize",
    "max",
    "mean",
    "min",
    "ndim",
    "real",
    "round",
    "shape",
    "size",
    "sum",
    "to_bytes",
    "tolist",
    "view",
]  # fmt: skip


def _require(has_it: bool, x: Any, name: str) -> None:
    if not has_it:
        static_error(f"{describe(x)} has no attribute `{name}`")


def _numpy(x: Any, name: str) -> Any:
    _require(category(x) == "numpy", x, name)
    return x


@attribute
def real(x: Any) -> Any:
    return functions.real(x)


@attribute
def imag(x: Any) -> Any:
    return functions.imag(x)


def conjugate(x: Any) -> Any:
    return complexes.conjugate(x) if kind(x) == "c" else functions.real(x)


def is_integer(x: Any) -> bool:
    _require(kind(x) in "uif", x, "is_integer")
    return kind(x) != "f" or cast(floats.is_whole(x), bool)


def bit_length(x: Any) -> int:
    _require(category(x) == "python" and kind(x) in "bi", x, "bit_length")
    return integers.bit_length(cast(x, int))


def bit_count(x: Any) -> int:
    _require(kind(x) in ("ui" if category(x) == "numpy" else "bi"), x, "bit_count")
    return cast(primitive("popcount", kernels.absolute(x + 0)), int)


# What NumPy's scalars share with arrays.


@attribute
def dtype(x: Any) -> Any:
    return dtype_of(_numpy(x, "dtype"))


@attribute
def itemsize(x: Any) -> int:
    return dtype_of(_numpy(x, "itemsize")).itemsize


@attribute
def ndim(x: Any) -> int:
    _numpy(x, "ndim")
    return 0


@attribute
def shape(x: Any) -> tuple[()]:
    _numpy(x, "shape")
    return ()


@attribute
def size(x: Any) -> int:
    _numpy(x, "size")
    return 1


@attribute
def T(x: Any) -> Any:
    return _numpy(x, "T")


def item(x: Any) -> Any:
    return construct(python_type(x), _numpy(x, "item"))


def tolist(x: Any) -> Any:
    return item(_numpy(x, "tolist"))


def astype(x: Any, dtype: Any) -> Any:
    return functions.astype(_numpy(x, "astype"), dtype)


def view(x: Any, dtype: Any) -> Any:
    return load(reshaping.with_dtype(creation.asarray(_numpy(x, "view")), dtype_of(dtype)), ())


def conj(x: Any) -> Any:
    return conjugate(_numpy(x, "conj"))


def copy(x: Any) -> Any:
    return _numpy(x, "copy")


def clip(x: Any, min: Any = None, max: Any = None) -> Any:
    return functions.clip(_numpy(x, "clip"), min, max)


def round(x: Any, decimals: Any = 0) -> Any:
    return functions.round(_numpy(x, "round"), decimals)


def any(x: Any) -> Any:
    return _numpy(x, "any") != 0


def all(x: Any) -> Any:
    return _numpy(x, "all") != 0


def min(x: Any) -> Any:
    return _numpy(x, "min")


def max(x: Any) -> Any:
    return _numpy(x, "max")


def sum(x: Any) -> Any:
    return reductions.sum(_numpy(x, "sum"))


def mean(x: Any) -> Any:
    return reductions.mean(_numpy(x, "mean"))
