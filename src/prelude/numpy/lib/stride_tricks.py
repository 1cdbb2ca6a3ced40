"""`numpy.lib.stride_tricks`. `as_strided` is left out, since its bounds cannot be checked."""

from typing import Any

from ...intrinsics import dtype_of, read_only, reinterpret, shape_of, static_error, strides_of
from ..creation import asarray
from ..shapes import axes_of, checked_axis, checked_shape, integers, pick, rank_of, replaced

__all__ = ["sliding_window_view"]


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
