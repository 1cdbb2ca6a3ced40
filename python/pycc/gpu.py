"""What the work items of a kernel can do. These functions run only in a built kernel."""

from typing import Any, NoReturn

__all__ = [
    "atomic_add",
    "barrier",
    "global_id",
    "global_size",
    "group_id",
    "local_id",
    "local_size",
    "shared_array",
]


def _refuse(name: str) -> NoReturn:
    raise RuntimeError(
        f'gpu.{name} runs only in a built kernel: export the function with kind = "kernel", '
        "and launch it as module.kernel[groups, group_size](...)"
    )


def global_id(d: int) -> int:
    """The position of this work item in the whole grid, along axis 0, 1 or 2."""
    _refuse("global_id")


def local_id(d: int) -> int:
    """The position of this work item in its group."""
    _refuse("local_id")


def group_id(d: int) -> int:
    """The position of this work item's group among the groups."""
    _refuse("group_id")


def global_size(d: int) -> int:
    """The number of work items in the grid along an axis."""
    _refuse("global_size")


def local_size(d: int) -> int:
    """The number of work items in a group along an axis."""
    _refuse("local_size")


def barrier() -> None:
    """Wait for the whole group, whose stores can then be read."""
    _refuse("barrier")


def shared_array(shape: int | tuple[int, ...], dtype: Any) -> Any:
    """An array of constant shape that the group shares. Its elements start undefined."""
    _refuse("shared_array")


def atomic_add(a: Any, i: int | tuple[int, ...], v: Any) -> Any:
    """Do `a[i] += v` in one step, and return the element from before."""
    _refuse("atomic_add")
