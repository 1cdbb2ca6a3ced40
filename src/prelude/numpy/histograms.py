"""Counting values in bins. A bin holds its left edge, and the last bin its right edge too."""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    load,
    primitive,
    shape_of,
    static_error,
    store,
    type_of,
)
from .creation import asarray, zeros
from .dtypes import float64, int64, kind, result_class, uint8
from .elementwise import isfinite
from .joining import append
from .ranges import linspace
from .reductions import cumsum, diff
from .reshaping import reshape
from .searching import bisect, searchsorted, vector
from .shapes import integer, is_scalar, is_sequence
from .sorting import argsort

__all__ = ["bincount", "histogram", "histogram2d"]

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
    if is_scalar(bins):
        ends = _ends(values, range)
        edges = asarray(_even_edges(bins, ends), result_class(values, *ends))
        if (edges[:-1] >= edges[1:]).any():
            raise ValueError(f"Too many bins for data range. Cannot create {bins} of them.")
        counts = _in_even_bins(values, edges, amounts)
    else:
        edges = _given_edges(bins)
        counts = (
            _in_any_bins(values, edges) if amounts is None else _weighed(values, edges, amounts)
        )
    return counts / asarray(diff(edges), float) / counts.sum() if density else counts, edges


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
    if category(bins) == "str":
        static_error(f"the estimator '{bins}' is not supported", "give a number of bins, or edges")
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
    xs, ys = asarray(xs, result_class(xs, ys)), asarray(ys, result_class(xs, ys))
    if len(xs) != len(ys):
        raise ValueError(f"x and y must have the same length, not {len(xs)} and {len(ys)}")
    if category(bins) == "array" and len(bins) == 2:
        raise ValueError("give the bins of the two axes as a tuple")
    pair = bins if is_sequence(bins) and len(bins) == 2 else (bins, bins)
    rows = _axis_edges(xs, pair[0], None if range is None else range[0])
    columns = _axis_edges(ys, pair[1], None if range is None else range[1])
    amounts, cells = _amounts(weights, xs), zeros((len(rows) + 1, len(columns) + 1))
    for k, value in enumerate(xs):
        cells[_slot(value, rows), _slot(ys[k], columns)] += 1 if amounts is None else amounts[k]
    counts = cells[1:-1, 1:-1]
    if density:
        counts = counts / diff(rows)[:, None] / diff(columns) / counts.sum()
    return counts, rows, columns


def _axis_edges(values: Any, bins: Any, given: Any) -> Any:
    return _even_edges(bins, _ends(values, given)) if is_scalar(bins) else _given_edges(bins)
