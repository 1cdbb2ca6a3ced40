"""The same elements under another shape, or the same bytes under another dtype."""

from typing import Any

from ..intrinsics import (
    dtype_of,
    layout_of,
    primitive,
    reinterpret,
    shape_of,
    static_error,
    static_range,
    strides_of,
    view,
)
from .broadcasting import shape_text
from .creation import asarray, is_fortran
from .shapes import (
    Shape,
    axes_of,
    checked_shape,
    integers,
    is_among,
    is_known,
    product,
    rank_of,
    saturating_product,
    size_of,
    unraveled,
)
from .views import contiguous, copied, linear, transposed

__all__ = ["ravel", "reshape"]


def ravel(a: Any, order: str = "C") -> Any:
    a = asarray(a)
    return linear(contiguous(transposed(a) if is_fortran(order) else a))


def flatten(a: Any, order: str = "C") -> Any:
    return linear(copied(transposed(a) if is_fortran(order) else a))


def reshape(a: Any, /, shape: Any, order: str = "C") -> Any:
    a = asarray(a)
    target = _completed(integers(shape), a)
    if is_fortran(order):
        return transposed(_reshaped(transposed(a), target[::-1]))
    return _reshaped(a, target)


def with_shape(a: Any, shape: Any) -> Any:
    target = _completed(integers(shape), a)
    if not _has_view(a, target):
        raise AttributeError(
            "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with "
            "the desired shape."
        )
    return _view(a, target)


def _reshaped(a: Any, shape: Shape) -> Any:
    return _view(a, shape) if _has_view(a, shape) else _view(copied(a), shape)


def _completed(lengths: Shape, a: Any) -> Shape:
    """The shape with its negative length, if it has one, replaced by what makes `a` fit."""
    size = size_of(a)
    unknowns, known = 0, 1
    for length in lengths:
        unknowns = unknowns + (1 if length < 0 else 0)
        known = saturating_product(known, 1 if length < 0 else length)
    if unknowns > 1:
        raise ValueError("can only specify one unknown dimension")
    missing = size if is_known(known, 1) else primitive("floordiv", size, known)
    if known != size if unknowns == 0 else known == 0 or primitive("mul", missing, known) != size:
        raise ValueError(f"cannot reshape array of size {size} into shape {shape_text(lengths)}")
    return checked_shape(tuple(missing if n < 0 else n for n in lengths), dtype_of(a))


def _long_axes(shape: Shape) -> Shape:
    """The axes that are not known to have length 1."""
    return tuple(k for k in static_range(len(shape)) if not is_known(shape[k], 1))


def _periods(shape: Shape) -> Shape:
    """How many positions in C order one step along each axis moves."""
    return tuple(product(shape[k + 1 :]) for k in static_range(len(shape)))


def _has_view(a: Any, shape: Shape) -> bool:
    """Whether the new shape has an axis boundary wherever the spacing of the elements changes."""
    axes = _long_axes(shape_of(a))
    if layout_of(a) == "C" or len(axes) <= 1:
        return True
    possible = True
    period, continued = 1, 0
    for k in axes[::-1]:
        length, stride = shape_of(a)[k], strides_of(a)[k]
        if length != 1:
            is_even = (period == 1) | (stride == continued)
            possible = possible & (is_even | is_among(period, _periods(shape)))
            period, continued = primitive("mul", period, length), primitive("mul", stride, length)
    return possible | (size_of(a) == 0)


def _view(a: Any, shape: Shape) -> Any:
    old, new = _long_axes(shape_of(a)), _long_axes(shape)
    if len(old) == 1 and len(new) == 1:  # Only axes of length 1 change, which fusion sees through.
        return view(a, shape, tuple((0, new[0], 1) if k == old[0] else 0 for k in axes_of(a)))
    if layout_of(a) == "C":
        return reinterpret(a, dtype_of(a), shape, None, 0)
    strides = tuple(_offset(a, period) for period in _periods(shape))
    return reinterpret(a, dtype_of(a), shape, strides, 0)


def _offset(a: Any, position: int) -> int:
    """How many bytes from the first element the one at a position in C order is."""
    offset = 0
    for k, stride in zip(unraveled(position, shape_of(a)), strides_of(a), strict=True):
        offset = primitive("add", offset, primitive("mul", k, stride))
    return offset


def with_dtype(a: Any, dtype: Any) -> Any:
    """`a.view(dtype)`."""
    old, new = dtype_of(a).itemsize, dtype.itemsize
    if old == new:
        if layout_of(a) == "F":
            return transposed(reinterpret(a, dtype, shape_of(a)[::-1], None, 0))
        return reinterpret(a, dtype, shape_of(a), None if layout_of(a) == "C" else strides_of(a), 0)
    if rank_of(a) == 0:
        static_error("an array of dimension 0 can only be viewed as a dtype of the same size")
    length = shape_of(a)[-1]
    if layout_of(a) != "C" and length != 1 and size_of(a) != 0 and strides_of(a)[-1] != old:
        raise ValueError(
            "To change to a dtype of a different size, the last axis must be contiguous"
        )
    if length * old % new != 0:
        raise ValueError(
            "When changing to a larger dtype, its size must be a divisor of the total size in "
            "bytes of the last axis of the array."
        )
    shape = checked_shape((*shape_of(a)[:-1], length * old // new), dtype)
    strides = None if layout_of(a) == "C" else (*strides_of(a)[:-1], new)
    return reinterpret(a, dtype, shape, strides, 0)
