"""Sums of floats and complex numbers, in exactly NumPy's order.

With the axes in memory order, and those of length 1 ignored, the reduced axes that come last make
up a *run*. NumPy sums each run pairwise and adds that to the element of the result. When the last
axis is kept there are no runs, and it adds element by element.

A run is summed whole only if it needs no cast and is evenly spaced in memory. Otherwise it passes
through a buffer, and each *piece* that fills the buffer is summed on its own. A piece holds as many
whole rows as fit, where a row is the longest evenly spaced part, or block of such parts, that fits.
Pieces start afresh after each *period*: the shortest such block that does not fit.

With `where`, each unbroken stretch of chosen elements in a piece is summed on its own.
"""

from typing import Any

from ...intrinsics import (
    cast,
    dtype_of,
    fold,
    layout_of,
    load,
    outlined,
    pairwise_sum,
    primitive,
    shape_of,
    store,
    strides_of,
    type_of,
)
from ..shapes import Shape, axes_of, is_known, product, unraveled
from ..stretches import stretches_in
from ..views import copied
from .axes import Mask, is_fixed, is_trailing, kept_index, kept_shape, merged, reduced_shape
from .walks import filled, for_each, for_each_kept

# NumPy's default for `np.setbufsize`, in elements.
BUFFER = 8192


def sum_axes(a: Any, mask: Mask, start: Any, chosen: Any) -> Any:
    """`start` plus the sum along some axes, computed in the class of `start`."""
    shape = shape_of(a)
    if is_trailing(mask):
        add_run = _run_adder(a, mask, type_of(start), chosen)
        return for_each_kept(shape, mask, lambda outer: add_run(start, outer))
    run, totals = run_of(shape, mask), filled(kept_shape(shape, mask), start)

    def add_element(index: Shape) -> None:
        slot = kept_index(index, (*mask[:-1], False))
        if chosen is None or load(chosen, index):
            store(totals, slot, load(totals, slot) + cast(load(a, index), type_of(start)))

    if not any(run):
        for_each(shape, add_element)
    elif is_fixed(mask) and layout_of(a) == "C" and chosen is None:
        # Only a last axis of length 1 leads here, which is not worth code of its own.
        _shared_add_runs(totals, copied(a), mask, run)
    else:
        _add_runs(totals, a, mask, run, chosen)
    return totals


def run_of(shape: Shape, mask: Mask) -> Mask:
    """The reduced axes after which no kept axis has more than one element."""
    if len(mask) == 0:
        return ()
    earlier = run_of(shape[:-1], mask[:-1])
    reaches = mask[-1] or shape[-1] == 1
    return (*(in_run and reaches for in_run in earlier), mask[-1])


@outlined
def _shared_add_runs(totals: Any, a: Any, mask: Mask, run: Mask) -> None:
    _add_runs(totals, a, mask, run, None)


def _add_runs(totals: Any, a: Any, mask: Mask, run: Mask, chosen: Any) -> None:
    add_run = _run_adder(a, run, type_of(totals), chosen)

    def visit(outer: Shape) -> None:
        slot = kept_index(outer, mask)
        store(totals, slot, add_run(load(totals, slot), outer))

    for_each(kept_shape(shape_of(a), run), visit)


def _run_adder(a: Any, run: Mask, cls: Any, chosen: Any) -> Any:
    """A function that adds the run at an index to a total."""
    shape = reduced_shape(shape_of(a), run)
    size = product(shape)
    casts = dtype_of(a) is not dtype_of(cls)
    even = layout_of(a) == "C" or sum(0 if is_known(n, 1) else 1 for n in shape) <= 1

    def part(outer: Shape, first: int, last: int) -> Any:
        return pairwise_sum(shape, lambda i: cast(load(a, merged(outer, i, run)), cls), first, last)

    def is_chosen(outer: Shape, position: int) -> Any:
        return load(chosen, merged(outer, unraveled(position, shape), run))

    def add_part(total: Any, outer: Shape, first: int, last: int) -> Any:
        if chosen is None:
            return total + part(outer, first, last)

        def step(state: tuple[Any, int], offset: Shape) -> tuple[Any, int]:
            (so_far, begin), end = state, primitive("add", first, offset[0])
            if end < last and is_chosen(outer, end):
                return state
            so_far = so_far + part(outer, begin, end) if begin < end else so_far
            return so_far, primitive("add", end, 1)

        return fold((last - first + 1,), (total, first), step)[0]

    if even and not casts:
        return lambda total, outer: add_part(total, outer, 0, size)
    row, period = (1, size) if even else _row_and_period(a, shape)
    piece = period if row == 1 and not casts else BUFFER // row * row
    pieces = (1 if even else primitive("floordiv", size, period), stretches_in(period, piece))

    def add_piece(total: Any, outer: Shape, place: Shape) -> Any:
        base = primitive("mul", place[0], period)
        offset = primitive("mul", place[1], piece)
        end = primitive("min", primitive("add", offset, piece), period)
        return add_part(total, outer, primitive("add", base, offset), primitive("add", base, end))

    return lambda total, outer: fold(pieces, total, lambda t, place: add_piece(t, outer, place))


def _row_and_period(a: Any, shape: Shape) -> tuple[int, int]:
    """Their sizes, for runs of this shape. The row is 1 if there is none."""
    row, period = 1, product(shape)
    block, even_stride = 1, 0
    for k in axes_of(a)[::-1]:
        length, stride = shape[k], strides_of(a)[k]
        if length > 1:
            if stride != even_stride and block <= BUFFER:
                row = block
            elif stride != even_stride:
                period = primitive("min", period, block)
            block, even_stride = primitive("mul", block, length), primitive("mul", stride, length)
    return row, period
