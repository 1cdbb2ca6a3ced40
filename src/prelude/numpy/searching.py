"""Finding where values fall in a sorted table."""

from typing import Any

from ..arithmetic.floats import is_nan
from ..intrinsics import (
    allocate,
    cast,
    category,
    describe,
    fold,
    imag_part,
    load,
    make_complex,
    primitive,
    real_part,
    shape_of,
    static_error,
    store,
    type_of,
)
from .creation import asarray
from .dtypes import complex128, float64, int64, kind, result_class
from .elementwise.driver import map_elements, strong_operand
from .joining import concatenate
from .reductions.axes import delivered
from .shapes import Shape, rank_of
from .sorting import argsort
from .sorts import precedes
from .views import flipped

__all__ = ["digitize", "interp", "searchsorted"]


def vector(values: Any, name: str) -> Any:
    a = asarray(values)
    if rank_of(a) != 1:
        static_error(f"`{name}` must have one dimension, but it is {describe(values)}")
    return a


def bisect(table: Any, x: Any, right: bool) -> int:
    """How many items are below `x`, or not above it. No branch depends on a comparison."""

    def is_passed(position: int) -> Any:
        item = cast(load(table, (position,)), type_of(x))
        return not precedes(x, item) if right else precedes(item, x)

    base, left = 0, shape_of(table)[0]
    while left > 1:
        half = primitive("shr", left, 1)
        middle = primitive("add", base, half)
        base, left = middle if is_passed(middle) else base, primitive("sub", left, half)
    return primitive("add", base, cast(left > 0 and is_passed(base), int))


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    if category(side) != "str" or side not in ("left", "right"):
        static_error('`side` must be "left" or "right"')
    table, values = vector(a, "a"), strong_operand(v)
    if sorter is not None:
        order = vector(sorter, "sorter")
        if len(order) != len(table) or ((order < 0) | (order >= len(table))).any():
            raise ValueError("`sorter` must hold as many valid positions as the array has")
        table = table[order]
    cls = result_class(table, values)
    return map_elements(lambda x: cast(bisect(table, cast(x, cls), side == "right"), int64), values)


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    values, edges = strong_operand(x), vector(bins, "bins")
    if kind(values) == "c":
        static_error("`digitize` does not take complex numbers")
    falls = (edges[1:] < edges[:-1]).any()
    if falls and (edges[1:] > edges[:-1]).any():
        raise ValueError("bins must be monotonically increasing or decreasing")
    table, cls = flipped(edges, (falls,)), result_class(edges, values)

    def number(value: Any) -> Any:
        below = bisect(table, cast(value, cls), not right)
        return cast(primitive("sub", len(table), below) if falls else below, int64)

    return map_elements(number, values)


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    points, knots, heights = asarray(x), vector(xp, "xp"), vector(fp, "fp")
    if kind(points) == "c" or kind(knots) == "c":
        static_error("`interp` needs real coordinates")
    if len(knots) != len(heights):
        raise ValueError(f"fp and xp are not of the same length: {len(heights)} and {len(knots)}")
    if len(knots) == 0:
        raise ValueError("array of sample points is empty")
    if period is not None:
        return _periodic(points, asarray(knots, float64), heights, abs(period))
    cls, last = complex128 if kind(heights) == "c" else float64, len(knots) - 1
    first_value = cast(heights[0] if left is None else left, cls)
    last_value = cast(heights[last] if right is None else right, cls)
    result = allocate(shape_of(points), cls, False)

    def knot(k: int) -> Any:
        return cast(load(knots, (k,)), float64)

    def value(at: Any, k: int) -> Any:
        if k < 0:
            return first_value
        start = cast(load(heights, (k,)), cls)
        if at == knot(k):
            return start
        if k == last:
            return cast(at, cls) if is_nan(at) else last_value
        return _between(at, knot(k), knot(k + 1), start, cast(load(heights, (k + 1,)), cls))

    def step(k: int, index: Shape) -> int:
        # Points often come in order, and then most lie in the interval of the one before.
        at = cast(load(points, index), float64)
        if not (0 <= k < last and knot(k) <= at < knot(k + 1)):
            k = bisect(knots, at, True) - 1
        store(result, index, value(at, k))
        return k

    fold(shape_of(points), -1, step)
    return delivered(result, None)


def _periodic(points: Any, knots: Any, heights: Any, period: Any) -> Any:
    if period == 0:
        raise ValueError("period must be a non-zero value")
    order = argsort(knots % period)
    ring = concatenate((order[-1:], order, order[:1]))
    turned = knots[ring] % period
    turned[0] -= period
    turned[-1] += period
    return interp(asarray(points, float64) % period, turned, heights[ring])


def _between(x: Any, x0: Any, x1: Any, y0: Any, y1: Any) -> Any:
    if kind(y0) != "c":
        return _on_line(x, x0, x1, y0, y1, (y1 - y0) / (x1 - x0))
    ends = (real_part(y0), real_part(y1)), (imag_part(y0), imag_part(y1))
    return make_complex(*(_on_line(x, x0, x1, p, q, (q - p) * (1 / (x1 - x0))) for p, q in ends))


def _on_line(x: Any, x0: Any, x1: Any, y0: Any, y1: Any, slope: Any) -> Any:
    y = slope * (x - x0) + y0
    if is_nan(y):  # An infinity at one end need not spoil the value.
        y = slope * (x - x1) + y1
    return y0 if is_nan(y) and y0 == y1 else y
