"""Cutting an array into views, and copies with parts put in or left out."""

from typing import Any

from ..containers.lists import list_of
from ..intrinsics import (
    allocate,
    assign,
    category,
    describe,
    dtype_of,
    primitive,
    shape_of,
    static_error,
)
from .axes import moveaxis
from .creation import asarray, ones, overwrite
from .dtypes import kind
from .indexing import index_array
from .masks import flatnonzero, nonzero
from .ranges import arange
from .reshaping import reshape
from .shapes import (
    axes_of,
    checked_axes,
    checked_axis,
    checked_shape,
    integer,
    is_among,
    is_scalar,
    pick,
    rank_of,
    replaced,
    wrapped,
)
from .slicing import resolved
from .sorting import argsort
from .taking import take
from .views import section, with_rank

__all__ = [
    "array_split", "delete", "dsplit", "hsplit", "insert", "split", "trim_zeros", "unstack", "vsplit",
]  # fmt: skip


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    a = asarray(ary)
    length, along = shape_of(a)[axis], checked_axis(axis, rank_of(a))

    def part(start: Any, stop: Any) -> Any:
        first, count, _ = resolved(slice(start, stop), length)
        return section(a, along, first, count)

    if not _is_count(indices_or_sections):
        cuts, count = indices_or_sections, len(indices_or_sections)
        return list_of(
            count + 1, lambda k: part(cuts[k - 1] if k else 0, cuts[k] if k < count else length)
        )
    count = int(indices_or_sections)
    if count <= 0:
        raise ValueError("number sections must be larger than 0.")
    size, longer = length // count, length % count
    return list_of(
        count,
        lambda k: section(a, along, k * size + primitive("min", k, longer), size + (k < longer)),
    )


def _is_count(x: Any) -> bool:
    return is_scalar(x) or (category(x) == "array" and rank_of(x) == 0)


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    if _is_count(indices_or_sections) and asarray(ary).shape[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


def hsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections, 1 if rank_of(asarray(ary)) > 1 else 0)


def vsplit(ary: Any, indices_or_sections: Any) -> Any:
    if rank_of(asarray(ary)) < 2:
        static_error("`vsplit` needs an array of at least two dimensions", "use `np.split`")
    return split(ary, indices_or_sections, 0)


def dsplit(ary: Any, indices_or_sections: Any) -> Any:
    if rank_of(asarray(ary)) < 3:
        static_error("`dsplit` needs an array of at least three dimensions", "use `np.split`")
    return split(ary, indices_or_sections, 2)


def trim_zeros(filt: Any, trim: str = "fb", axis: Any = None) -> Any:
    if category(trim) != "str" or trim not in ("fb", "bf", "f", "b", "FB", "BF", "F", "B"):
        static_error('`trim` must be "f", "b" or "fb"')
    a = asarray(filt)
    axes, places = axes_of(a) if axis is None else checked_axes(axis, rank_of(a)), nonzero(a)

    def kept(k: int) -> slice:
        start, stop = 0, shape_of(a)[k]
        if is_among(k, axes) and len(places[k]) == 0:
            stop = 0
        elif is_among(k, axes):
            start = start if trim in ("b", "B") else int(places[k].min())
            stop = stop if trim in ("f", "F") else int(places[k].max()) + 1
        return slice(start, stop)

    return filt[tuple(kept(k) for k in axes_of(a)) if category(filt) == "array" else kept(0)]


def unstack(x: Any, /, *, axis: int = 0) -> tuple[Any, ...]:
    return tuple(moveaxis(x, axis, 0))


def _with_axis(arr: Any, axis: Any) -> tuple[Any, int, int]:
    """The array, which is flat if there is no axis, the axis, and its length."""
    a = reshape(arr, -1) if axis is None else asarray(arr)
    along = checked_axis(0 if axis is None else axis, rank_of(a))
    return a, along, pick(shape_of(a), along)


def delete(arr: Any, obj: Any, axis: int | None = None) -> Any:
    a, along, length = _with_axis(arr, axis)
    chosen = obj if category(obj) == "slice" else index_array(obj)
    is_mask = category(obj) != "slice" and kind(chosen) == "b"
    if is_mask and shape_of(chosen) != (length,):
        raise ValueError(f"a mask of shape {shape_of(chosen)} does not fit an axis of {length}")
    kept = ones(length, bool)
    kept[chosen] = False
    return take(a, flatnonzero(kept), along)


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    a, along, length = _with_axis(arr, axis)
    values = with_rank(asarray(values, dtype_of(a)), rank_of(a))
    if is_scalar(obj):
        return _with_block(a, along, integer(obj), moveaxis(values, 0, along))
    places = arange(length)[obj] if category(obj) == "slice" else index_array(obj)
    if rank_of(places) != 1:
        static_error(f"`insert` takes a position or a vector of them, not {describe(obj)}")
    places = flatnonzero(places) if kind(places) == "b" else places
    if len(places) == 1:
        return _with_block(a, along, integer(places[0]), values)
    if kind(places) == "u":
        raise TypeError("`insert` cannot move several positions of an unsigned dtype")
    places = asarray(places, int)
    places = places + (places < 0) * length
    # Each new item is moved on by those that go in before it.
    places[argsort(places, stable=True)] += arange(len(places))
    result = _longer(a, along, len(places))
    is_old = ones(length + len(places), bool)
    is_old[places] = False
    moveaxis(result, along, 0)[places] = moveaxis(values, along, 0)
    moveaxis(result, along, 0)[is_old] = moveaxis(a, along, 0)
    return result


def _longer(a: Any, axis: int, extra: int) -> Any:
    shape = replaced(shape_of(a), axis, pick(shape_of(a), axis) + extra)
    return allocate(checked_shape(shape, dtype_of(a)), dtype_of(a), False)


def _with_block(a: Any, axis: int, position: int, block: Any) -> Any:
    length, extra = pick(shape_of(a), axis), pick(shape_of(block), axis)
    if position < -length or position > length:
        raise IndexError(f"index {position} is out of bounds for axis {axis} with size {length}")
    cut, result = wrapped(position, length), _longer(a, axis, extra)
    assign(section(result, axis, 0, cut), section(a, axis, 0, cut))
    overwrite(section(result, axis, cut, extra), block)
    assign(section(result, axis, cut + extra, length - cut), section(a, axis, cut, length - cut))
    return result
