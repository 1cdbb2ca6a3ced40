"""Conversions between numbers: the scalar classes as constructors, and stores into arrays."""

from typing import Any

from .arithmetic.floats import is_infinite, is_nan
from .intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    imag_part,
    length_of,
    load,
    make_complex,
    real_part,
    shape_of,
    special,
    static_error,
    type_of,
)
from .numpy import creation, shapes
from .numpy.dtypes import greatest, int32, int64, kind, least, strong, uint64
from .strings import numbers

NUMBERS = ("python", "numpy", "wide")


def unwrapped(x: Any) -> Any:
    """The element of a zero-dimensional array. Anything else is left as it is."""
    return load(x, ()) if category(x) == "array" and length_of(shape_of(x)) == 0 else x


def _by_method(x: Any, *names: str) -> Any:
    """The result of the first of these methods that an instance has, or else `x` itself."""
    for name in names if category(x) == "other" else ():
        if special(x, name) is not None:
            return special(x, name)()
    return x


def number(x: Any) -> Any:
    x = unwrapped(x)
    if category(x) not in NUMBERS:
        static_error(f"expected a number, not {describe(x)}")
    return x


def real(x: Any) -> float:
    """An argument that Python takes as a float."""
    x = number(_by_method(x, "__float__", "__index__"))
    if kind(x) == "c":
        static_error(f"expected a real number, not {describe(x)}", "take `.real` or `abs()` of it")
    return _from_wide(x, float) if category(x) == "wide" else cast(x, float)


def index(x: Any) -> int:
    """An argument that Python takes as an int."""
    x = _by_method(unwrapped(x), "__index__")
    if category(x) not in NUMBERS or not (kind(x) in "ui" or type_of(x) is bool):
        is_float = category(x) in NUMBERS and kind(x) == "f"
        static_error(
            f"{describe(x)} cannot be interpreted as an integer",
            "convert it with `int(...)`, or divide with `//`" if is_float else "",
        )
    return x if category(x) == "wide" else _checked(x, int)


def element(value: Any, dtype: Any) -> Any:
    """What `a[i] = value` stores. NumPy checks the range, except from its scalars to unsigned."""
    to = strong(dtype)
    if category(value) == "array" and length_of(shape_of(value)) == 0:
        return unchecked(load(value, ()), to)
    if category(value) not in NUMBERS:
        static_error(f"cannot store {describe(value)} as one {dtype_of(to).name}")
    if category(value) == "numpy" and kind(to) != "i":
        return unchecked(value, to)
    return _checked(value, to)


def unchecked(x: Any, to: Any) -> Any:
    """The cast of `astype`. A float that is a little out of an integer's range wraps around."""
    if kind(x) not in "fc" or kind(to) not in "ui":
        return cast(x, to)
    x = real_part(x) if kind(x) == "c" else x
    if strong(to) is uint64:
        return cast(cast(x, int64), to) if x < 0 else cast(x, to)
    return cast(cast(x, int32 if greatest(to) <= greatest(int32) else int64), to)


def _checked(x: Any, to: Any) -> Any:
    if category(x) == "wide":
        return _from_wide(x, to)
    if type_of(x) is complex and kind(to) not in "bc":
        static_error(f"cannot convert complex to {dtype_of(to).name}", "take `.real` of it")
    if kind(to) not in "ui" or kind(x) == "b":
        # NumPy takes a Python int to float32 by way of a Python float.
        return cast(cast(x, float) if type_of(x) is int and kind(to) in "fc" else x, to)
    if kind(x) in "fc":
        return _truncated(cast(x, float), to)
    below = least(x) < least(to) and x < least(to)
    above = greatest(x) > greatest(to) and x > greatest(to)
    if below | above:
        raise OverflowError(f"Python integer {x} out of bounds for {dtype_of(to).name}")
    return cast(x, to)


def _truncated(x: float, to: Any) -> Any:
    # The float next below -2 ** 63 is 2048 away.
    below = least(to) - (2048 if strong(to) is int64 else 1)
    if not (x > cast(below, float)) & (x < cast(greatest(to) + 1, float)):
        if is_nan(x):
            raise ValueError("cannot convert float NaN to integer")
        if is_infinite(x):
            raise OverflowError("cannot convert float infinity to integer")
        raise OverflowError(f"{x} is out of bounds for {dtype_of(to).name}")
    return cast(x, to)


def _from_wide(x: Any, to: Any) -> Any:
    if kind(to) == "b":
        return cast(True, to)
    if kind(to) in "fc":
        if is_infinite(cast(x, float)):
            static_error("this int is too large to convert to a float")
        return cast(cast(x, float), to)
    if not least(to) <= x <= greatest(to):
        static_error(f"this int is out of bounds for {dtype_of(to).name}")
    return cast(x, to)


def construct(cls: Any, *args: Any) -> Any:
    """A call of a scalar class."""
    if length_of(args) == 0:
        return cast(0, cls)
    if length_of(args) == 2 and kind(cls) == "c":
        return cast(_from_parts(number(args[0]), number(args[1])), cls)
    if length_of(args) == 2 and cls is int:
        return numbers.read_int(args[0], args[1])
    if length_of(args) > 1:
        static_error(f"{dtype_of(cls).name} takes at most one argument here")
    x = args[0]
    if cls is bool:
        return cast(True if x else False, bool)  # noqa: SIM210 (this is what bool() is)
    if cls is int:
        x = _by_method(x, "__int__", "__index__")
    elif cls is float:
        x = _by_method(x, "__float__", "__index__")
    if category(x) in ("str", "bytes"):
        return _checked(numbers.read(cls, x), cls)
    if cls is not strong(cls):
        x = number(x)
        return x if cls is int and category(x) == "wide" else _checked(x, cls)
    x = unwrapped(x)
    if category(x) == "array" or shapes.is_collection(x):
        return creation.asarray(x, cls)
    return unchecked(x, cls) if category(x) == "numpy" else _checked(number(x), cls)


def _from_parts(x: Any, y: Any) -> complex:
    """`x + y * 1j`, where a real argument has no imaginary part to disturb a zero's sign."""
    z, w = _checked(x, complex), _checked(y, complex)
    return make_complex(
        real_part(z) - imag_part(w) if kind(y) == "c" else real_part(z),
        real_part(w) + imag_part(z) if kind(x) == "c" else real_part(w),
    )
