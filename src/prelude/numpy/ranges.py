"""Evenly spaced values. Each is computed by the same operations as in NumPy, to round alike."""

from typing import Any

from .. import conversion
from ..arithmetic.floats import NAN, is_nan
from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    load,
    primitive,
    promote,
    shape_of,
    static_error,
    tabulate,
)
from .axes import moveaxis
from .broadcasting import broadcast_shapes, stretch
from .creation import asarray
from .dtypes import real_class
from .elementwise import floor, log10, sign
from .shapes import (
    LARGEST_INT,
    Shape,
    checked_axis,
    checked_shape,
    inserted,
    integer,
    is_known,
    is_scalar,
    pick,
    rank_of,
    removed,
)
from .views import with_rank

__all__ = ["arange", "geomspace", "linspace", "logspace"]


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    if stop is None:
        start, stop = None, start
    start = _real(0 if start is None else start)
    stop = _real(stop)
    step = _real(1 if step is None else step)
    if dtype is None:
        dtype = promote(dtype_of(int), dtype_of(start), dtype_of(stop), dtype_of(step))
    if dtype_of(dtype).kind == "b":
        static_error("`arange` cannot count in booleans")
    if dtype_of(dtype).kind == "c":
        return asarray(arange(start, stop, step, real_class(dtype)), dtype)
    shape = checked_shape(_count(start, stop, step), dtype)
    return _progression(shape, start, step, dtype_of(dtype))


def _real(x: Any) -> Any:
    if category(x) == "array" and rank_of(x) == 0:
        return _real(load(x, ()))
    if category(x) not in ("python", "numpy") or dtype_of(x).kind == "c":
        static_error(f"`arange` takes real numbers, not {describe(x)}")
    return x


def _count(start: Any, stop: Any, step: Any) -> int:
    distance = stop - start
    if dtype_of(promote(distance, step)).kind == "i" and is_known(step, 1):
        return primitive("max", cast(distance, int), 0)
    steps = cast(distance / step, float)
    if is_nan(steps):
        raise ValueError("arange: cannot compute length")
    if primitive("abs", steps) >= cast(LARGEST_INT, float):
        raise ValueError("Maximum allowed size exceeded")
    if steps == 0.0 and distance != 0:  # The quotient underflowed.
        return cast(primitive("copysign", 1.0, steps) > 0.0, int)
    return primitive("max", cast(primitive("ceil", steps), int), 0)


def _progression(shape: Shape, start: Any, step: Any, dtype: Any) -> Any:
    """NumPy stores the first two values, and continues by their difference in the dtype."""
    if dtype.name == "int64" and dtype_of(start) is dtype and dtype_of(step) is dtype:
        first, stride = cast(start, dtype), cast(step, dtype)
        return tabulate(shape, lambda index: _term(first, stride, index[0]))
    first = conversion.element(start, dtype) if shape[0] > 0 else cast(0, dtype)
    second = conversion.element(start + step, dtype) if shape[0] > 1 else first
    stride = primitive("sub", second, first)

    def element(index: Shape) -> Any:
        term = _term(first, stride, index[0])
        if dtype.kind != "f":
            return term
        return first if index[0] == 0 else second if index[0] == 1 else term

    return tabulate(shape, element)


def _term(first: Any, stride: Any, k: int) -> Any:
    return primitive("add", first, primitive("mul", cast(k, dtype_of(first)), stride))


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    count = integer(num)
    if count < 0:
        raise ValueError(f"Number of samples, {count}, must be non-negative.")
    start = start if is_scalar(start) else asarray(start)
    stop = stop if is_scalar(stop) else asarray(stop)
    working = dtype_of(promote(start, stop, 0.0))
    first, last = asarray(start, working), asarray(stop, working)
    intervals = count - 1 if endpoint else count
    # With no intervals, NumPy multiplies by the whole distance.
    divisor = cast(primitive("max", intervals, 1), working)
    step = (last - first) / divisor
    samples = _samples(first, last, step, count, divisor, endpoint, axis)
    if dtype is not None and dtype_of(dtype).kind in ("i", "u"):
        samples = floor(samples)
    samples = asarray(samples, dtype)
    if not retstep:
        return samples
    if category(step) == "array":
        static_error("`retstep` needs scalars for `start` and `stop`")
    return samples, step if intervals > 0 else cast(NAN, working)


def _samples(
    first: Any, last: Any, step: Any, count: int, divisor: Any, endpoint: bool, axis: int
) -> Any:
    ends = broadcast_shapes(shape_of(first), shape_of(last))
    along = checked_axis(axis, len(ends) + 1)
    # A step may have underflowed, and then NumPy divides first.
    tiny = (step == 0).any() if category(step) == "array" else step == 0
    final = count - 1 if endpoint and count > 1 else -1

    def element(index: Shape) -> Any:
        k, others = pick(index, along), removed(index, along)
        low, high = load(stretch(first, ends), others), load(stretch(last, ends), others)
        position = cast(k, dtype_of(first))
        if tiny:
            offset = position / divisor * (high - low)
        else:
            offset = position * load(asarray(step), others)
        return high if k == final else offset + low

    return tabulate(checked_shape(inserted(ends, along, count), dtype_of(first)), element)


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    if is_scalar(base):
        return asarray(base ** linspace(start, stop, num, endpoint, axis=axis), dtype)
    first = with_rank(asarray(start), rank_of(asarray(base)))
    return asarray(moveaxis(asarray(base) ** linspace(first, stop, num, endpoint), 0, axis), dtype)


def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Any:
    working = promote(asarray(start), asarray(stop), dtype_of(float if dtype is None else dtype))
    first, last = asarray(start, working), asarray(stop, working)
    if (first == 0).any() or (last == 0).any():
        raise ValueError("Geometric sequence cannot include zero")
    direction = sign(first)
    low, high = first / direction, last / direction
    samples = logspace(log10(low), log10(high), num, endpoint)
    # The ends are exact.
    if endpoint:
        samples[-1:] = high
    samples[:1] = low
    return asarray(moveaxis(samples * direction, 0, axis), dtype)
