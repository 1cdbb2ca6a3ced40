"""A stable merge sort of rows, which compares with `<` alone."""

from typing import Any

from ..intrinsics import cast, copy_row, get_field, new_rows, outlined, primitive, set_field

Rows = Any

# Runs of this length are sorted by insertion.
_RUN = 4


def reverse(rows: Rows, length: int) -> None:
    spare = new_rows(1, rows)
    for low in range(length // 2):
        high = length - 1 - low
        copy_row(spare, 0, rows, low)
        copy_row(rows, low, rows, high)
        copy_row(rows, high, spare, 0)


def sort(items: Rows, length: int, key: Any, descending: Any) -> Rows:
    """Gives rows of the items in order, and leaves `items` in any."""
    if key is None:
        return _ordered(items, length, ".item", descending)
    keyed = new_rows(length)
    for k in range(length):
        set_field(keyed, k, ".item", k)
        set_field(keyed, k, ".key", key(get_field(items, k, ".item")))
    keyed, result = _ordered(keyed, length, ".key", descending), new_rows(length, items)
    for k in range(length):
        copy_row(result, k, items, get_field(keyed, k, ".item"))
    return result


def _ordered(rows: Rows, length: int, key: str, descending: Any) -> Rows:
    """Equal items keep their order, also in a descending sort."""
    if descending:
        reverse(rows, length)
    rows = _sorted(rows, length, key)
    if descending:
        reverse(rows, length)
    return rows


@outlined
def _sorted(rows: Rows, length: int, key: str) -> Rows:
    spare = new_rows(length, rows)
    for start in range(0, length, _RUN):
        _insert_each(spare, rows, start, min(start + _RUN, length), key)
    width = _RUN
    while width < length:
        for start in range(0, length, 2 * width):
            middle = min(start + width, length)
            _merge(rows, spare, start, middle, min(middle + width, length), key)
        rows, spare, width = spare, rows, 2 * width
    return spare


def _insert_each(target: Rows, source: Rows, start: int, stop: int, key: str) -> None:
    for k in range(start, stop):
        new, hole = get_field(source, k, key), k
        while hole > start and new < get_field(target, primitive("sub", hole, 1), key):
            copy_row(target, hole, target, primitive("sub", hole, 1))
            hole = primitive("sub", hole, 1)
        copy_row(target, hole, source, k)


def _pick(source: Rows, left: int, right: int, key: str) -> tuple[int, int, int]:
    """The row that comes first, and 1 for its side. Random data would mispredict a branch."""
    is_right = cast(bool(get_field(source, right, key) < get_field(source, left, key)), int)
    return right if is_right else left, primitive("sub", 1, is_right), is_right


def _merge_from_both_ends(target: Rows, source: Rows, start: int, width: int, key: str) -> bool:
    """For two runs of one length. Neither end waits for the other, so the CPU overlaps them.

    False if the ends do not meet, which takes an inconsistent order such as that of NaN.
    """
    left, right, last = start, start + width, start + 2 * width - 1
    left_end, right_end = right - 1, last
    for k in range(width):
        first, left_step, right_step = _pick(source, left, right, key)
        copy_row(target, primitive("add", start, k), source, first)
        left, right = primitive("add", left, left_step), primitive("add", right, right_step)
        _, right_step, left_step = _pick(source, left_end, right_end, key)
        copy_row(target, primitive("sub", last, k), source, left_end if left_step else right_end)
        left_end = primitive("sub", left_end, left_step)
        right_end = primitive("sub", right_end, right_step)
    return left == left_end + 1


def _merge(target: Rows, source: Rows, start: int, middle: int, stop: int, key: str) -> None:
    left, right, out = start, middle, start
    if middle < stop and get_field(source, middle, key) < get_field(source, middle - 1, key):
        width = middle - start
        if stop - middle == width and _merge_from_both_ends(target, source, start, width, key):
            return
        while left < middle and right < stop:
            first, left_step, right_step = _pick(source, left, right, key)
            copy_row(target, out, source, first)
            left, right = primitive("add", left, left_step), primitive("add", right, right_step)
            out = primitive("add", out, 1)
    for k in range(left, middle):
        copy_row(target, primitive("add", k, out - left), source, k)
    for k in range(right, stop):
        copy_row(target, k, source, k)
