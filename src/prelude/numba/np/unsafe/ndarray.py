"""A tuple from the start of an array."""

from typing import Any

from ....intrinsics import static_range

__all__ = ["to_fixed_tuple"]


def to_fixed_tuple(array: Any, length: int) -> tuple[Any, ...]:
    return tuple(array[k] for k in static_range(length))
