"""`argmin` and `argmax`. The first of equal elements wins, and so does the first NaN."""

from collections.abc import Callable
from typing import Any

from ...arithmetic.complexes import has_nan
from ...arithmetic.floats import is_nan
from ...intrinsics import (
    allocate,
    cast,
    category,
    dtype_of,
    fold,
    imag_part,
    load,
    primitive,
    real_part,
    shape_of,
    static_error,
    store,
)
from ..creation import asarray
from ..dtypes import can_cast, int32, int64, kind, strong
from ..shapes import Shape, axes_of, rank_of, raveled
from ..stretches import fold_stretches
from .axes import (
    Mask,
    check_keepdims,
    check_out,
    count_of,
    delivered,
    is_trailing,
    kept_shape,
    lenient_axis,
    merged,
    over_axes,
    reduced_shape,
)
from .ufuncs import extreme
from .walks import State, filled, fold_axes, for_each

# A long row is searched this many elements at a time, which fit on the stack.
STRETCH = 128
# A row up to this length is too short for vectors to pay.
LONG = 31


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
    searched, start = (
        reduced_shape(shape_of(a), mask),
        (cast(0, int64), extreme(strong(a), not greatest)),
    )

    def place(index: Shape) -> Any:
        return cast(raveled(tuple(index[k] if mask[k] else 0 for k in axes_of(a)), searched), int64)

    def step(state: State, index: Shape) -> State:
        x = load(a, index)
        wins = _beats(x, state[1], greatest)
        return place(index) if wins else state[0], _better(state[1], x, greatest)

    if kind(a) in "uif" and len(mask) > 0 and is_trailing(mask) and searched[-1] > LONG:
        positions = _search_stretches(a, mask, start, place, greatest)
    else:
        positions = fold_axes(shape_of(a), mask, start, step)
    return positions


def _search_stretches(
    a: Any, mask: Mask, start: State, place: Callable[[Shape], Any], greatest: bool
) -> Any:
    """The best of a stretch is found in vectors. Only a new record is then looked for, in a copy."""
    positions = allocate(kept_shape(shape_of(a), mask), int64, False)
    copy = allocate((STRETCH,), dtype_of(a), False)

    def visit(state: State, length: int, index: Callable[[Shape], Shape]) -> State:
        def read(best: Any, j: Shape) -> Any:
            x = load(a, index(j))
            store(copy, j, x)
            return _better(best, x, greatest)

        best = fold((length,), start[1], read)
        if not _beats(best, state[1], greatest):
            return state

        def earliest(so_far: Any, j: Shape) -> Any:
            x = load(copy, j)
            is_best = (x == best) | (x != x)
            return primitive("min", so_far, cast(j[0] if is_best else STRETCH, int32))

        offset = fold((length,), cast(STRETCH, int32), earliest)
        return place(index((cast(offset, int),))), best

    def search(outer: Shape) -> None:
        def visit_here(state: State, length: int, inner: Callable[[Shape], Shape]) -> State:
            return visit(state, length, lambda j: merged(outer, inner(j), mask))

        found = fold_stretches(reduced_shape(shape_of(a), mask), STRETCH, start, visit_here)
        store(positions, outer, found[0])

    for_each(shape_of(positions), search)
    return positions


def _better(best: Any, x: Any, greatest: bool) -> Any:
    if kind(x) in "uif":
        return primitive("max" if greatest else "min", best, x)
    return x if _beats(x, best, greatest) else best


def _beats(x: Any, best: Any, greatest: bool) -> Any:
    low, high = (best, x) if greatest else (x, best)
    if kind(x) == "f":
        return (not high <= low) & (not is_nan(best))
    if kind(x) != "c":
        return low < high
    tied = real_part(low) == real_part(high)
    ahead = imag_part(low) < imag_part(high) if tied else real_part(low) < real_part(high)
    return (ahead | has_nan(x)) & (not has_nan(best))
