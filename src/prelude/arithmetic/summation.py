"""Sums and norms of Python floats that round only once."""

from typing import Any

from ..intrinsics import allocate, bitcast, load, primitive, store
from ..numpy.dtypes import float64
from .floats import INF, divide, exact_product, exact_sum, fabs, fma, is_finite, is_nan, sqrt

# Partial sums share no bit, and floats span fewer bits than this.
_MOST_PARTIALS = 2100


def exact_total(values: Any) -> float:
    """Shewchuk's summation: the total so far is held exactly, as floats of rising size."""
    partials = allocate((_MOST_PARTIALS,), float64, False)
    count, special, infinities = 0, 0.0, 0.0
    for x in values:
        if is_finite(x):
            count = _add_partial(partials, count, x)
        else:
            count, special = 0, special + x
            infinities += 0.0 if is_nan(x) else x
    if is_nan(infinities):
        raise ValueError("-inf + inf in fsum")
    return special if special != 0 else _round_partials(partials, count)


def _partial(partials: Any, k: int) -> float:
    return bitcast(load(partials, (k,)), float)


def _add_partial(partials: Any, count: int, x: float) -> int:
    kept = 0
    for k in range(count):
        y = _partial(partials, k)
        large, small = (y, x) if fabs(x) < fabs(y) else (x, y)
        x = large + small
        error = small - (x - large)
        store(partials, (kept,), bitcast(error, float64))
        kept += error != 0
    if not is_finite(x):
        raise OverflowError("intermediate overflow in fsum")
    store(partials, (kept,), bitcast(x, float64))
    return kept + (x != 0)


def _round_partials(partials: Any, count: int) -> float:
    total, error = 0.0, 0.0
    while count > 0 and error == 0:
        count -= 1
        before, y = total, _partial(partials, count)
        total = before + y
        error = y - (total - before)
    # What looked like a tie is none if the next partial leans the same way.
    if count > 0 and (error < 0) == (_partial(partials, count - 1) < 0):
        away = total + 2.0 * error
        if away - total == 2.0 * error:
            return away
    return total


def norm(values: Any) -> float:
    """The Euclidean length: scaled, squared and added without loss, with a corrected root."""
    largest, any_nan = 0.0, False
    for x in values:
        largest = max(largest, fabs(x))
        any_nan |= is_nan(x)
    if largest == INF or (largest == 0 and not any_nan):
        return largest
    exponent = primitive("min", bitcast(largest, int) >> 52, 2044)
    scale = bitcast(primitive("shl", 2045 - exponent, 52), float)
    high, low = 0.0, 0.0
    for x in values:
        square, square_error = exact_product(x * scale, x * scale)
        high, sum_error = exact_sum(high, square)
        low += square_error + sum_error
    root = sqrt(high + low)
    return divide(root + divide(fma(-root, root, high) + low, 2.0 * root), scale)
