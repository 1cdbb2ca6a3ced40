"""The abstract classes that `isinstance` can test. An annotation may name any other too."""

from typing import Any

from ..containers.dicts import is_mapping
from ..containers.iterators import is_sized
from ..intrinsics import category, class_of, record
from ..protocols import method
from .deques import deque

__all__ = ["Callable", "Iterable", "Mapping", "Sequence", "Sized"]


def _is_sequence(x: Any) -> bool:
    return isinstance(x, (tuple, list, range, str, bytes, deque))


def _is_iterable(x: Any) -> bool:
    if class_of(x) is not None and class_of(x) is not list:
        return method(x, "__iter__") is not None
    return is_sized(x) or category(x) in ("iterator", "stepped", "generator")


Callable = record(holds=callable)
Iterable = record(holds=_is_iterable)
Mapping = record(holds=is_mapping)
Sequence = record(holds=_is_sequence)
Sized = record(holds=is_sized)
