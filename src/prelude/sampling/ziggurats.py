"""Normal and exponential deviates, by the ziggurats of Marsaglia and Tsang.

A density is covered by 256 layers of one area. Most points fall in the *core* of their layer, which is
wholly below the curve, and only that case is inline. Layer 0 stands for the tail as well.
"""

from typing import Any

from ..arithmetic.floats import NAN, is_nan
from ..intrinsics import bitcast, cast, load, outlined, table_of
from ..numpy.dtypes import float32, float64, uint32, uint64
from ..special.elementary import exp, log1p
from . import exponential_layers, normal_layers
from .streams import uniform

_NORMAL_TAIL, _INVERSE_NORMAL_TAIL = 3.6541528853610087963519472518, 0.27366123732975827203338247596
_EXPONENTIAL_TAIL = 7.6971174701310497140446280481


def _entry(tables: Any, layer: int, cls: Any) -> Any:
    table: Any = table_of(tables[cls is float64])
    return load(table[0], (layer,))


def _word(stream: Any, cls: Any) -> Any:
    return (stream.engine.next32 if cls is float32 else stream.engine.next64)(stream.words)


def _height(stream: Any, heights: Any, layer: int, cls: Any) -> Any:
    top, bottom = (cast(_entry(heights, k, cls), cls) for k in (layer - 1, layer))
    return (top - bottom) * uniform(stream, cls) + bottom


def normal(stream: Any, cls: Any) -> Any:
    digits, bits = (23, uint32) if cls is float32 else (52, uint64)
    while True:
        word = _word(stream, cls)
        layer, place = cast(word & 0xFF, int), cast(word >> 9 & (1 << digits) - 1, int)
        size = cast(place, cls) * cast(_entry(normal_layers.WIDTHS, layer, cls), cls)
        x = bitcast(bitcast(size, bits) | word >> 8 << 8 * size.itemsize - 1, cls)
        if place < _entry(normal_layers.CORES, layer, cls):
            return x
        x = _beyond_normal_core(stream, layer, place, x, cls)
        if not is_nan(x):
            return x


@outlined
def _beyond_normal_core(stream: Any, layer: int, place: int, x: Any, cls: Any) -> Any:
    """NaN if the point is above the curve."""
    if layer > 0:
        curve = exp(-0.5 * cast(x, float64) * x)
        return x if _height(stream, normal_layers.HEIGHTS, layer, cls) < curve else cast(NAN, cls)
    while True:
        excess = -_INVERSE_NORMAL_TAIL * log1p(-uniform(stream, cls))
        if -2 * log1p(-uniform(stream, cls)) > excess * excess:
            return -(_NORMAL_TAIL + excess) if place & 0x100 else _NORMAL_TAIL + excess


def exponential(stream: Any, cls: Any) -> Any:
    while True:
        word = _word(stream, cls) >> (1 if cls is float32 else 3)
        layer, place = cast(word & 0xFF, int), cast(word >> 8, int)
        x = cast(place, cls) * cast(_entry(exponential_layers.WIDTHS, layer, cls), cls)
        if place < _entry(exponential_layers.CORES, layer, cls):
            return x
        x = _beyond_exponential_core(stream, layer, x, cls)
        if not is_nan(x):
            return x


@outlined
def _beyond_exponential_core(stream: Any, layer: int, x: Any, cls: Any) -> Any:
    """NaN if the point is above the curve."""
    if layer == 0:
        return _EXPONENTIAL_TAIL - log1p(-uniform(stream, cls))
    is_below = _height(stream, exponential_layers.HEIGHTS, layer, cls) < exp(-x)
    return x if is_below else cast(NAN, cls)
