"""`numpy.fft`. Transforms are computed in double precision, whatever the dtype."""

from typing import Any

from ..arithmetic.floats import sqrt
from ..intrinsics import (
    allocate,
    array_of,
    call_runtime,
    cast,
    describe,
    dtype_of,
    is_constant,
    reinterpret,
    shape_of,
    static_error,
    static_range,
)
from .creation import asarray
from .dtypes import can_cast, complex128, float64, int64, kind, real_class, result_class
from .elementwise import conjugate, where
from .ranges import arange
from .reductions.axes import check_out, converted, delivered
from .repeating import roll
from .shapes import (
    Shape,
    axes_of,
    checked_axis,
    checked_shape,
    integer,
    integers,
    pick,
    product,
    rank_of,
    replaced,
)
from .views import contiguous

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift",
    "ihfft", "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip


def fft(a: Any, n: Any = None, axis: int = -1, norm: Any = None, out: Any = None) -> Any:
    return _finished(_along("fft", asarray(a), n, axis, norm), a, out)


def ifft(a: Any, n: Any = None, axis: int = -1, norm: Any = None, out: Any = None) -> Any:
    return _finished(_along("ifft", asarray(a), n, axis, norm), a, out)


def rfft(a: Any, n: Any = None, axis: int = -1, norm: Any = None, out: Any = None) -> Any:
    return _finished(_along("rfft", asarray(a), n, axis, norm), a, out)


def irfft(a: Any, n: Any = None, axis: int = -1, norm: Any = None, out: Any = None) -> Any:
    return _finished(_along("irfft", asarray(a), n, axis, norm), a, out)


def hfft(a: Any, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    return irfft(conjugate(asarray(a)) if kind(asarray(a)) == "c" else a, n, axis, _opposite(norm))


def ihfft(a: Any, n: Any = None, axis: int = -1, norm: Any = None, out: Any = None) -> Any:
    return _finished(conjugate(_along("rfft", asarray(a), n, axis, _opposite(norm))), a, out)


def fftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    return _finished(_over("fft", asarray(a), s, axes, norm), a, out)


def ifftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    return _finished(_over("ifft", asarray(a), s, axes, norm), a, out)


def rfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    return _finished(_over("rfft", asarray(a), s, axes, norm), a, out)


def irfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    return _finished(_over("irfft", asarray(a), s, axes, norm), a, out)


def fft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return fftn(a, s, axes, norm, out)


def ifft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None) -> Any:
    return ifftn(a, s, axes, norm)


def rfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return rfftn(a, s, axes, norm, out)


def irfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None) -> Any:
    return irfftn(a, s, axes, norm)


def _finished(result: Any, a: Any, out: Any) -> Any:
    """The result in the precision of `a`, or in `out`."""
    cls = result_class(asarray(a), 1j)
    check_out(out)
    if out is not None and not can_cast(dtype_of(result), dtype_of(out), "same_kind"):
        static_error(f"`out` is {describe(out)}, which cannot hold this transform")
    return delivered(converted(result, cls if kind(result) == "c" else real_class(cls)), out)


def _opposite(norm: Any) -> str:
    """The name that the same scaling has in the other direction."""
    if norm not in (None, "backward", "ortho", "forward"):
        static_error('`norm` must be "backward", "ortho" or "forward"')
    return "ortho" if norm == "ortho" else "backward" if norm == "forward" else "forward"


def _axis(a: Any, axis: Any) -> int:
    if not is_constant(axis) and not -rank_of(a) <= axis < rank_of(a):
        raise IndexError(f"axis {axis} is out of bounds for array of dimension {rank_of(a)}")
    return checked_axis(axis, rank_of(a))


def _length(a: Any, axis: Any) -> int:
    return pick(shape_of(a), _axis(a, axis))


def _along(name: str, a: Any, n: Any, axis: Any, norm: Any) -> Any:
    if name == "rfft" and kind(a) == "c":
        static_error("this transform takes real numbers", "use `fft`, or take `.real` first")
    if n is None:
        n = 2 * (_length(a, axis) - 1) if name == "irfft" else _length(a, axis)
    points = integer(n)
    if points < 1:
        raise ValueError(f"Invalid number of FFT data points ({points}) specified.")
    is_scaled = (_opposite(norm) == "forward") == (name in ("ifft", "irfft"))
    scale = 1 / sqrt(cast(points, float)) if norm == "ortho" else 1 / points if is_scaled else 1.0
    # The transform of real numbers takes half the time, and is exactly symmetric.
    is_real = name in ("fft", "rfft") and kind(a) != "c"
    source = contiguous(converted(a, float64 if is_real else complex128))
    along, cls = _axis(a, axis), float64 if name == "irfft" else complex128
    shape = replaced(shape_of(a), along, points // 2 + 1 if name == "rfft" else points)
    target = allocate(checked_shape(shape, cls), dtype_of(cls), False)
    call_runtime(
        "pycc_rfft" if is_real else f"pycc_{name}",
        _lanes(target, along),
        _lanes(source, along),
        array_of((cast(points, int64),), (), int64),
        array_of((cast(scale, float64),), (), float64),
    )
    return target


def _lanes(a: Any, axis: int) -> Any:
    """Three axes: those before this one, itself, and those after it."""
    shape = shape_of(a)
    before = product(tuple(shape[k] if k < axis else 1 for k in axes_of(a)))
    after = product(tuple(shape[k] if k > axis else 1 for k in axes_of(a)))
    return reinterpret(a, dtype_of(a), (before, pick(shape, axis), after), None, 0)


def _over(name: str, a: Any, s: Any, axes: Any, norm: Any) -> Any:
    """The named transform along the last of the axes, and complex ones along the others."""
    if axes is None:
        axes = axes_of(a) if s is None else tuple(k - len(s) for k in static_range(len(s)))
    axes = integers(axes)
    if len(axes) == 0 or (s is not None and len(integers(s)) != len(axes)):
        static_error("a transform needs at least one axis, and `s` must have a length for each")
    lengths = tuple(_length(a, axis) for axis in axes)
    if s is not None:
        lengths = tuple(own if n == -1 else n for own, n in zip(lengths, integers(s), strict=True))
    if name == "irfft":
        points = 2 * (lengths[-1] - 1) if s is None else lengths[-1]
        return _along(name, _each("ifft", a, lengths[:-1], axes[:-1], norm), points, axes[-1], norm)
    a = _along(name, a, lengths[-1], axes[-1], norm)
    return _each("ifft" if name == "ifft" else "fft", a, lengths[-2::-1], axes[-2::-1], norm)


def _each(name: str, a: Any, lengths: Shape, axes: Shape, norm: Any) -> Any:
    for n, axis in zip(lengths, axes, strict=True):
        a = _along(name, a, n, axis, norm)
    return a


def fftfreq(n: int, d: Any = 1.0) -> Any:
    spacing = 1.0 / (integer(n) * d)
    k = arange(checked_shape(n, int64)[0])
    return where(k < (n + 1) // 2, k, k - n) * spacing


def rfftfreq(n: int, d: Any = 1.0) -> Any:
    return arange(integer(n) // 2 + 1) * (1.0 / (n * d))


def fftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(asarray(x), axes, 1)


def ifftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(asarray(x), axes, -1)


def _shifted(a: Any, axes: Any, direction: int) -> Any:
    axes = axes_of(a) if axes is None else integers(axes)
    return roll(a, tuple(direction * (_length(a, axis) // 2) for axis in axes), axes)
