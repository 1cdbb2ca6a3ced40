"""In Numba, assigning to an item of a list or a dict never changes the type of its items."""

from typing import Any

from ...containers.dicts import dict
from ...intrinsics import category, class_of, promote, samples
from ...numpy.dtypes import kind, strong
from ...numpy.elementwise.custom import parameter_class
from .casts import is_number, narrowed


def assigned(container: Any, index: Any, value: Any) -> Any:
    """What `container[index] = value` stores."""
    if not is_number(value) or category(index) == "slice":
        return value
    if class_of(container) is list:
        return _like(samples(container._items, ".item"), value)
    if class_of(container) is not dict:
        return value
    # Numba refuses to truncate a float for a dict, so no program relies on that.
    converted = _like(samples(container._entries, ".value"), value)
    return value if kind(value) == "f" and kind(converted) != "f" else converted


def _like(others: tuple[Any, ...], value: Any) -> Any:
    if not others or False in tuple(is_number(it) for it in others):
        return value
    to = parameter_class(promote(*(strong(it) for it in others)))
    return value if kind(value) == "c" and kind(to) != "c" else narrowed(value, to)
