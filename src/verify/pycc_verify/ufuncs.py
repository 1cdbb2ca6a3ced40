"""Ufuncs and gufuncs: the source as one, and calls that suit one.

A call passes every operand, outputs too, as an array whose first axis is the loop's.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from pycc_bytecode.signatures import Overload, Type
from pycc_bytecode.ufuncs import Operands, Ufunc

from .arguments import Leaves, as_declared
from .shrinking import cut
from .substitutes import Function


def declaration(operands: Operands) -> inspect.Signature:
    kind = inspect.Parameter.POSITIONAL_ONLY
    return inspect.Signature([inspect.Parameter(name, kind) for name in operands.names])


def argument(array: np.ndarray, position: int, rank: int | None) -> Any:
    if rank is None:
        return as_declared(
            Type("scalar", "", f"{array.dtype.kind}{array.itemsize}"), array[position]
        )
    return array[position : position + 1] if rank == array.ndim else array[position, ...]


def source_loop(
    function: Function, operands: Operands, ranks: list[int | None], arrays: list[np.ndarray]
) -> None:
    outputs = arrays[len(ranks) :]
    for position in range(len(arrays[0])):
        result = function(*map(argument, arrays, [position] * len(ranks), ranks))
        values = result if isinstance(result, tuple) else (result,)
        for output, value in zip(outputs, values, strict=operands.layout is None):
            if value is None:
                raise TypeError("the function returned None")
            output[position] = value


def interpreted(description: dict[str, Any], function: Function) -> Ufunc:
    operands = Operands(**description["ufunc"])
    function = function.pyfunc if isinstance(function, np.vectorize | Vectorized) else function
    loops = [partial(source_loop, function, operands, ranks) for ranks in operands.ranks]
    return Ufunc(description, loops, __name__)


class Vectorized:
    """Stands for an exported function in its module, where compiled code may pass it arrays."""

    def __init__(self, description: dict[str, Any], function: Function) -> None:
        self.pyfunc, self.ufunc = function, interpreted(description, function)
        self.operands = Operands(**description["ufunc"])

    def is_plain(self, args: Sequence[Any], keywords: dict[str, Any]) -> bool:
        """Whether these are arguments for the function itself."""
        try:
            inspect.signature(self.pyfunc).bind(*args, **keywords)
        except TypeError:
            return False
        given = [None if isinstance(it, tuple | list | range) else np.ndim(it) for it in args]
        return any(
            all(own == (rank or 0) for own, rank in zip(given, ranks, strict=False))
            and (self.operands.layout is None or len(args) + len(keywords) >= len(ranks))
            for ranks in self.operands.ranks
        )

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return (self.pyfunc if self.is_plain(args, keywords) else self.ufunc)(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.ufunc, name)


def filling(ufunc: Callable[..., Any], *arrays: np.ndarray) -> None:
    """NumPy does not say what an exception leaves in the outputs, so they are put back."""
    before = [(array, array.copy()) for array in arrays if array.flags.writeable]
    try:
        ufunc(*arrays, signature=tuple(it.dtype for it in arrays), order="C")
    except Exception:
        for array, old in before:
            array[...] = old
        raise


def lengths_of(operands: Operands, leaves: Leaves) -> dict[int, set[int]]:
    """Those of the axes of each core dimension, and at -1 those of the loop."""
    found: dict[int, set[int]] = {}
    for leaf, core in zip(leaves, operands.cores, strict=True):
        for dimension, length in zip([-1, *core], leaf.shape, strict=True):
            found.setdefault(dimension, set()).add(length)
    fixed = (it for it in enumerate(operands.dimensions) if it[1].isdigit())
    return found | {dimension: {int(length)} for dimension, length in fixed}


def fitted(operands: Operands, leaves: Leaves) -> Leaves:
    """With lengths that agree. Only an input of a plain ufunc may share memory with an output."""
    lengths, arrays = lengths_of(operands, leaves), list(leaves)
    for at, core in enumerate(operands.cores):
        shape = tuple(min(lengths[dimension]) for dimension in [-1, *core])
        for axis in (it for it, length in enumerate(shape) if arrays[at].shape[it] > length):
            arrays[at] = cut(arrays[at], [axis], slice(shape[axis]))
        if arrays[at].shape != shape:
            arrays[at] = np.resize(arrays[at], shape)
        rivals = arrays[0 if operands.layout else operands.inputs : at]
        if at >= operands.inputs and any(np.may_share_memory(arrays[at], it) for it in rivals):
            arrays[at] = arrays[at].copy()
    return arrays


def is_fitted(operands: Operands, leaves: Leaves) -> bool:
    return all(new is old for new, old in zip(fitted(operands, leaves), leaves, strict=True))


def flat_call(operands: Operands, overloads: list[Overload], values: Sequence[Any]) -> Leaves:
    """From the arguments of any call of the ufunc. An output that is left out starts as zeros."""
    given = list(map(np.asarray, values))
    if not operands.inputs <= len(given) <= len(operands.cores):
        raise TypeError(f"expected {operands.inputs} inputs, not {len(given)}")
    loops = [[ty.dtype for ty in overload.params] for overload in overloads]
    safe = [
        it for it in loops if all(map(np.can_cast, (x.dtype for x in given[: operands.inputs]), it))
    ]
    if not safe:
        raise TypeError(f"no signature takes {', '.join(str(it.dtype) for it in given)}")
    lengths = {at: int(it) for at, it in enumerate(operands.dimensions) if it.isdigit()}
    for array, core in zip(given, operands.cores, strict=False):
        lengths |= zip(core[::-1], array.shape[::-1], strict=False)
    shapes = [tuple(lengths[it] for it in core) for core in operands.cores]
    given += map(np.zeros, shapes[len(given) :])
    outer = np.broadcast_shapes(
        *(x.shape[: x.ndim - len(it)] for x, it in zip(given, shapes, strict=True))
    )
    return [
        np.broadcast_to(array, outer + shape)
        .astype(dtype)
        .reshape(np.prod(outer, dtype=int), *shape)
        for array, shape, dtype in zip(given, shapes, safe[0], strict=True)
    ]
