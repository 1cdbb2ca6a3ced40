"""Convolution, window functions and the unwrapping of phases."""

from collections.abc import Callable
from typing import Any

from ..intrinsics import (
    allocate,
    cast,
    category,
    dtype_of,
    load,
    primitive,
    shape_of,
    static_error,
    store,
)
from ..special import bessel
from .creation import array, asarray, overwrite
from .dtypes import float64, kind, pi, result_class
from .elementwise import cos, sqrt, where
from .elementwise.driver import map_elements, strong_operand
from .matrices import add_product
from .ranges import arange
from .reductions import cumsum, diff
from .searching import vector
from .shapes import checked_axis, integer, pick, rank_of
from .views import section, with_rank

__all__ = [
    "bartlett", "blackman", "convolve", "correlate", "hamming", "hanning", "i0", "kaiser", "unwrap",
]  # fmt: skip

# This many results stay in the cache while the whole kernel is applied to them.
_BLOCK = 1024


def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    signal, kernel = _operands(with_rank(asarray(a), 1), with_rank(asarray(v), 1))
    return _sliding_products(signal, kernel[::-1], mode, False)


def correlate(a: Any, v: Any, mode: str = "valid") -> Any:
    signal, kernel = _operands(a, v)
    return _sliding_products(signal, kernel.conj(), mode, len(kernel) > len(signal))


def _operands(a: Any, v: Any) -> tuple[Any, Any]:
    signal, kernel = vector(a, "a"), vector(v, "v")
    if len(signal) == 0 or len(kernel) == 0:
        raise ValueError("neither `a` nor `v` may be empty")
    cls = result_class(signal, kernel)
    return asarray(signal, cls, "C"), asarray(kernel, cls)


def _sliding_products(signal: Any, kernel: Any, mode: str, leans_right: bool) -> Any:
    """Part of the full correlation. `leans_right` says which part is in the middle of an odd cut."""
    if category(mode) != "str" or mode not in ("full", "same", "valid"):
        static_error('`mode` must be "full", "same" or "valid"')
    n, m = len(signal), len(kernel)
    shorter, longer = primitive("min", n, m), primitive("max", n, m)
    if mode == "same":
        skipped, length = (shorter - 1 + leans_right) // 2, longer
    else:
        skipped, length = (0, n + m - 1) if mode == "full" else (shorter - 1, longer - shorter + 1)
    result = allocate((length,), dtype_of(signal), True)
    for start in range(0, length, _BLOCK):
        stop = primitive("min", start + _BLOCK, length)
        for k in range(m):
            weight, offset = load(kernel, (k,)), skipped + k - (m - 1)
            for i in range(primitive("max", start, -offset), primitive("min", stop, n - offset)):
                x = load(signal, (primitive("add", i, offset),))
                store(result, (i,), add_product(load(result, (i,)), x, weight, False))
    return result


def _window(count: int, shape: Callable[[Any, int], Any]) -> Any:
    """`shape(n, last)` for `n` from `-last` to `last` in steps of 2. A single point is 1."""
    last = integer(count) - 1
    return where(last == 0, 1.0, shape(arange(-last, last + 1, 2, float64), last))


def hanning(M: int) -> Any:
    return _window(M, lambda n, last: 0.5 + 0.5 * cos(pi * n / last))


def hamming(M: int) -> Any:
    return _window(M, lambda n, last: 0.54 + 0.46 * cos(pi * n / last))


def blackman(M: int) -> Any:
    return _window(
        M, lambda n, last: 0.42 + 0.5 * cos(pi * n / last) + 0.08 * cos(2.0 * pi * n / last)
    )


def bartlett(M: int) -> Any:
    return _window(M, lambda n, last: 1 - abs(n) / last)


def kaiser(M: int, beta: Any) -> Any:
    return _window(M, lambda n, last: i0(beta * sqrt(1 - (n / last) ** 2)) / i0(float(beta)))


def i0(x: Any) -> Any:
    values = strong_operand(x)
    if kind(values) == "c":
        static_error("`i0` is not defined for complex numbers")
    cls = result_class(values, 0.0)
    return asarray(map_elements(lambda y: cast(bessel.i0(cast(y, float64)), cls), values))


def unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = 2 * pi) -> Any:
    phases = asarray(p)
    along, dtype = checked_axis(axis, rank_of(phases)), result_class(phases, period)
    jumps = diff(phases, 1, along)
    half = period / 2 if kind(dtype) == "f" else period // 2
    shortest = (jumps + half) % period - half
    # Half a period is as far forwards as backwards, and keeps its sign.
    is_tied = (shortest == -half) & (jumps > 0) & (2 * half == period)
    corrections = where(is_tied, cast(half, dtype), shortest) - jumps
    is_small = abs(jumps) < (period / 2 if discont is None else discont)
    result = array(phases, dtype)
    rest = section(result, along, 1, pick(shape_of(jumps), along))
    overwrite(rest, rest + cumsum(where(is_small, 0, corrections), along))
    return result
