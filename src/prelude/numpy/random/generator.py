"""The methods of `Generator`."""

from typing import Any

from ...intrinsics import category, shape_of, static_error
from ...sampling import continuous, streams
from ...special.elementary import log1p
from ..axes import moveaxis
from ..creation import array, asarray, overwrite
from ..dtypes import float64, int64
from ..reductions.walks import for_each
from ..reshaping import flatten, reshape
from ..views import subarray
from . import seeds, selection
from .distributions import *
from .draws import drawn, not_negative, precision

__all__ = [
    "choice", "integers", "permutation", "permuted", "random", "shuffle", "spawn",
    "standard_exponential", "standard_gamma", "standard_normal",
]  # fmt: skip


def random(self: Any, size: Any = None, dtype: Any = float64, out: Any = None) -> Any:
    cls = precision(dtype)
    return drawn(self, lambda s: streams.uniform(s, cls), size, cls=cls, out=out)


def standard_normal(self: Any, size: Any = None, dtype: Any = float64, out: Any = None) -> Any:
    cls = precision(dtype)
    return drawn(self, lambda s: continuous.standard_normal(s, cls), size, cls=cls, out=out)


def standard_exponential(
    self: Any, size: Any = None, dtype: Any = float64, method: str = "zig", out: Any = None
) -> Any:
    cls = precision(dtype)
    if category(method) != "str" or method not in ("zig", "inv"):
        static_error('`method` must be "zig" or "inv"')

    def sample(stream: Any) -> Any:
        if method == "inv":
            return cls(-log1p(-float64(streams.uniform(stream, cls))))
        return continuous.standard_exponential(stream, cls)

    return drawn(self, sample, size, cls=cls, out=out)


def standard_gamma(
    self: Any, shape: Any, size: Any = None, dtype: Any = float64, out: Any = None
) -> Any:
    cls = precision(dtype)
    shapes = not_negative(shape, "shape", cls)
    return drawn(self, continuous.standard_gamma, size, shapes, cls=cls, out=out)


def integers(
    self: Any,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = int64,
    endpoint: bool = False,
) -> Any:
    return selection.integers(self, low, high, size, dtype, endpoint)


def choice(
    self: Any,
    a: Any,
    size: Any = None,
    replace: bool = True,
    p: Any = None,
    axis: int = 0,
    shuffle: bool = True,
) -> Any:
    return selection.choice(self, a, size, replace, p, axis, shuffle)


def shuffle(self: Any, x: Any, axis: int = 0) -> None:
    selection.shuffle(self, x, axis)


def permutation(self: Any, x: Any, axis: int = 0) -> Any:
    return selection.permutation(self, x, axis)


def permuted(self: Any, x: Any, *, axis: Any = None, out: Any = None) -> Any:
    result = array(x) if out is None else out
    if out is not None:
        if shape_of(out) != shape_of(asarray(x)):
            raise ValueError("out must have the same shape as x")
        overwrite(out, asarray(x))
    if axis is None:
        # NumPy shuffles the elements as they lie in memory.
        is_turned = (asarray(x) if out is None else out).flags.f_contiguous
        target = result.T if is_turned else result
        items = flatten(target)
        shuffle(self, items)
        overwrite(target, reshape(items, shape_of(target)))
    else:
        rows = moveaxis(result, axis, -1)
        for_each(shape_of(rows)[:-1], lambda index: shuffle(self, subarray(rows, index)))
    return result


def spawn(self: Any, n_children: int) -> Any:
    children = self._sequence.spawn(n_children)
    return [seeds.generator(seeds.bit_generator(self._engine, child)) for child in children]
