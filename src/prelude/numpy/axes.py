"""Views that reorder, add, drop, reverse or stretch axes."""

from typing import Any

from ..intrinsics import (
    dtype_of,
    is_constant,
    load,
    nested,
    read_only,
    record,
    shape_of,
    static_error,
    view,
)
from . import broadcasting
from .broadcasting import fits, stretch
from .creation import asarray
from .shapes import (
    Shape,
    axes_of,
    checked_axes,
    checked_axis,
    checked_shape,
    integer,
    integers,
    is_among,
    is_known,
    other_axes,
    pick,
    product,
    rank_of,
    replaced,
    wrapped,
)
from .views import flipped, inverse, permuted, placed, subarray, transposed, with_rank

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "rollaxis",
    "rot90",
    "squeeze",
    "swapaxes",
    "transpose",
]


def transpose(a: Any, axes: Any = None) -> Any:
    a = asarray(a)
    if axes is None:
        return transposed(a)
    if len(integers(axes)) != rank_of(a):
        static_error(f"the axes do not match an array of dimension {rank_of(a)}")
    return permuted(a, checked_axes(axes, rank_of(a)))


permute_dims = transpose


def swapaxes(a: Any, axis1: int, axis2: int) -> Any:
    a = asarray(a)
    first, second = checked_axis(axis1, rank_of(a)), checked_axis(axis2, rank_of(a))
    return permuted(a, replaced(replaced(axes_of(a), first, second), second, first))


def matrix_transpose(x: Any, /) -> Any:
    return swapaxes(x, -1, -2)


def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    a = asarray(a)
    sources, destinations = checked_axes(source, rank_of(a)), checked_axes(destination, rank_of(a))
    if len(sources) != len(destinations):
        static_error("`source` and `destination` must have the same number of axes")
    sources = sources + other_axes(sources, rank_of(a))
    destinations = destinations + other_axes(destinations, rank_of(a))
    return permuted(a, tuple(pick(sources, k) for k in inverse(destinations)))


def rollaxis(a: Any, axis: int, start: int = 0) -> Any:
    source, before = checked_axis(axis, rank_of(a)), wrapped(integer(start), rank_of(a))
    if not 0 <= before <= rank_of(a):
        raise ValueError(f"start {start} is out of bounds for array of dimension {rank_of(a)}")
    return moveaxis(a, source, before - 1 if source < before else before)


def expand_dims(a: Any, axis: Any) -> Any:
    a = asarray(a)
    added = len(integers(axis))
    padded = with_rank(a, rank_of(a) + added)
    return moveaxis(padded, axes_of(padded)[:added], axis)


def squeeze(a: Any, axis: Any = None) -> Any:
    a = asarray(a)
    if rank_of(a) == 0 and axis in (None, 0, -1):
        return a
    axes = _unit_axes(a) if axis is None else checked_axes(axis, rank_of(a))
    for k in axes:
        if pick(shape_of(a), k) != 1:
            raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    if all(is_constant(k) for k in axes):
        return _without(a, axes)
    return subarray(permuted(a, axes + other_axes(axes, rank_of(a))), (0,) * len(axes))


def _without(a: Any, axes: Shape) -> Any:
    kept = other_axes(axes, rank_of(a))
    places = inverse(kept + axes)
    shape = tuple(shape_of(a)[k] for k in kept)
    return view(a, shape, tuple(0 if is_among(k, axes) else (0, places[k], 1) for k in axes_of(a)))


def _unit_axes(a: Any) -> Shape:
    """The axes of length 1, which decide the result's rank and so must be known at build time."""
    shape = shape_of(a)
    units = tuple(k for k in axes_of(a) if is_known(shape[k], 1) or _is_cut_to_one(shape[k]))
    if len(units) == 0 and len(shape) > 1 and not all(is_constant(length) for length in shape):
        static_error(
            "the result of `squeeze` has a number of dimensions that is not known at build time",
            "say which axes to remove, as in `axis=1`",
        )
    for k in other_axes(units, rank_of(a)):
        if shape[k] == 1:
            raise ValueError(
                f"cannot squeeze an array of shape {shape} without `axis`: it was compiled to "
                f"lose only the axes {units}"
            )
    return units


def _is_cut_to_one(length: int) -> bool:
    """Whether it is the length of a slice such as `2:3`, which is 1 unless the axis is too short."""
    return not is_constant(length) and is_constant(length <= 1) and length <= 1


def _each(arrays: tuple[Any, ...]) -> Any:
    return arrays[0] if len(arrays) == 1 else arrays


def atleast_1d(*arys: Any) -> Any:
    return _each(tuple(with_rank(asarray(a), 1) for a in arys))


def atleast_2d(*arys: Any) -> Any:
    return _each(tuple(with_rank(asarray(a), 2) for a in arys))


def atleast_3d(*arys: Any) -> Any:
    matrices = tuple(atleast_2d(a) for a in arys)
    return _each(
        tuple(placed(a, (*shape_of(a), 1), (0, 1)) if rank_of(a) == 2 else a for a in matrices)
    )


def flip(m: Any, axis: Any = None) -> Any:
    m = asarray(m)
    axes = axes_of(m) if axis is None else checked_axes(axis, rank_of(m))
    if rank_of(m) == 0:
        return load(m, ())
    return flipped(m, tuple(is_among(k, axes) for k in axes_of(m)))


def flipud(m: Any) -> Any:
    return flip(m, 0)


def fliplr(m: Any) -> Any:
    return flip(m, 1)


def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
    m, turns = asarray(m), integer(k) % 4
    if len(integers(axes)) != 2:
        static_error("`rot90` turns in the plane of two axes")
    first, second = checked_axes(axes, rank_of(m))
    backwards = tuple(
        (axis == first and turns >= 2) or (axis == second and 1 <= turns <= 2)
        for axis in axes_of(m)
    )
    return swapaxes(flipped(m, backwards), first, second if turns % 2 else first)


def broadcast_to(array: Any, shape: Any) -> Any:
    a = asarray(array)
    target = checked_shape(shape, dtype_of(a))
    if rank_of(a) > len(target):
        static_error(f"cannot broadcast an array of dimension {rank_of(a)} to {len(target)}")
    if not fits(shape_of(a), target):
        raise ValueError(
            f"operands could not be broadcast together with shape {shape_of(a)} and requested "
            f"shape {target}"
        )
    return read_only(stretch(a, target))


def broadcast_shapes(*args: Any) -> Shape:
    return broadcasting.broadcast_shapes(*(checked_shape(shape, bool) for shape in args))


def broadcast_arrays(*args: Any) -> tuple[Any, ...]:
    arrays = tuple(asarray(a) for a in args)
    shape = broadcasting.broadcast_shapes(*(shape_of(a) for a in arrays))
    return tuple(broadcast_to(a, shape) for a in arrays)


def broadcast(*arrays: Any) -> Any:
    stretched = broadcast_arrays(*arrays)
    shape = shape_of(stretched[0]) if arrays else ()
    return record(
        shape=shape,
        size=product(shape),
        ndim=len(shape),
        nd=len(shape),
        numiter=len(arrays),
        __iter__=lambda: nested(shape, lambda index: tuple(load(a, index) for a in stretched)),
    )
