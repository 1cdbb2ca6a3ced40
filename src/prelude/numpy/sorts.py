"""The algorithms that order rows, which are contiguous lines along an array's last axis.

The runtime sorts floats and signed integers of 32 and 64 bits. All else is reduced to that by *keys*:
such integers, which stand for numbers and have their order.
"""

from typing import Any

from ..arithmetic.floats import NAN, is_nan
from ..intrinsics import (
    allocate,
    assign,
    bitcast,
    call_runtime,
    cast,
    dtype_of,
    fold,
    imag_part,
    load,
    outlined,
    primitive,
    real_part,
    shape_of,
    store,
    tabulate,
    type_of,
)
from .dtypes import greatest, int32, int64, kind, least, uint64
from .reductions.walks import for_each
from .views import mapped, section, subarray


def precedes(x: Any, y: Any) -> Any:
    if kind(x) != "c":
        return (x < y) | (is_nan(y) & (not is_nan(x))) if kind(x) == "f" else x < y
    (a, b), (c, d) = (real_part(x), imag_part(x)), (real_part(y), imag_part(y))
    left, right = _nan_rank(x), _nan_rank(y)
    if left != right:
        return left < right
    return (a < c) | ((not c < a) & (b < d))


def _nan_rank(z: Any) -> Any:
    """Numbers whose real part is NaN come after those whose imaginary part alone is."""
    return cast(2 * is_nan(real_part(z)) + is_nan(imag_part(z)), int64)


def _key(x: Any) -> Any:
    """Both zeros have the same one, and all NaNs have the same high one."""
    cls = int64 if dtype_of(x).itemsize == 8 else int32
    if kind(x) != "f":
        return cast(x, cls) ^ least(cls) if kind(x) == "u" else cast(x, cls)
    bits = bitcast(cast(NAN, type_of(x)) if is_nan(x) else x + 0.0, cls)
    # The bits of negative floats rise as the floats fall.
    return bits ^ greatest(cls) if bits < 0 else bits


def numbers_first(row: Any) -> int:
    """Moves every NaN to the end, and counts the other items."""
    if kind(row) != "f" or not mapped(is_nan, row).any():
        return len(row)
    end = 0
    for k in range(len(row)):
        x = load(row, (k,))
        store(row, (k,), load(row, (end,)))
        store(row, (end,), x)
        end = primitive("add", end, cast(not is_nan(x), int))
    return end


def _sort_part(row: Any, start: int, length: int) -> None:
    dtype = dtype_of(row)
    if dtype.kind in "if" and dtype.itemsize >= 4:
        call_runtime(f"pycc_sort_{dtype.kind}{dtype.itemsize}", row, section(row, 0, start, length))
        return
    keys = mapped(_key, row)
    _sort_part(keys, start, length)
    assign(
        row, mapped(lambda key: cast(key ^ least(key) if kind(row) == "u" else key, dtype), keys)
    )


def sort_values(row: Any) -> None:
    """Real numbers, in place."""
    sort_between(row, 0, len(row))


def sort_between(row: Any, start: int, stop: int) -> None:
    """Puts there what a sort would, with no greater number before them and no lesser one after."""
    count = numbers_first(row)
    start, stop = primitive("min", start, count), primitive("min", stop, count)
    _sort_part(section(row, 0, 0, count), start, primitive("sub", stop, start))


def select(row: Any, k: int) -> None:
    """Puts the item of rank k at k, and the lesser ones before it. No item is NaN."""
    _sort_part(row, k, 1)


def gathered(rows: Any, order: Any) -> Any:
    return tabulate(shape_of(order), lambda at: load(rows, (*at[:-1], cast(load(order, at), int))))


def ordered_by(rows: Any, order: Any = None) -> Any:
    """The positions that sort each row. Equal items stay in `order`, or else as they are."""
    if kind(rows) == "c":
        order = ordered_by(mapped(real_part, rows), ordered_by(mapped(imag_part, rows), order))
        return ordered_by(mapped(_nan_rank, rows), order)
    if order is not None:
        return gathered(order, ordered_by(gathered(rows, order)))
    shape = shape_of(rows)
    keys = mapped(lambda x: cast(_key(x), int64), rows)
    found = tabulate(shape, lambda at: cast(at[-1], int64))
    for_each(shape[:-1], lambda at: _sort_positions(subarray(found, at), subarray(keys, at)))
    return found


@outlined
def _sort_positions(positions: Any, keys: Any) -> None:
    """Sorts some positions in `keys` by those keys, and then by themselves.

    Each is packed below as much of its key as fits. Those that tie in that are sorted again.
    """
    length = len(positions)
    if length < 2:
        return

    def key(k: int) -> Any:
        return load(keys, (cast(load(positions, (k,)), int),))

    def widen(ends: tuple[Any, Any], index: tuple[int]) -> tuple[Any, Any]:
        return primitive("min", ends[0], key(index[0])), primitive("max", ends[1], key(index[0]))

    low, high = fold((length,), (key(0), key(0)), widen)
    if low == high:
        return
    room = 64 - primitive("clz", len(keys) - 1) & 63
    dropped = cast(max(0, room + 1 - cast(primitive("clz", high - low), int)) & 63, uint64)
    for k in range(length):
        leading = cast(cast(key(k) - low, uint64) >> dropped, int64)
        store(positions, (k,), leading << room | load(positions, (k,)))
    _sort_part(positions, 0, length)
    start = 0
    for k in range(length):
        packed = load(positions, (k,))
        store(positions, (k,), packed & ~primitive("shl", -1, room))
        if dropped and (k + 1 == length or (packed ^ load(positions, (k + 1,))) >> room):
            if k > start:
                _sort_positions(section(positions, 0, start, k + 1 - start), keys)
            start = k + 1


def split_at(rows: Any, rank: int) -> Any:
    """The positions where each real row is below its number of that rank, equals it, and is above."""
    found = allocate(shape_of(rows), int64, False)
    for_each(shape_of(rows)[:-1], lambda at: _split(subarray(found, at), subarray(rows, at), rank))
    return found


def _split(positions: Any, row: Any, rank: int) -> None:
    keys = mapped(_key, row)
    select(keys, rank)
    pivot = load(keys, (rank,))
    lesser, equal, greater = 0, 0, 0
    for k in range(len(keys)):
        equal = primitive("add", equal, cast(load(keys, (k,)) < pivot, int))
        greater = primitive("add", greater, cast(load(keys, (k,)) <= pivot, int))
    for k in range(len(row)):
        key = _key(load(row, (k,)))
        is_less, is_more = cast(key < pivot, int), cast(key > pivot, int)
        # Masks, since a branch on these could not be predicted.
        place = (lesser & -is_less) | (greater & -is_more) | (equal & (is_less | is_more) - 1)
        store(positions, (place,), cast(k, int64))
        lesser, greater = primitive("add", lesser, is_less), primitive("add", greater, is_more)
        equal = primitive("add", equal, 1 - (is_less | is_more))
