"""Advanced indexing: integer arrays and masks, alone or mixed with the basic forms.

The basic entries are applied first, as a view. Each mask becomes integer arrays, and all integer
arrays are broadcast to one shape, the block. The block takes the place of the indexed axes if
their entries are adjacent, and goes first otherwise: for `a` of shape (2, 3, 4) and `i` of shape
(7,), `a[:, i, 0]` has shape (2, 7), and `a[0, :, i]` has shape (7, 3).
"""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    checked_index,
    dtype_of,
    fold,
    load,
    primitive,
    record,
    shape_of,
    static_range,
    store,
    tabulate,
)
from .broadcasting import shape_text, stretch
from .creation import asarray
from .masks import check_mask, nonzero
from .shapes import Shape, axes_of, checked_shape, is_known, product, rank_of, wrapped
from .slicing import is_mask, sliced, spans
from .views import copied, fitted, inverse


def gather(a: Any, entries: tuple[Any, ...]) -> Any:
    selected = _checked(_select(a, entries))
    return tabulate(selected.shape, lambda index: load(selected.source, selected.locate(index)))


def scatter(a: Any, entries: tuple[Any, ...], values: Any) -> None:
    values = copied(asarray(values, dtype_of(a)))  # They may be a view of `a`.
    selection = _select(a, _set_aside(entries))
    values = fitted(
        values,
        selection.shape,
        f"shape mismatch: value array of shape {shape_text(shape_of(values))} could not be "
        f"broadcast to indexing result of shape {shape_text(selection.shape)}",
    )
    selected = _checked(selection)

    def step(_: None, index: Shape) -> None:
        store(selected.source, selected.locate(index), load(values, index))

    fold(selected.shape, None, step)


def targets(a: Any, entries: tuple[Any, ...]) -> Any:
    """The elements that an index selects, for writing to. See `_checked`."""
    return _checked(_select(a, _set_aside(entries)))


def _set_aside(entries: tuple[Any, ...]) -> tuple[Any, ...]:
    """Copies of the arrays, so that no store can change an index once it has been checked."""
    return tuple(copied(entry) if category(entry) == "array" else entry for entry in entries)


def check_indices(indices: Any, length: int, axis: int) -> None:
    """Raises IndexError unless every index is in bounds. The loop has no exit, to vectorise."""

    def step(extremes: tuple[int, int], index: Shape) -> tuple[int, int]:
        value = cast(load(indices, index), int)
        return primitive("min", extremes[0], value), primitive("max", extremes[1], value)

    lowest, highest = fold(shape_of(indices), (0, -1), step)
    if highest >= length or lowest < -length:
        culprit = highest if highest >= length else lowest
        raise IndexError(f"index {culprit} is out of bounds for axis {axis} with size {length}")


def _select(a: Any, entries: tuple[Any, ...]) -> Any:
    """Describes the elements that an index selects.

    `source` is the view for the basic entries, `picks` has the integer arrays for some of its
    axes, and `free` lists its other axes. The block starts at axis `start` of `shape`.
    """
    source = sliced(a, entries)
    picks: tuple[Any, ...] = ()
    free: Shape = ()
    starts: Shape = ()
    for entry, span in zip(entries, spans(a, entries), strict=True):
        place = len(picks) + len(free)
        if category(entry) == "ellipsis":
            free = free + axes_of(source)[place : place + len(span)]
        elif category(entry) in ("slice", "none"):
            free = (*free, place)
        else:
            starts = (*starts, len(free))
            picks = picks + _picks(a, entry, span, place)
    start = starts[0] if len(picks) > 0 and _are_adjacent(entries) else 0
    block = block_shape(tuple(shape_of(pick.indices) for pick in picks))
    lengths = tuple(shape_of(source)[axis] for axis in free)
    shape = lengths[:start] + block + lengths[start:]
    if len(shape) > 1:
        checked_shape(shape, dtype_of(a))
    return record(source=source, picks=picks, free=free, start=start, block=block, shape=shape)


def _picks(a: Any, entry: Any, span: Shape, place: int) -> tuple[Any, ...]:
    """The integer arrays that an entry stands for.

    `place` is the axis of the view that one indexes. `axis` is the axis of `a`, for the message,
    or None if the indices come from a mask, and so are in bounds and not negative.
    """
    if category(entry) != "array":
        return ()
    if not is_mask(entry):
        return (record(indices=entry, place=place, axis=span[0]),)
    if rank_of(entry) == 0:
        first = tabulate((cast(load(entry, ()), int),), lambda _: cast(0, dtype_of(int)))
        return (record(indices=first, place=place, axis=None),)
    check_mask(entry, a, span)
    positions = nonzero(entry)
    return tuple(record(indices=positions[k], place=place + k, axis=None) for k in axes_of(entry))


def _are_adjacent(entries: tuple[Any, ...]) -> bool:
    """Whether nothing separates the arrays and integers, not even an ellipsis of no axes."""
    advanced = tuple(
        k
        for k in static_range(len(entries))
        if category(entries[k]) not in ("slice", "none", "ellipsis")
    )
    return advanced[-1] - advanced[0] == len(advanced) - 1


def block_shape(shapes: tuple[Shape, ...]) -> Shape:
    """The shape that index arrays broadcast to."""
    block = shapes[0] if len(shapes) > 0 else ()
    for shape in shapes[1:]:
        left = (1,) * (len(shape) - len(block)) + block
        right = (1,) * (len(block) - len(shape)) + shape
        for m, n in zip(left, right, strict=True):
            if m != n and m != 1 and n != 1:
                raise IndexError(
                    "shape mismatch: indexing arrays could not be broadcast together with shapes "
                    f"{shape_text(block)} {shape_text(shape)} "
                )
        block = tuple(
            m if is_known(n, 1) or m != 1 else n for m, n in zip(left, right, strict=True)
        )
    return block


def _checked(selection: Any) -> Any:
    """Checks bounds. Element `index` of the result's `shape` is `source[locate(index)]`."""
    for pick in selection.picks:
        length = shape_of(selection.source)[pick.place]
        if pick.axis is None:
            continue
        if rank_of(pick.indices) == 0:
            checked_index(cast(load(pick.indices, ()), int), length, pick.axis)
        elif len(selection.picks) == 1 or product(selection.block) != 0:
            check_indices(pick.indices, length, pick.axis)
    return record(
        source=selection.source,
        shape=selection.shape,
        locate=lambda index: _locate(selection, index),
    )


def _locate(selection: Any, index: Shape) -> Shape:
    """The index in `selection.source` of an element of the result."""
    end = selection.start + len(selection.block)
    inside = index[selection.start : end]
    outside = index[: selection.start] + index[end:]
    places = selection.free
    located = outside
    for pick in selection.picks:
        position = cast(load(stretch(pick.indices, selection.block), inside), int)
        if pick.axis is not None:
            position = wrapped(position, shape_of(selection.source)[pick.place])
        places = (*places, pick.place)
        located = (*located, position)
    return tuple(located[k] for k in inverse(places))
