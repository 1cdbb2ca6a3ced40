"""Rearrangements of an array's axes that the other modules share. Arguments are already valid."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    broadcast,
    broadcast_length,
    dtype_of,
    is_constant,
    layout_of,
    load,
    primitive,
    reinterpret,
    shape_of,
    static_range,
    strides_of,
    tabulate,
    view,
)
from .shapes import Shape, axes_of, pick, rank_of, replaced, size_of


def copied(a: Any) -> Any:
    """A copy in C order. It costs nothing where the optimiser can read the original instead."""
    return tabulate(shape_of(a), lambda index: load(a, index))


def mapped(function: Callable[[Any], Any], a: Any) -> Any:
    return tabulate(shape_of(a), lambda index: function(load(a, index)))


def placed(a: Any, shape: Shape, places: Shape) -> Any:
    """A view in which axis k of `a` is the constant axis `places[k]`. It repeats along the rest."""
    return view(a, shape, tuple((0, place, 1) for place in places))


def subarray(a: Any, index: Shape) -> Any:
    """`a[*index, ...]`."""
    shape = shape_of(a)[len(index) :]
    return view(a, shape, (*index, *((0, k, 1) for k in static_range(len(shape)))))


def window(a: Any, starts: Shape, shape: Shape) -> Any:
    return view(a, shape, tuple((starts[k], k, 1) for k in axes_of(a)))


def section(a: Any, axis: int, start: int, length: int) -> Any:
    """A window that cuts one axis only."""
    return window(a, replaced((0,) * rank_of(a), axis, start), replaced(shape_of(a), axis, length))


def with_rank(a: Any, rank: int) -> Any:
    """`a` with leading axes of length 1 added until it has at least this rank."""
    added = rank - rank_of(a)
    if added <= 0:
        return a
    return placed(a, (1,) * added + shape_of(a), static_range(rank)[added:])


def inverse(order: Shape) -> Shape:
    """The permutation that undoes `order`."""
    places = static_range(len(order))
    return tuple(sum(place if order[place] == k else 0 for place in places) for k in places)


def permuted(a: Any, order: Shape) -> Any:
    """A view whose axis k is axis `order[k]` of `a`."""
    if rank_of(a) <= 1:
        return a
    shape = tuple(pick(shape_of(a), axis) for axis in order)
    if all(is_constant(axis) for axis in order):
        return placed(a, shape, inverse(order))
    strides = tuple(pick(strides_of(a), axis) for axis in order)
    return reinterpret(a, dtype_of(a), shape, strides, 0)


def transposed(a: Any) -> Any:
    return permuted(a, axes_of(a)[::-1])


def flipped(a: Any, backwards: tuple[bool, ...]) -> Any:
    """A view that is reversed along the axes for which `backwards` holds."""
    shape = shape_of(a)
    axes = tuple(
        (shape[k] - 1 if backwards[k] else 0, k, -1 if backwards[k] else 1) for k in axes_of(a)
    )
    return view(a, shape, axes)


def is_contiguous(a: Any) -> bool:
    """NumPy's `C_CONTIGUOUS` flag."""
    if layout_of(a) == "C":
        return True
    contiguous = True
    expected = dtype_of(a).itemsize
    for k in axes_of(a)[::-1]:
        length = shape_of(a)[k]
        contiguous = contiguous & ((length == 1) | (strides_of(a)[k] == expected))
        expected = primitive("mul", expected, length)
    return contiguous | (size_of(a) == 0)


def contiguous(a: Any) -> Any:
    """`a` if it is in C order, and otherwise a copy that is."""
    if layout_of(a) == "C":
        return a
    if is_contiguous(a):
        return reinterpret(a, dtype_of(a), shape_of(a), None, 0)
    return copied(a)


def linear(a: Any) -> Any:
    """The same elements in the same order, on one axis if that is known to need no copy."""
    if layout_of(a) != "C" or rank_of(a) == 1:
        return a
    return reinterpret(a, dtype_of(a), (size_of(a),), None, 0)


def fitted(values: Any, shape: Shape, message: str) -> Any:
    """`values` broadcast as for an assignment, in which extra leading axes of length 1 may go."""
    extra = rank_of(values) - len(shape)
    for k in axes_of(values):
        length = 1 if k < extra else shape[k - extra]
        if broadcast_length(length, shape_of(values)[k], message) != length:
            raise ValueError(message)
    return broadcast(subarray(values, (0,) * extra) if extra > 0 else values, shape)
