"""Shapes and positions: tuples of Python ints whose length is known at build time.

An axis may be a constant or a run-time value. The same code serves both, since a condition on
constants folds away.
"""

from typing import Any

from .. import conversion
from ..intrinsics import (
    cast,
    category,
    class_of,
    describe,
    dtype_of,
    is_constant,
    load,
    primitive,
    samples,
    shape_of,
    static_error,
    static_range,
)

Shape = tuple[int, ...]

# The optimiser relies on this limit to prove that sums of lengths cannot overflow.
LONGEST_AXIS = 2**56
LARGEST_INT = 2**63 - 1


def rank_of(a: Any) -> int:
    return len(shape_of(a))


def axes_of(a: Any) -> Shape:
    return static_range(rank_of(a))


def product(shape: Shape) -> int:
    """The number of elements, for a shape that an array has or may have."""
    if len(shape) == 0:
        return 1
    size = shape[0]
    for length in shape[1:]:
        size = primitive("mul", size, length)
    return size


def size_of(a: Any) -> int:
    return product(shape_of(a))


def is_known(value: int, constant: int) -> bool:
    """Whether a value is known at build time to be this constant."""
    return is_constant(value) and value == constant


def is_sequence(x: Any) -> bool:
    return category(x) in ("tuple", "list")


def is_open_list(x: Any) -> bool:
    """A list whose length is known only at run time."""
    return category(x) == "other" and class_of(x) is list


def item_types(items: Any) -> tuple[Any, ...]:
    """Something of each type that the items of an open list may have. It has no value."""
    return samples(items._items, ".item")


def is_collection(x: Any) -> bool:
    """Whether it is no array, but `asarray` makes one of its items."""
    return is_sequence(x) or category(x) == "range" or is_open_list(x)


def is_scalar(x: Any) -> bool:
    return category(x) in ("python", "numpy", "wide")


def integer(x: Any) -> int:
    """`operator.index(x)`, saturated to 64 bits."""
    if category(x) == "wide":
        return LARGEST_INT if x > 0 else -LARGEST_INT
    if category(x) == "array" and rank_of(x) == 0:
        return integer(load(x, ()))
    if category(x) == "numpy" and dtype_of(x).name == "uint64":
        return cast(primitive("min", x, cast(LARGEST_INT, dtype_of(x))), int)
    return conversion.index(x)


def subscript(x: Any) -> int:
    """An integer index. NumPy raises OverflowError for a uint64 that is no int64."""
    return conversion.index(x) if category(x) == "numpy" else integer(x)


def integers(x: Any) -> Shape:
    """A shape or some axes, given as one integer or as a sequence of them."""
    if is_sequence(x) or (category(x) == "range" and is_constant(len(x))):
        return tuple(integer(item) for item in tuple(x))
    if category(x) == "array" and rank_of(x) == 1 and is_constant(shape_of(x)[0]):
        return tuple(integer(load(x, (k,))) for k in static_range(shape_of(x)[0]))
    if is_collection(x) or describe(x) == "tuple[...]" or (category(x) == "array" and rank_of(x)):
        static_error(
            f"a shape or a list of axes cannot be given as {describe(x)}",
            "write a tuple: the number of dimensions must be known at build time",
        )
    return (integer(x),)


def checked_shape(lengths: Any, dtype: Any) -> Shape:
    """The shape for a new array, from what the user wrote."""
    shape = integers(lengths)
    for length in shape:
        if length < 0:
            raise ValueError("negative dimensions are not allowed")
    if _is_too_big(shape, dtype_of(dtype).itemsize):
        raise ValueError(
            "array is too big; `arr.size * arr.dtype.itemsize` is larger than the maximum "
            "possible size."
        )
    for length in shape:
        if length > LONGEST_AXIS:
            raise MemoryError(f"Unable to allocate an array with shape {shape}")
    return shape


def _is_too_big(shape: Shape, itemsize: int) -> bool:
    if len(shape) == 1:
        return shape[0] > LARGEST_INT // itemsize
    # In floats, which cannot wrap. As in NumPy, an empty axis does not excuse the others.
    size = cast(itemsize, float)
    for length in shape:
        size = size * cast(primitive("max", length, 1), float)
    return size >= cast(LARGEST_INT, float)


def saturating_product(left: int, right: int) -> int:
    """The product of two lengths, or one that `checked_shape` rejects if it is out of range."""
    if is_known(left, 1) or is_known(right, 1):
        return primitive("mul", left, right)
    if cast(left, float) * cast(right, float) >= cast(LARGEST_INT, float):
        return LARGEST_INT
    return primitive("mul", left, right)


def pick(values: Shape, k: int) -> int:
    """`values[k]` without a check: any `k` that is out of range gives the first."""
    picked = values[0]
    for place in static_range(len(values))[1:]:
        if k == place:
            picked = values[place]
    return picked


def replaced(values: Shape, k: int, value: int) -> Shape:
    return tuple(value if k == place else values[place] for place in static_range(len(values)))


def removed(values: Shape, k: int) -> Shape:
    places = static_range(len(values) - 1)
    return tuple(values[place] if place < k else values[place + 1] for place in places)


def inserted(values: Shape, k: int, value: int) -> Shape:
    if len(values) == 0:
        return (value,)
    places = static_range(len(values) + 1)
    shifted = tuple(pick(values, place if place < k else place - 1) for place in places)
    return replaced(shifted, k, value)


def wrapped(index: int, length: int) -> int:
    """An index that is known to be in bounds, with a negative one counted from the end."""
    return primitive("add", index, length) if index < 0 else index


def unraveled(position: int, shape: Shape) -> Shape:
    """The index of the element at a position in C order."""
    if len(shape) <= 1:
        return (position,) * len(shape)
    outer = unraveled(primitive("floordiv", position, shape[-1]), shape[:-1])
    return (*outer, primitive("mod", position, shape[-1]))


def raveled(index: Shape, shape: Shape) -> int:
    """The position in C order of the element at an index."""
    if len(shape) <= 1:
        return index[0] if len(shape) == 1 else 0
    outer = primitive("mul", raveled(index[:-1], shape[:-1]), shape[-1])
    return primitive("add", outer, index[-1])


def checked_axis(axis: Any, rank: int) -> int:
    """An axis counted from the front."""
    k = integer(axis)
    if rank == 0:
        static_error("an array of dimension 0 has no axes")
    if k < -rank or k >= rank:
        if is_constant(k):
            static_error(f"axis {k} is out of bounds for array of dimension {rank}")
        raise ValueError(f"axis {k} is out of bounds for array of dimension {rank}")
    return wrapped(k, rank)


def checked_axes(axes: Any, rank: int) -> Shape:
    """One axis or several different ones, counted from the front."""
    checked = tuple(checked_axis(axis, rank) for axis in integers(axes))
    for k in static_range(len(checked)):
        for earlier in checked[:k]:
            if earlier == checked[k]:
                if is_constant(earlier) and is_constant(checked[k]):
                    static_error(f"axis {earlier} is repeated")
                raise ValueError("repeated axis")
    return checked


def other_axes(axes: Shape, rank: int) -> Shape:
    """The axes that are not among these, in order."""
    others = static_range(rank)
    for axis in axes:
        places = static_range(len(others) - 1)
        others = tuple(others[k] if others[k] < axis else others[k + 1] for k in places)
    return others


def is_among(axis: int, axes: Shape) -> bool:
    found = False
    for other in axes:
        found = found | (axis == other)
    return found
