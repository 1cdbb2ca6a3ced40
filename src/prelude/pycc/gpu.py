"""What the work items of a kernel can do."""

from typing import Any

from ..conversion import element, index
from ..intrinsics import (
    category,
    checked_index,
    describe,
    dtype_of,
    is_constant,
    length_of,
    on_device,
    shape_of,
    static_error,
    static_range,
)

__all__ = [
    "atomic_add", "barrier", "global_id", "global_size", "group_id", "local_id", "local_size",
    "shared_array",
]  # fmt: skip


def _ask(question: str, d: Any, *limit: int) -> int:
    if not is_constant(d) or not 0 <= index(d) < 3:
        static_error("an axis of the grid must be the constant 0, 1 or 2")
    return on_device(question, index(d), *limit)


def global_id(d: Any) -> int:
    return _ask("global_id", d, global_size(d))


def local_id(d: Any) -> int:
    return _ask("local_id", d, local_size(d))


def group_id(d: Any) -> int:
    return _ask("group_id", d, global_size(d) // local_size(d))


def global_size(d: Any) -> int:
    return _ask("global_size", d)


def local_size(d: Any) -> int:
    return _ask("local_size", d)


def barrier() -> None:
    on_device("barrier")


def _indices(x: Any) -> tuple[int, ...]:
    return tuple(index(it) for it in x) if category(x) == "tuple" else (index(x),)


def shared_array(shape: Any, dtype: Any) -> Any:
    lengths = _indices(shape)
    for length in lengths:
        if not is_constant(length):
            static_error(
                "the shape of a shared array must be known at build time",
                "use a literal, or a constant of the module",
            )
        if length < 1:
            static_error("each axis of a shared array must have a positive length")
    return on_device("shared", lengths, dtype_of(dtype))


def atomic_add(a: Any, i: Any, v: Any) -> Any:
    if category(a) != "array" or dtype_of(a).kind == "c" or dtype_of(a).itemsize < 4:
        static_error(
            f"`atomic_add` takes an array of 32-bit or 64-bit real numbers, not `{describe(a)}`"
        )
    shape, place = shape_of(a), _indices(i)
    if length_of(place) != length_of(shape):
        static_error(f"`atomic_add` needs an index for each axis of `{describe(a)}`")
    inside = tuple(checked_index(place[k], shape[k], k) for k in static_range(length_of(shape)))
    return on_device("atomic_add", a, inside, element(v, dtype_of(a)))
