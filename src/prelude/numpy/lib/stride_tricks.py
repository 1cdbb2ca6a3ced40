"""`numpy.lib.stride_tricks`. The views are read-only, since their elements overlap."""

from typing import Any

from ...intrinsics import dtype_of, read_only, reinterpret, shape_of, static_error, strides_of
from ..creation import asarray
from ..shapes import (
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    integers,
    pick,
    product,
    rank_of,
    replaced,
)

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(x: Any, shape: Any = None, strides: Any = None, *, writeable: bool = True) -> Any:
    a = asarray(x)
    lengths = shape_of(a) if shape is None else checked_shape(shape, dtype_of(a))
    if strides is None and shape is not None:
        static_error("`as_strided` needs `strides` with a `shape`", "or use `reshape`")
    steps = strides_of(a) if strides is None else integers(strides)
    if len(steps) != len(lengths):
        static_error(f"the shape has {len(lengths)} dimensions, but there are {len(steps)} strides")
    (low, high), (start, end) = _extent(lengths, steps), _extent(shape_of(a), strides_of(a))
    is_inside = product(shape_of(a)) > 0 and start <= low and high <= end
    if product(lengths) > 0 and (not is_inside or any(step % a.real.itemsize for step in steps)):
        raise ValueError("the view must keep to the elements from the array's first to its last")
    return read_only(reinterpret(a, dtype_of(a), lengths, steps, 0))


def _extent(shape: Shape, strides: Shape) -> tuple[int, int]:
    """The offsets of the lowest and the highest element."""
    spans = tuple((n - 1) * stride for n, stride in zip(shape, strides, strict=True))
    return sum(min(span, 0) for span in spans), sum(max(span, 0) for span in spans)


def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    a, widths = asarray(x), integers(window_shape)
    axes = (
        axes_of(a) if axis is None else tuple(checked_axis(k, rank_of(a)) for k in integers(axis))
    )
    if len(axes) != len(widths):
        static_error(f"the window has {len(widths)} dimensions, but slides along {len(axes)} axes")
    shape = shape_of(a)
    for along, width in zip(axes, widths, strict=True):
        if not 0 <= width <= pick(shape, along):
            raise ValueError(f"a window of shape {widths} does not fit an array of {shape_of(a)}")
        shape = replaced(shape, along, pick(shape, along) - width + 1)
    strides = strides_of(a) + tuple(pick(strides_of(a), along) for along in axes)
    return read_only(
        reinterpret(a, dtype_of(a), checked_shape(shape + widths, dtype_of(a)), strides, 0)
    )
