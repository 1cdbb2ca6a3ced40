"""The arguments of one call, as a flat list in which arrays may share memory."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds
from pycc_bytecode.signatures import Type, converted, exposed

from .instances import as_recipe

Leaves = list[Any]

# A signature gives Python's own numbers for these, and NumPy's scalars for the rest.
PYTHON_DTYPES = ("b1", "i8", "f8", "c16")


def leaf_types(types: Iterable[Type]) -> list[Type]:
    return [it for ty in types for it in (leaf_types(ty.items) if ty.form == "tuple" else [ty])]


def flattened(types: Iterable[Type], values: Iterable[Any]) -> Leaves:
    pairs = zip(types, values, strict=False)
    parts = (flattened(ty.items, it) if ty.form == "tuple" else [it] for ty, it in pairs)
    return [leaf for part in parts for leaf in part]


def nested(types: Iterable[Type], leaves: Iterator[Any]) -> tuple[Any, ...]:
    return tuple(nested(ty.items, leaves) if ty.form == "tuple" else next(leaves) for ty in types)


def as_declared(ty: Type, value: Any) -> Any:
    if ty.form == "array":
        return exposed(value)
    if ty.form != "scalar":
        return as_recipe(ty, value, as_declared)
    number = np.dtype(ty.dtype).type(converted(value, np.dtype(ty.dtype)))
    return number.item() if ty.dtype in PYTHON_DTYPES else number


class Pool(NamedTuple):
    """A copy of some memory, and of the arrays that show it, by their positions in a call."""

    memory: np.ndarray
    views: dict[int, np.ndarray]


def overlapping(leaves: Leaves) -> list[dict[int, np.ndarray]]:
    arrays = {at: leaf for at, leaf in enumerate(leaves) if isinstance(leaf, np.ndarray)}
    groups: list[dict[int, np.ndarray]] = []
    end = 0
    for position in sorted(
        (at for at in arrays if arrays[at].size), key=lambda at: byte_bounds(arrays[at])
    ):
        low, high = byte_bounds(arrays[position])
        if low >= end:
            groups.append({})
        groups[-1][position], end = arrays[position], max(end, high)
    return groups


def pools(leaves: Leaves) -> Iterator[Pool]:
    """Empty arrays are in none."""
    for group in overlapping(leaves):
        lows, highs = zip(*map(byte_bounds, group.values()), strict=True)
        pool = Pool(np.zeros(max(highs) - min(lows), "u1"), {})
        for position, array in group.items():
            offset = array.ctypes.data - min(lows)
            view = np.ndarray(array.shape, array.dtype, pool.memory, offset, array.strides)
            view[...] = array
            view.flags.writeable = array.flags.writeable
            pool.views[position] = view
        yield pool


def cloned(leaves: Leaves) -> Leaves:
    """A copy with the same strides, and the same overlaps."""
    copies = {at: view for pool in pools(leaves) for at, view in pool.views.items()}
    return [copies[at] if at in copies else copy.deepcopy(leaf) for at, leaf in enumerate(leaves)]
