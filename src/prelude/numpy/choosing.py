"""Picking or setting elements by conditions."""

from typing import Any

from ..intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    load,
    shape_of,
    static_error,
    static_range,
    tabulate,
)
from .axes import moveaxis
from .broadcasting import broadcast_shapes, stretch
from .coordinates import positions_on
from .creation import asarray, zeros
from .dtypes import can_cast, kind, result_class
from .elements import copyto
from .elementwise.driver import map_elements, operand
from .masks import flatnonzero, set_masked
from .reductions.axes import delivered
from .repeating import resize
from .reshaping import reshape
from .searching import vector
from .shapes import is_open_list, is_scalar, is_sequence, size_of
from .taking import put, take

__all__ = ["choose", "compress", "extract", "piecewise", "place", "putmask", "select"]


def _operands(items: Any) -> tuple[Any, ...]:
    if not is_sequence(items) or len(items) == 0:
        static_error(f"expected a list or a tuple with some items, not {describe(items)}")
    return tuple(operand(item) for item in tuple(items))


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    conditions, choices = _operands(condlist), (*_operands(choicelist), operand(default))
    count, cls = len(conditions), result_class(*choices)
    if count != len(choices) - 1 or any(kind(condition) != "b" for condition in conditions):
        static_error("`select` takes one boolean condition for each choice")

    def first_that_holds(*elements: Any) -> Any:
        value = cast(elements[-1], cls)
        for k in static_range(count)[::-1]:
            value = cast(elements[count + k], cls) if elements[k] else value
        return value

    return asarray(map_elements(first_that_holds, *conditions, *choices))


def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Any:
    numbers = positions_on(a, len(choices), mode)
    if not is_sequence(choices):
        rows = moveaxis(choices, 0, -1)
        shape = broadcast_shapes(shape_of(asarray(numbers)), shape_of(rows)[:-1])
        places, table = stretch(asarray(numbers), shape), stretch(rows, (*shape, len(choices)))
        return delivered(tabulate(shape, lambda i: load(table, (*i, int(load(places, i))))), out)
    options = _operands(choices)
    cls = result_class(*options)

    def chosen(number: Any, *elements: Any) -> Any:
        value = cast(elements[0], cls)
        for k in static_range(len(options))[1:]:
            value = cast(elements[k], cls) if number == k else value
        return value

    return delivered(asarray(map_elements(chosen, numbers, *options)), out)


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any) -> Any:
    a = asarray(x)
    if is_open_list(condlist):
        static_error("the number of conditions must be known at build time")
    given = tuple(condlist) if is_sequence(condlist) else (condlist,)
    conditions = tuple(asarray(condition, bool) for condition in given)
    if len(funclist) == len(conditions) + 1:
        conditions += (asarray(~asarray(conditions).any(0)),)
    if len(funclist) != len(conditions):
        static_error("`piecewise` takes a function for each condition, and perhaps one more")
    result = zeros(shape_of(a), dtype_of(a))
    for condition, function in zip(conditions, tuple(funclist), strict=True):
        if is_scalar(function):
            result[condition] = function
        elif condition.any():
            result[condition] = function(a[condition], *args)
    return result


def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Any:
    return take(a, flatnonzero(vector(condition, "condition")), axis, out)


def extract(condition: Any, arr: Any) -> Any:
    return take(arr, flatnonzero(condition))


def place(arr: Any, mask: Any, vals: Any) -> None:
    if size_of(asarray(mask)) != size_of(arr):
        raise ValueError("place: mask and data must be the same size")
    values, positions = _safely_cast(vals, arr), flatnonzero(mask)
    if size_of(values) == 0 < len(positions):
        raise ValueError("Cannot insert from an empty array!")
    put(arr, positions, values)


def _safely_cast(values: Any, target: Any) -> Any:
    if category(values) == "array" and not can_cast(values, target):
        static_error(f"cannot safely cast {describe(values)} to {dtype_of(target).name}")
    return asarray(values, dtype_of(target))


def putmask(a: Any, /, mask: Any, values: Any) -> None:
    if size_of(asarray(mask)) != size_of(a):
        raise ValueError(f"putmask: a mask of shape {asarray(mask).shape} does not fit {a.shape}")
    chosen = reshape(asarray(mask, bool), shape_of(a))
    if is_scalar(values):
        set_masked(a, chosen, values)
    elif size_of(asarray(values)) > 0:
        copyto(a, resize(_safely_cast(values, a), shape_of(a)), where=chosen)
