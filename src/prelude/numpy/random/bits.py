"""The methods of `PCG64` and `MT19937`."""

from typing import Any

from ...intrinsics import cast
from ...sampling import pcg
from ..creation import empty
from ..dtypes import uint64
from . import seeds

__all__ = ["random_raw", "spawn"]


def random_raw(self: Any, size: Any) -> Any:
    step = pcg.next64 if self._engine is pcg else self._engine.next32
    result = empty(size, uint64)
    for k in range(result.size):
        result.flat[k] = cast(step(self._words), uint64)
    return result


def spawn(self: Any, n_children: int) -> Any:
    return [seeds.bit_generator(self._engine, child) for child in self._sequence.spawn(n_children)]
