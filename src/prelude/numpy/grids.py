"""Arrays of coordinates."""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    load,
    primitive,
    promote,
    record,
    shape_of,
    static_error,
    static_range,
    tabulate,
)
from .axes import moveaxis
from .broadcasting import shape_text
from .creation import asarray, dtype_or
from .elementwise.driver import operand
from .indexing import index_array
from .joining import concatenate
from .masks import flatnonzero
from .ranges import arange, linspace
from .reshaping import reshape
from .shapes import Shape, checked_shape, rank_of, replaced
from .views import copied, placed, with_rank

__all__ = ["c_", "fromfunction", "indices", "ix_", "meshgrid", "mgrid", "ogrid", "r_", "s_"]


def _open(vectors: tuple[Any, ...]) -> tuple[Any, ...]:
    """Views of vector k along axis k, with length 1 on the other axes."""
    ones = (1,) * len(vectors)
    return tuple(
        placed(vectors[k], replaced(ones, k, shape_of(vectors[k])[0]), (k,))
        for k in static_range(len(vectors))
    )


def _dense(vectors: tuple[Any, ...], dtype: Any) -> Any:
    """One array whose item k varies as vector k does along its axis k."""
    lengths = tuple(shape_of(vector)[0] for vector in vectors)

    def element(index: Shape) -> Any:
        value = cast(0, dtype)
        for k in static_range(len(vectors)):
            coordinate = load(vectors[k], (index[k + 1],))
            value = coordinate if index[0] == k else value
        return value

    return tabulate(checked_shape((len(vectors), *lengths), dtype), element)


def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        static_error('`indexing` must be "xy" or "ij"')
    if not copy and not sparse:
        static_error("`copy=False` needs `sparse=True`", "leave it out: unused copies are not made")
    vectors = tuple(reshape(x, -1) for x in xi)
    places = static_range(len(xi))
    if indexing == "xy" and len(xi) > 1:
        places = (1, 0, *places[2:])
    shape = tuple(shape_of(vectors[k])[0] for k in places)

    def grid(vector: Any, place: int) -> Any:
        own = replaced((1,) * len(xi), place, shape[place]) if sparse else shape
        spread = placed(vector, checked_shape(own, dtype_of(vector)), (place,))
        return copied(spread) if copy else spread

    return tuple(grid(vectors[k], places[k]) for k in static_range(len(xi)))


def indices(dimensions: Any, dtype: Any = None, sparse: bool = False) -> Any:
    dtype = dtype_or(dtype, int)
    vectors = tuple(arange(length, dtype=dtype) for length in checked_shape(dimensions, dtype))
    return _open(vectors) if sparse else _dense(vectors, dtype)


def fromfunction(function: Any, shape: Any, *, dtype: Any = float) -> Any:
    vectors = tuple(arange(length, dtype=dtype) for length in checked_shape(shape, dtype))
    return function(*meshgrid(*vectors, indexing="ij"))


def ix_(*args: Any) -> tuple[Any, ...]:
    vectors = tuple(index_array(x) for x in args)
    if any(rank_of(vector) != 1 for vector in vectors):
        static_error("each argument of `ix_` must have one dimension")
    return _open(tuple(flatnonzero(v) if dtype_of(v).kind == "b" else v for v in vectors))


def _bounds(part: Any) -> tuple[Any, Any, Any]:
    if category(part) != "slice":
        static_error(f"a grid is indexed by slices, not by {describe(part)}")
    if part.stop is None:
        static_error("each slice of a grid needs a stop")
    return 0 if part.start is None else part.start, part.stop, 1 if part.step is None else part.step


def _is_count(step: Any) -> bool:
    """An imaginary step is a number of points, of which the last is the stop."""
    return dtype_of(step).kind == "c"


def _grid_dtype(parts: tuple[Any, ...]) -> Any:
    numbers: tuple[Any, ...] = (0,)
    for part in parts:
        start, stop, step = _bounds(part)
        numbers = (*numbers, start, stop, abs(step) if _is_count(step) else step)
    return dtype_of(promote(*numbers))


def _coordinates(part: Any, dtype: Any, sparse: bool) -> Any:
    start, stop, step = _bounds(part)
    if _is_count(step):
        count = int(abs(step))
        # A single point is the start, whatever the step.
        step = (stop - start) / float(count - 1 if count != 1 else 1)
    else:
        count = int(primitive("ceil", cast((stop - start) / step, float)))
    if count < 0 and not sparse:
        raise ValueError("negative dimensions are not allowed")
    return asarray(arange(count, dtype=dtype) * step + start, dtype)


def _grid(key: Any, sparse: bool) -> Any:
    if category(key) != "tuple":
        start, stop, step = _bounds(key)
        if _is_count(step):
            return _coordinates(key, _grid_dtype((key,)), sparse)
        return arange(start, stop, step)
    dtype = _grid_dtype(key)
    vectors = tuple(_coordinates(part, dtype, sparse) for part in key)
    return _open(vectors) if sparse else _dense(vectors, dtype)


mgrid = record(__getitem__=lambda key: _grid(key, False))
ogrid = record(__getitem__=lambda key: _grid(key, True))


def _chained(key: Any, axis: int, rank: int, place: int) -> Any:
    """The items of an index, joined. A slice stands for its values, and a Python number is weak.

    Each is given at least this rank, with its own axes starting at `place`. A string of up to three
    numbers, such as "0,2", comes first to override those.
    """
    parts = key if category(key) == "tuple" else (key,)
    if category(parts[0]) == "str":
        numbers = _directive(parts[0])
        return _chained(parts[1:], *numbers, *(axis, rank, place)[len(numbers) :])
    items = tuple(_values(part) if category(part) == "slice" else operand(part) for part in parts)
    dtype = dtype_of(promote(*items))
    return concatenate(tuple(_raised(asarray(item, dtype), rank, place) for item in items), axis)


def _directive(text: str) -> tuple[int, ...]:
    for axis in static_range(4) + (-1, -2):
        for rank in ((), (1,), (2,), (3,)):
            for place in ((), (0,), (1,), (-1,)) if len(rank) else ((),):
                numbers = (axis, *rank, *place)
                if text == shape_text(numbers)[1 : -2 if len(numbers) == 1 else -1]:
                    return numbers
    static_error(f"the directive '{text}' is not supported", "use `np.concatenate`")


def _raised(a: Any, rank: int, place: int) -> Any:
    own = with_rank(a, 1)
    added = rank - rank_of(own)
    if added <= 0:
        return own
    first = place + added + 1 if place < 0 else place
    moved = static_range(rank)[added:]
    return moveaxis(with_rank(own, rank), moved, tuple(k - added + first for k in moved))


def _values(part: Any) -> Any:
    start, stop, step = _bounds(part)
    return linspace(start, stop, int(abs(step))) if _is_count(step) else arange(start, stop, step)


r_ = record(__getitem__=lambda key: _chained(key, 0, 1, -1))
c_ = record(__getitem__=lambda key: _chained(key, -1, 2, 0))
s_ = record(__getitem__=lambda key: key)
