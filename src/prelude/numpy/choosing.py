"""Picking or setting elements by conditions."""

from typing import Any

from ..intrinsics import cast, describe, dtype_of, shape_of, static_error, static_range
from .creation import asarray
from .dtypes import can_cast, kind, result_class
from .elements import copyto
from .elementwise.driver import map_elements, operand
from .masks import flatnonzero, set_masked
from .repeating import resize
from .reshaping import reshape
from .searching import vector
from .shapes import is_scalar, is_sequence, size_of
from .taking import take

__all__ = ["choose", "compress", "extract", "putmask", "select"]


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


def choose(a: Any, choices: Any) -> Any:
    numbers, options = operand(a), _operands(choices)
    cls = result_class(*options)
    if kind(numbers) in "fc":
        static_error(f"`choose` goes by integers, not by {describe(a)}")
    if asarray((numbers < 0) | (numbers >= len(options))).any():
        raise ValueError("invalid entry in choice array")

    def chosen(number: Any, *elements: Any) -> Any:
        value = cast(elements[0], cls)
        for k in static_range(len(options))[1:]:
            value = cast(elements[k], cls) if number == k else value
        return value

    return map_elements(chosen, numbers, *options)


def compress(condition: Any, a: Any, axis: int | None = None) -> Any:
    return take(a, flatnonzero(vector(condition, "condition")), axis)


def extract(condition: Any, arr: Any) -> Any:
    return take(arr, flatnonzero(condition))


def putmask(a: Any, /, mask: Any, values: Any) -> None:
    if size_of(asarray(mask)) != size_of(a):
        raise ValueError(f"putmask: a mask of shape {asarray(mask).shape} does not fit {a.shape}")
    chosen = reshape(asarray(mask, bool), shape_of(a))
    if is_scalar(values):
        set_masked(a, chosen, values)
    elif size_of(asarray(values)) > 0:
        if not can_cast(dtype_of(asarray(values)), a) and not is_sequence(values):
            static_error(f"cannot safely cast {describe(values)} to {dtype_of(a).name}")
        copyto(a, resize(asarray(values, dtype_of(a)), shape_of(a)), where=chosen)
