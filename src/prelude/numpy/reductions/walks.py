"""The loops that reduce some axes one element at a time, in C order.

When the reduced axes come last, the result is a `tabulate`, so that it fuses with what reads it as
well as with what it reads. Otherwise each row of the operand updates a row of the result.
"""

from collections.abc import Callable
from typing import Any

from ...intrinsics import fold, load, store, tabulate
from ..shapes import Shape
from ..stretches import fold_stretches
from .axes import Mask, is_everything, is_trailing, kept_index, kept_shape, merged, reduced_shape

State = tuple[Any, ...]
Step = Callable[[State, Shape], State]

# How many elements a search reads between two looks at whether it can stop.
STRETCH = 4096


def for_each(shape: Shape, visit: Callable[[Shape], None]) -> None:
    fold(shape, None, lambda _, index: visit(index))


def filled(shape: Shape, value: Any) -> Any:
    return tabulate(shape, lambda _: value)


def for_each_kept(shape: Shape, mask: Mask, total: Callable[[Shape], Any]) -> Any:
    """The array of `total(index)` over the kept shape. A single total is computed at once."""
    if is_everything(mask):
        return filled((1,) * len(shape), total((0,) * len(shape)))
    return tabulate(kept_shape(shape, mask), total)


def fold_axes(shape: Shape, mask: Mask, start: State, step: Step) -> Any:
    """Run `state = step(state, index)` for each element of the result, and keep `state[0]`."""
    if not is_trailing(mask):
        return _fold_rows(shape, mask, start, step)
    inner_shape = reduced_shape(shape, mask)

    def total(outer: Shape) -> Any:
        last = fold(inner_shape, start, lambda state, i: step(state, merged(outer, i, mask)))
        return last[0]

    return for_each_kept(shape, mask, total)


def _fold_rows(shape: Shape, mask: Mask, start: State, step: Step) -> Any:
    tables = tuple(filled(kept_shape(shape, mask), value) for value in start)

    def read(slot: Shape) -> State:
        return tuple(load(table, slot) for table in tables)

    def write(slot: Shape, state: State) -> None:
        for table, value in zip(tables, state, strict=True):
            store(table, slot, value)

    def visit_row(row: Shape) -> None:
        slot = kept_index(row, mask[:-1])
        if mask[-1]:
            last = fold(shape[-1:], read((*slot, 0)), lambda state, j: step(state, row + j))
            write((*slot, 0), last)
        else:
            for_each(shape[-1:], lambda j: write(slot + j, step(read(slot + j), row + j)))

    for_each(shape[:-1], visit_row)
    return tables[0]


def fold_until(shape: Shape, start: Any, step: Callable[[Any, Shape], Any], final: Any) -> Any:
    """`fold`, for a state that stays `final` once it gets there: what remains is not read."""

    def fold_stretch(state: Any, length: int, index: Callable[[Shape], Shape]) -> Any:
        if state == final:
            return state
        return fold((length,), state, lambda so_far, j: step(so_far, index(j)))

    return fold_stretches(shape, STRETCH, start, fold_stretch)
