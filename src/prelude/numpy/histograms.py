"""Counting values in bins. A bin holds its left edge, and the last bin its right edge too."""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    is_constant,
    load,
    primitive,
    shape_of,
    static_error,
    static_range,
    store,
    type_of,
)
from .bin_counts import estimated_count
from .creation import asarray, zeros
from .dtypes import float64, int64, kind, result_class, uint8
from .elementwise import isfinite
from .joining import append
from .ranges import linspace
from .reductions import cumsum, diff
from .reshaping import reshape
from .searching import bisect, searchsorted, vector
from .shapes import integer, is_scalar, is_sequence, rank_of
from .sorting import argsort

__all__ = ["bincount", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

# NumPy totals the weights of this many values at a time, which decides how they round.
_BLOCK = 65536


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    numbers = vector(x, "x")
    if kind(numbers) in "fc":
        static_error(f"`bincount` counts integers, not {describe(numbers)}")
    numbers = asarray(numbers, int)
    if integer(minlength) < 0:
        raise ValueError("'minlength' must not be negative")
    if numbers.min(initial=0) < 0:
        raise ValueError("'list' argument must have no negative elements")
    length = primitive("max", int(numbers.max(initial=-1)) + 1, integer(minlength))
    amounts = _amounts(weights, numbers)
    counts = zeros(length, int64 if amounts is None else float64)
    for k in range(len(numbers)):
        counts[numbers[k]] += 1 if amounts is None else amounts[k]
    return counts


def _amounts(weights: Any, a: Any) -> Any:
    """The weights as a vector, if there are any."""
    if weights is None:
        return None
    weights = asarray(weights)
    if kind(weights) == "c":
        static_error("complex weights are not supported")
    if shape_of(weights) != shape_of(a):
        raise ValueError(
            f"weights of shape {shape_of(weights)} do not match values of shape {shape_of(a)}"
        )
    return reshape(weights, -1)


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    values, amounts = _real(reshape(a, -1)), _amounts(weights, asarray(a))
    edges = histogram_bin_edges(a, bins, range, weights)
    if is_scalar(bins) or category(bins) == "str":
        counts = _in_even_bins(values, edges, amounts)
    elif amounts is None:
        counts = _in_any_bins(values, edges)
    else:
        counts = _weighed(values, edges, amounts)
    return counts / asarray(diff(edges), float) / counts.sum() if density else counts, edges


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Any:
    values = _real(reshape(a, -1))
    _amounts(weights, asarray(a))
    if not is_scalar(bins) and category(bins) != "str":
        return _given_edges(bins)
    if category(bins) == "str" and weights is not None:
        static_error("the number of bins cannot be estimated for weighted data")
    ends = _ends(values, range)
    count = bins if is_scalar(bins) else estimated_count(bins, values, *ends)
    edges = asarray(_even_edges(count, ends), result_class(values, *ends))
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError(f"Too many bins for data range. Cannot create {count} of them.")
    return edges


def _real(values: Any) -> Any:
    if kind(values) == "c":
        static_error("a histogram of complex numbers is not supported")
    return asarray(values, uint8) if kind(values) == "b" else values


def _ends(values: Any, given: Any) -> tuple[Any, Any]:
    if given is not None:
        first, last = given[0] + 0.0, given[1] + 0.0
    elif len(values) > 0:
        first, last = values.min() + 0.0, values.max() + 0.0
    else:
        first, last = cast(0, result_class(values, 0.0)), cast(1, result_class(values, 0.0))
    if first > last or not (isfinite(first) and isfinite(last)):
        raise ValueError(f"the range [{first}, {last}] must be finite, and in order")
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def _even_edges(count: Any, ends: tuple[Any, Any]) -> Any:
    if integer(count) < 1:
        raise ValueError("`bins` must be positive, when an integer")
    return linspace(ends[0], ends[1], integer(count) + 1)


def _given_edges(bins: Any) -> Any:
    edges = vector(bins, "bins")
    if len(edges) == 0 or (edges[:-1] > edges[1:]).any():
        raise ValueError("`bins` must increase monotonically, when an array")
    return edges


def _in_even_bins(values: Any, edges: Any, amounts: Any) -> Any:
    last = len(edges) - 2
    low, high = edges[0], edges[-1]
    scale = cast(last + 1, float64) / (cast(high, float64) - cast(low, float64))
    counts = zeros(last + 1, int64 if amounts is None else dtype_of(amounts))
    for start in range(0, len(values), _BLOCK):
        part = counts if amounts is None else zeros(last + 1)
        for k in range(start, primitive("min", start + _BLOCK, len(values))):
            x = cast(load(values, (k,)), type_of(edges))
            if (x >= low) & (x <= high):
                guess = primitive("max", primitive("min", cast((x - low) * scale, int), last), 0)
                slot = (_corrected(guess, x, edges),)
                store(part, slot, load(part, slot) + (1 if amounts is None else amounts[k]))
        if amounts is not None:
            counts += asarray(part, dtype_of(counts))
    return counts


def _corrected(slot: int, x: Any, edges: Any) -> int:
    """Rounding may put a value that is near an edge on its wrong side."""
    while slot > 0 and x < load(edges, (slot,)):
        slot -= 1
    while slot < len(edges) - 2 and x >= load(edges, (slot + 1,)):
        slot += 1
    return slot


def _slot(x: Any, edges: Any) -> int:
    """The number of the bin, counting from 1. Before and after the bins come two for the rest."""
    return bisect(edges, cast(x, result_class(x, edges)), True) - int(x == edges[-1])


def _in_any_bins(values: Any, edges: Any) -> Any:
    counts = zeros(len(edges) + 1, int64)
    for x in values:
        counts[_slot(x, edges)] += 1
    return counts[1:-1]


def _weighed(values: Any, edges: Any, amounts: Any) -> Any:
    """As in NumPy, these are differences of running totals."""
    totals = zeros(len(edges), dtype_of(amounts))
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        order = argsort(block)
        places = searchsorted(block[order], edges)
        places[-1] = searchsorted(block[order], edges[-1], "right")
        totals += append(zeros(1, dtype_of(amounts)), cumsum(amounts[start:][order]))[places]
    return diff(totals)


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any, Any]:
    xs, ys = _real(vector(x, "x")), _real(vector(y, "y"))
    if len(xs) != len(ys):
        raise ValueError(f"x and y must have the same length, not {len(xs)} and {len(ys)}")
    if not is_scalar(bins) and not is_sequence(bins) and len(bins) == 2:
        raise ValueError("give the bins of the two axes as a tuple")
    pair = bins if is_sequence(bins) and len(bins) == 2 else (bins, bins)
    counts, edges = histogramdd((xs, ys), pair, range, density, weights)
    return counts, edges[0], edges[1]


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    points = _real(sample if category(sample) == "array" else asarray(sample).T)
    points = points[:, None] if rank_of(points) == 1 else points
    axes = static_range(_dimensions(points, bins, range))
    for given in (points.T, bins, range):
        if given is not None and not is_scalar(given) and len(given) != len(axes):
            raise ValueError("`bins` and `range` must have an item for each dimension")
    edges = tuple(
        _axis_edges(
            points[:, k], bins if is_scalar(bins) else bins[k], None if range is None else range[k]
        )
        for k in axes
    )
    amounts, cells = _amounts(weights, points[:, 0]), zeros(tuple(len(e) + 1 for e in edges))
    for number, point in enumerate(points):
        cell = tuple(_slot(point[k], edges[k]) for k in axes)
        cells[cell] += 1 if amounts is None else amounts[number]
    counts = inside = cells[(slice(1, -1),) * len(axes)]
    if density:
        for k in axes:
            counts = counts / reshape(diff(edges[k]), (-1,) + (1,) * (len(axes) - 1 - k))
        counts = counts / inside.sum()
    return counts, [*edges]


def _dimensions(points: Any, bins: Any, ranges: Any) -> int:
    for given in (points.T, bins, ranges):
        if given is not None and not is_scalar(given) and is_constant(len(given)):
            return len(given)
    static_error(
        "the number of dimensions of this histogram is not known at build time",
        "give `bins` as a tuple, with an item for each",
    )


def _axis_edges(values: Any, bins: Any, given: Any) -> Any:
    return _even_edges(bins, _ends(values, given)) if is_scalar(bins) else _given_edges(bins)
