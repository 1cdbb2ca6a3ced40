"""Integers, and samples and orders of given items, for both `Generator` and `RandomState`."""

from collections.abc import Callable
from typing import Any

from ...arithmetic.floats import is_nan, sqrt
from ...intrinsics import (
    allocate,
    cast,
    category,
    describe,
    dtype_of,
    fold,
    shape_of,
    static_error,
    store,
)
from ...sampling import subsets
from ...sampling.streams import NO_BITS, bounded, is_legacy, stream_of, uniform, up_to
from ..axes import moveaxis
from ..broadcasting import shape_of_any
from ..creation import array, asarray
from ..dtypes import finfo, float64, greatest, int64, kind, least, strong, uint64
from ..elementwise.driver import map_elements, operand
from ..ranges import arange
from ..reductions.axes import delivered
from ..reshaping import reshape
from ..searching import bisect, vector
from ..shapes import Shape, checked_axis, checked_shape, integer, is_scalar, pick, product, rank_of
from ..taking import take
from .draws import drawn, element, holds, result_shape


def integers(generator: Any, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> Any:
    if kind(dtype) in "fc":
        static_error(f"random integers cannot be of {dtype_of(dtype).name}")
    stream, cls = stream_of(generator), strong(dtype)
    width = 1 if kind(cls) == "b" else 8 * dtype_of(cls).itemsize
    if size is not None and product(checked_shape(size, cls)) == 0:
        return allocate(checked_shape(size, cls), cls, False)
    ends = (0, _whole(low)) if high is None else (_whole(low), _whole(high))
    first, last = _inclusive(ends[0], ends[1], bool(endpoint), cls)
    shape = result_shape(size, cls, (first, last))
    result = allocate(shape, cls, False)

    def draw(index: Shape, spare: Any) -> tuple[Any, Any]:
        start, stop = element(first, shape, index), element(last, shape, index)
        offset, spare = bounded(stream, stop - start, width, spare, is_legacy(stream))
        return cast(start + offset, cls), spare

    def step(spare: Any, index: Shape) -> Any:
        value, spare = draw(index, spare)
        store(result, index, value)
        return spare

    if size is None and len(shape) == 0:
        return cast(draw((), NO_BITS)[0], dtype if category(dtype) == "type" else cls)
    fold(shape, NO_BITS, step)
    return result


def _whole(bound: Any) -> Any:
    x = operand(bound)
    if kind(x) == "c":
        static_error(f"the bounds of random integers cannot be {describe(bound)}")
    if kind(x) not in "bf":
        return x
    return asarray(x, int64) if category(x) == "array" else int(x)


def _inclusive(low: Any, high: Any, is_closed: bool, cls: Any) -> tuple[Any, Any]:
    """The least and the greatest result, as uint64, in which their difference cannot overflow."""
    if not holds(lambda x: x >= int(least(cls)), low):
        raise ValueError(f"low is out of bounds for {dtype_of(cls).name}")
    if not holds(lambda x: x <= greatest(cls) if is_closed else x <= greatest(cls) + 1, high):
        raise ValueError(f"high is out of bounds for {dtype_of(cls).name}")
    if not holds(lambda x, y: x <= y if is_closed else x < y, low, high):
        raise ValueError("low > high" if is_closed else "low >= high")
    first = map_elements(lambda x: cast(x, uint64), low)
    return first, map_elements(lambda x: cast(x, uint64) - cast(not is_closed, uint64), high)


def shuffle(generator: Any, x: Any, axis: Any) -> None:
    stream = stream_of(generator)
    if category(x) != "array" and axis != 0:
        raise NotImplementedError("Axis argument is only supported on ndarray objects")
    items = moveaxis(x, axis, 0) if category(x) == "array" else x
    if is_legacy(stream) or 0 not in shape_of_any(x):
        _shuffle(lambda top: up_to(stream, top, True), items, 1)


def _shuffle(position: Callable[[int], int], items: Any, first: int) -> None:
    subsets.shuffle(position, lambda i, j: subsets.swap(items, i, j), range(first, len(items)))


def permutation(generator: Any, x: Any, axis: Any) -> Any:
    items = arange(integer(x)) if is_scalar(x) else array(x)
    if rank_of(items) == 1:
        shuffle(generator, items, axis)
        return items
    order = arange(pick(shape_of(items), checked_axis(axis, rank_of(items))))
    shuffle(generator, order, 0)
    return take(items, order, axis)


def choice(generator: Any, a: Any, size: Any, replace: Any, p: Any, axis: Any, mixes: Any) -> Any:
    stream, items = stream_of(generator), operand(a)
    is_count = category(items) != "array"
    count = integer(items) if is_count else pick(shape_of(items), checked_axis(axis, items.ndim))
    shape = () if size is None else checked_shape(size, int64)
    if count <= 0 and product(shape) != 0:
        raise ValueError("a must be positive, or not empty, unless no samples are taken")
    weights = None if p is None else _weights(p, count)
    if replace and weights is None:
        places = integers(generator, 0, count, None if size is None else shape, int64, False)
    elif replace:
        totals = _running_shares(weights)
        sample = drawn(generator, lambda s: _weighted(s, totals), size, cls=int64)
        places = int64(sample) if size is None else sample
    else:
        places = reshape(_distinct(stream, count, product(shape), weights, mixes), shape)
        places = delivered(places, None) if size is None else places
    if is_count:
        return int(places) if size is None else places
    if size is None:
        return moveaxis(items, axis, 0)[places]
    return asarray(take(items, places, axis))


def _weights(p: Any, count: int) -> Any:
    given = vector(p, "p")
    weights = array(given, float64)
    if len(weights) != count:
        raise ValueError("a and p must have same size")
    total = weights.sum()
    if is_nan(total) or (weights < 0).any():
        raise ValueError("probabilities are negative or NaN")
    if abs(total - 1) > sqrt(finfo(given if kind(given) == "f" else weights).eps):
        raise ValueError("probabilities do not sum to 1")
    return weights


def _running_shares(weights: Any) -> Any:
    totals = weights.cumsum()
    return totals / totals[-1]


def _weighted(stream: Any, totals: Any) -> Any:
    return cast(bisect(totals, uniform(stream), True), int64)


def _distinct(stream: Any, count: int, wanted: int, weights: Any, mixes: Any) -> Any:
    """Some different positions below `count`."""
    if wanted > count:
        raise ValueError("Cannot take a larger sample than population when replace is False")
    if weights is not None:
        return _distinct_by_weight(stream, wanted, weights)

    def position(top: int) -> int:
        return up_to(stream, top, is_legacy(stream))

    if is_legacy(stream) or (count > 10000 and wanted > count // (50 if mixes else 20)):
        places, start = arange(count), 0 if is_legacy(stream) else count - wanted
        _shuffle(position, places, max(start, 1))
        return places[start : start + wanted].copy()
    # Floyd's method.
    places, seen = allocate((wanted,), int64, False), subsets.position_set(wanted)
    for k, top in enumerate(range(count - wanted, count)):
        place = position(top)
        if not subsets.add_if_new(seen, place):
            subsets.add_if_new(seen, top)
            place = top
        places[k] = place
    if mixes:
        _shuffle(position, places, 1)
    return places


def _distinct_by_weight(stream: Any, wanted: int, weights: Any) -> Any:
    """Each round draws as many as are missing, from those that no earlier round found."""
    if (weights > 0).sum() < wanted:
        raise ValueError("Fewer non-zero entries in p than size")
    places, found = allocate((wanted,), int64, False), 0
    while found < wanted:
        totals = _running_shares(weights)
        for _ in range(wanted - found):
            place = _weighted(stream, totals)
            if weights[place] > 0:
                places[found], weights[place] = place, 0
                found += 1
    return places
