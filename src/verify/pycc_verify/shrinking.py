"""Making the arguments of a call smaller and plainer, for as long as it still differs."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .arguments import Leaves, cloned
from .instances import Instance

MOST_SECONDS = 20

# The elements of an array up to this size are simplified one by one.
SMALL = 16

Step = Callable[[Leaves], Iterator[Leaves]]


def shrunk(leaves: Leaves, differs: Callable[[Leaves], bool]) -> Leaves:
    deadline, progress = time.monotonic() + MOST_SECONDS, True
    while progress:
        progress = False
        for step in (separated, shortened, simplified):
            candidates = step(leaves)
            while (candidate := next(candidates, None)) and time.monotonic() < deadline:
                if differs(candidate):
                    leaves, candidates, progress = candidate, step(candidate), True
    return leaves


def arrays_of(leaves: Leaves) -> dict[int, np.ndarray]:
    return {at: leaf for at, leaf in enumerate(leaves) if isinstance(leaf, np.ndarray)}


def with_changes(leaves: Leaves, changes: dict[int, Any]) -> Leaves:
    return [changes.get(position, leaf) for position, leaf in enumerate(leaves)]


def separated(leaves: Leaves) -> Iterator[Leaves]:
    """One array is given memory of its own, in C order."""
    arrays = arrays_of(leaves)
    for position, array in arrays.items():
        is_shared = sum(np.may_share_memory(array, other) for other in arrays.values()) > 1
        if is_shared or not array.flags.c_contiguous:
            yield with_changes(leaves, {position: array.copy()})


def cut(array: np.ndarray, axes: list[int], part: slice) -> np.ndarray:
    """It stays contiguous if it is, since other code runs for an array that is not."""
    piece = array[tuple(part if axis in axes else slice(None) for axis in range(array.ndim))]
    if array.flags.c_contiguous:
        return np.ascontiguousarray(piece)
    return np.asfortranarray(piece) if array.flags.f_contiguous else piece


def shortened(leaves: Leaves) -> Iterator[Leaves]:
    """First all the axes of one length together, as they may have to agree, and then each alone."""
    arrays = arrays_of(leaves)
    axes = {(at, axis): n for at, it in arrays.items() for axis, n in enumerate(it.shape) if n}
    together = [[axis for axis in axes if axes[axis] == n] for n in sorted(set(axes.values()))]
    for group in together[::-1] + [[axis] for axis in axes if [axis] not in together]:
        length = axes[group[0]]
        kept = dict.fromkeys([length // 2, length - 1 - length // 4, length - 1])
        for part in (it for n in kept for it in (slice(n), slice(length - n, None))[: 1 + (n > 0)]):
            chosen = {at: [axis for own, axis in group if own == at] for at, _ in group}
            yield with_changes(leaves, {at: cut(arrays[at], chosen[at], part) for at in chosen})


def plainer(value: Any) -> Iterator[np.ndarray]:
    """Plainer values for a number or an array, the plainest first."""
    array = np.asarray(value)
    options = [np.zeros_like(array), np.ones_like(array)]
    if array.dtype.kind in "fc":
        options += [np.round(array), np.round(array, 1)]
    elif array.dtype.kind in "iu" and array.ndim == 0:
        number = abs(int(array))
        sizes = [1 << number.bit_length() // 2, number // 2, number - 1 - number // 8]
        options += [
            np.array(it if array > 0 else -it, array.dtype) for it in sizes if 1 < it < number
        ]
    for option in options:
        if option.tobytes() == array.tobytes():
            return
        yield option


def simplified(leaves: Leaves) -> Iterator[Leaves]:
    for position, leaf in enumerate(leaves):
        if isinstance(leaf, np.ndarray):
            places = [..., *(np.ndindex(leaf.shape) if 1 < leaf.size <= SMALL else ())]
            for place in places:
                for option in plainer(leaf[place]):
                    copies = cloned(leaves)
                    view = copies[position].view()
                    view.flags.writeable = True
                    view[place] = option
                    yield copies
        elif isinstance(leaf, int | float | complex | np.number | np.bool_):
            for option in plainer(leaf):
                yield with_changes(leaves, {position: type(leaf)(option)})
        else:
            yield from (with_changes(leaves, {position: it}) for it in with_fewer_items(leaf))


def with_fewer_items(value: Any) -> Iterator[Any]:
    if isinstance(value, Instance) and value.history:
        yield from (replace(value, history=tuple(it)) for it in with_fewer_items([*value.history]))
    elif isinstance(value, str | bytes | list | set | dict):
        items = list(value.items() if isinstance(value, dict) else value)
        make: Any = "".join if isinstance(value, str) else type(value)
        for size in dict.fromkeys([(len(items) + 1) // 2, 1]) if items else ():
            for start in range(0, len(items), size):
                yield make(items[:start] + items[start + size :])
