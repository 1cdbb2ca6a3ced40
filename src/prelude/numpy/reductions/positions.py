"""`argmin` and `argmax`. The first of equal elements wins, and so does the first NaN."""

from typing import Any

from ...arithmetic.complexes import has_nan
from ...arithmetic.floats import is_nan
from ...intrinsics import (
    cast,
    category,
    dtype_of,
    imag_part,
    load,
    real_part,
    shape_of,
    static_error,
)
from ..creation import asarray
from ..dtypes import can_cast, int64, kind, strong
from ..shapes import Shape, axes_of, rank_of, raveled
from .axes import (
    Mask,
    check_keepdims,
    check_out,
    count_of,
    delivered,
    lenient_axis,
    over_axes,
    reduced_shape,
)
from .ufuncs import extreme
from .walks import filled, fold_axes


def argmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return _position(asarray(a), axis, out, keepdims, False)


def argmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return _position(asarray(a), axis, out, keepdims, True)


def _position(a: Any, axis: Any, out: Any, keepdims: bool, greatest: bool) -> Any:
    if category(axis) == "tuple":
        static_error("`axis` must be an integer or None here, not a tuple")
    check_keepdims(keepdims)
    check_out(out)
    if out is not None and not can_cast(out, int64, "safe"):
        static_error(f"`out` must hold positions, but it is an array of {dtype_of(out).name}")
    if lenient_axis(axis, a) is not None:
        return delivered(over_axes(lambda m, x: _search(x, m, greatest), axis, keepdims, a), out)
    # A position in the flattened array counts in C order, whatever the layout.
    position = load(_search(a, (True,) * rank_of(a), greatest), (0,) * rank_of(a))
    return delivered(filled((1,) * rank_of(a) if keepdims else (), position), out)


def _search(a: Any, mask: Mask, greatest: bool) -> Any:
    if count_of(a, mask) == 0:
        raise ValueError(f"attempt to get arg{'max' if greatest else 'min'} of an empty sequence")
    searched = reduced_shape(shape_of(a), mask)

    def step(state: tuple[Any, Any], index: Shape) -> tuple[Any, Any]:
        x = load(a, index)
        position = raveled(tuple(index[k] if mask[k] else 0 for k in axes_of(a)), searched)
        return (cast(position, int64), x) if _beats(x, state[1], greatest) else state

    return fold_axes(shape_of(a), mask, (cast(0, int64), extreme(strong(a), not greatest)), step)


def _beats(x: Any, best: Any, greatest: bool) -> Any:
    low, high = (best, x) if greatest else (x, best)
    if kind(x) == "f":
        return (not high <= low) & (not is_nan(best))
    if kind(x) != "c":
        return low < high
    tied = real_part(low) == real_part(high)
    ahead = imag_part(low) < imag_part(high) if tied else real_part(low) < real_part(high)
    return (ahead | has_nan(x)) & (not has_nan(best))
