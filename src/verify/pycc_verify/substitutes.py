"""NumPy's functions as compiled code has them, where the manual says that they differ.

Each takes NumPy's own function, and then its arguments.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[..., Any]


def stable(function: Function, a: Any, axis: int | None = -1, *_: Any, **__: Any) -> Any:
    return function(a, axis=axis, kind="stable")


def fully_sorted(
    function: Function, a: Any, kth: Any, axis: int | None = -1, *args: Any, **keywords: Any
) -> Any:
    """NumPy's own call may raise, and shows whether this is the method that works in place."""
    if function(a, kth, axis, *args, **keywords) is None:
        return a.sort(axis, kind="stable")
    return stable(np.argsort if function.__name__ == "argpartition" else np.sort, a, axis)


def turns(vectors: np.ndarray) -> Any:
    """For each column, the factor that makes its first element positive, passing over zeros."""
    first = np.argmax(abs(vectors) > 1e-6, -2, keepdims=True)
    leaders = np.take_along_axis(vectors, first, -2)
    return leaders.conj() / abs(leaders)


def with_signs(function: Function, *args: Any, **keywords: Any) -> Any:
    found = function(*args, **keywords)
    result = type(found)
    if not isinstance(found, tuple) or not found[1].size:
        return found
    if function.__name__ == "eigh":
        return result(found[0], found[1] * turns(found[1]) + 0.0)
    u, s, vh = found
    left, right = turns(u), turns(vh.swapaxes(-1, -2))
    right[..., : s.shape[-1]] = left[..., : s.shape[-1]].conj()
    return result(u * left + 0.0, s, vh * right.swapaxes(-1, -2) + 0.0)


def weighted(function: Function, x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    counts = function(x, weights, minlength)
    return counts if weights is None else counts.astype(float)


def checked_first(function: Function, a: np.ndarray, *args: Any, **keywords: Any) -> None:
    function(a.copy(), *args, **keywords)
    function(a, *args, **keywords)


def filled_from_copy(function: Function, a: Any, val: Any, wrap: bool = False) -> None:
    function(a, copy.copy(val), wrap)


def joined_from_copies(function: Function, arrays: Any, /, *args: Any, **keywords: Any) -> Any:
    return function(copy.deepcopy(arrays), *args, **keywords)


def of_ints(function: Function, *args: Any, **keywords: Any) -> Any:
    if len(args) == 1 and isinstance(args[0], range):
        keywords.setdefault("dtype", int)
    return function(*args, **keywords)


SUBSTITUTES: dict[str, Function] = {
    "sort": stable,
    "argsort": stable,
    "partition": fully_sorted,
    "argpartition": fully_sorted,
    "eigh": with_signs,
    "svd": with_signs,
    "bincount": weighted,
    "put": checked_first,
    "fill_diagonal": filled_from_copy,
    "concatenate": joined_from_copies,
    "array": of_ints,
    "asarray": of_ints,
}
