"""NumPy's elementwise functions that are not ufuncs."""

from typing import Any

from ...arithmetic.floats import INF, PI, is_nan, like
from ...arithmetic.rounding import power_of_ten
from ...conversion import element, index, unchecked
from ...intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    fold,
    imag_part,
    length_of,
    load,
    make_complex,
    primitive,
    promote,
    read_only,
    real_part,
    reinterpret,
    shape_of,
    static_error,
    strides_of,
    tabulate,
    type_of,
)
from .. import creation, masks
from ..broadcasting import shape_of_any
from ..dtypes import bool_, finfo, greatest, int32, kind, least, real_class, result_class, strong
from ..shapes import is_collection
from . import kernels, loops, table
from .driver import call, deliver, map_elements, operand, strong_operand
from .ufunc import definition

__all__ = [
    "allclose", "angle", "around", "array_equal", "array_equiv", "astype", "clip", "fix", "imag",
    "isclose", "iscomplex", "isneginf", "isposinf", "isreal", "nan_to_num", "real",
    "real_if_close", "round", "sinc", "where",
]  # fmt: skip

_CLIP = definition("clip", loops.common("buifc"), kernels.clip)
_UNIFORM_CLIP = definition("clip", loops.common("buifc"), kernels.uniform_clip)


def _as_array(x: Any) -> Any:
    """Gives back the zero-dimensional array where NumPy does."""
    return x if category(x) == "array" else tabulate((), lambda _: x)


def astype(x: Any, dtype: Any, /, copy: bool = True) -> Any:
    if category(x) not in ("array", "numpy"):
        static_error(f"astype() needs an array, not {describe(x)}", "use np.asarray(x, dtype)")
    if not copy and strong(x) is strong(dtype):
        return x
    result = map_elements(lambda value: unchecked(value, strong(dtype)), operand(x))
    return _as_array(result) if category(x) == "array" else result


def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    if x is None and y is None:
        return masks.nonzero(creation.asarray(condition))
    if x is None or y is None:
        static_error("np.where() takes either both or neither of x and y")
    x, y = operand(x), operand(y)
    to = result_class(x, y)
    return _as_array(
        map_elements(lambda c, p, q: cast(p, to) if c else cast(q, to), operand(condition), x, y)
    )


def clip(
    a: Any,
    a_min: Any = ...,
    a_max: Any = ...,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    missing = (category(a_min) == "ellipsis") + (category(a_max) == "ellipsis")
    if missing == 1 or (missing == 0 and not (min is None and max is None)):
        static_error("np.clip() takes either both a_min and a_max, or the keywords min and max")
    a = strong_operand(a)
    low, high = (min, max) if missing else (a_min, a_max)
    # A Python int beyond the dtype's range on its own side is no bound at all.
    if kind(a) in "ui" and _is_int(low) and low < least(a):
        low = least(a)
    if kind(a) in "ui" and _is_int(high) and _can_exceed(high, a) and high > greatest(a):
        high = greatest(a)
    if low is None:
        return table.positive(a, out) if high is None else table.minimum(a, high, out)
    if high is None:
        return table.maximum(a, low, out)
    uniform = category(operand(low)) != "array" and category(operand(high)) != "array"
    return call(_UNIFORM_CLIP if uniform else _CLIP, (a, low, high), out)


def _is_int(x: Any) -> bool:
    return category(x) in ("python", "wide") and kind(x) == "i"


def _can_exceed(n: int, a: Any) -> bool:
    return category(n) == "wide" or dtype_of(a).itemsize < 8


def round(a: Any, decimals: Any = 0, out: Any = None) -> Any:
    a, decimals = strong_operand(a), index(decimals)
    if kind(a) == "b":
        static_error("np.round of bool gives float16, which is not supported")
    element(decimals, int32)  # NumPy takes a C int.
    scale = power_of_ten(primitive("abs", primitive("max", decimals, -400)))
    return deliver("np.round", lambda x: kernels.round_to(x, scale, decimals >= 0), (a,), out)


around = round


def fix(x: Any, out: Any = None) -> Any:
    return table.trunc(x, out)


def real(val: Any) -> Any:
    if is_collection(val):
        return real(operand(val))
    if kind(val) != "c":
        return cast(val, int) if type_of(val) is bool else val
    return _part(val, 0) if category(val) == "array" else real_part(val)


def imag(val: Any) -> Any:
    if is_collection(val):
        return imag(operand(val))
    if kind(val) == "c":
        return (
            _part(val, dtype_of(val).itemsize // 2) if category(val) == "array" else imag_part(val)
        )
    zero = cast(0, int if type_of(val) is bool else type_of(val))
    return read_only(tabulate(shape_of(val), lambda _: zero)) if category(val) == "array" else zero


def _part(a: Any, offset: int) -> Any:
    return reinterpret(a, real_class(a), shape_of(a), strides_of(a), offset)


def real_if_close(a: Any, tol: Any = 100) -> Any:
    values = creation.asarray(a)
    if kind(values) != "c":
        return values
    limit = finfo(values).eps * tol if tol > 1 else tol
    return real(values) if _all(abs(imag(values)) < limit) else values


def isreal(x: Any) -> Any:
    return map_elements(lambda z: imag(z) == 0, operand(x))


def iscomplex(x: Any) -> Any:
    return map_elements(lambda z: imag(z) != 0, strong_operand(x))


def angle(z: Any, deg: bool = False) -> Any:
    def of(x: Any) -> Any:
        radians = (
            table.arctan2(imag_part(x), real_part(x)) if kind(x) == "c" else table.arctan2(0, x)
        )
        return radians * (180 / PI) if deg else radians

    return map_elements(of, strong_operand(z))


def sinc(x: Any) -> Any:
    def of(x: Any) -> Any:
        turn = x * PI
        if not turn:
            turn = like(turn, 1e-20)
        return table.sin(turn) / turn

    return map_elements(of, strong_operand(x))


def isposinf(x: Any, out: Any = None) -> Any:
    return table.equal(_without_complex("np.isposinf", x), INF, out)


def isneginf(x: Any, out: Any = None) -> Any:
    return table.equal(_without_complex("np.isneginf", x), -INF, out)


def _without_complex(name: str, x: Any) -> Any:
    x = operand(x)
    if kind(x) == "c":
        static_error(f"{name} is not defined for complex numbers")
    return x


def nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    def finite(value: Any) -> Any:
        if is_nan(value):
            return element(nan, value)
        if value == INF:
            return finfo(value).max if posinf is None else element(posinf, value)
        if value == -INF:
            return finfo(value).min if neginf is None else element(neginf, value)
        return value

    def replaced(value: Any) -> Any:
        if kind(value) == "c":
            return make_complex(finite(real_part(value)), finite(imag_part(value)))
        return finite(value) if kind(value) == "f" else value

    if copy or category(x) != "array":
        return map_elements(replaced, strong_operand(x))
    return operand(deliver("np.nan_to_num", replaced, (operand(x),), x))


def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> Any:
    def close(x: Any, y: Any, relative: Any, absolute: Any) -> Any:
        y = cast(y, promote(y, 1.0))
        near = table.less_equal(table.absolute(x - y), absolute + relative * _size(y))
        result = (near & table.isfinite(y)) | (x == y)
        return result | (table.isnan(x) & table.isnan(y)) if equal_nan else result

    return map_elements(close, operand(a), operand(b), operand(rtol), operand(atol))


def _size(x: Any) -> Any:
    """The absolute value, which stays weak for a Python number."""
    return abs(x) if category(x) == "python" else kernels.absolute(x)


def _all(x: Any) -> bool:
    if category(x) != "array":
        return cast(x, bool)
    return cast(fold(shape_of(x), cast(True, bool_), lambda held, i: held & load(x, i)), bool)


def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> bool:
    return _all(isclose(a, b, rtol, atol, equal_nan))


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    def same(x: Any, y: Any) -> Any:
        return (x == y) | (kernels.isnan(x) & kernels.isnan(y)) if equal_nan else x == y

    a1, a2 = strong_operand(a1), strong_operand(a2)
    if length_of(shape_of_any(a1)) != length_of(shape_of_any(a2)):
        return False
    return shape_of_any(a1) == shape_of_any(a2) and _all(map_elements(same, a1, a2))


def array_equiv(a1: Any, a2: Any) -> bool:
    a1, a2 = strong_operand(a1), strong_operand(a2)
    for n, m in zip(shape_of_any(a1)[::-1], shape_of_any(a2)[::-1], strict=False):
        if n != m and n != 1 and m != 1:
            return False
    return _all(a1 == a2)
