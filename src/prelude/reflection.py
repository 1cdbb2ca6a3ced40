"""`hasattr` and `getattr`. They answer for CPython's types, which differ from the prelude's."""

from typing import Any

from .intrinsics import category, describe, get_attribute, static_error
from .numpy.dtypes import kind

_SIZED = "__len__ __iter__ __getitem__ __contains__"
_SPECIAL = f"{_SIZED} __setitem__ __array__ __call__ __float__ __index__ __int__ __next__"

# Attributes that compiled code cannot read.
_OF_NUMPY = (
    "__array__ __getitem__ __float__ __int__ base byteswap data device dump dumps getfield resize "
    "setfield to_device tofile"
)
_OF_NUMPY_SCALARS = (
    "argmax argmin argsort choose compress cumprod cumsum diagonal fill flags flat flatten nbytes "
    "nonzero prod put ravel repeat reshape searchsorted setflags sort squeeze std strides swapaxes "
    "take tobytes trace transpose var"
)
_OF_INTEGERS = "__index__ numerator denominator"

# Methods that the prelude gives to all numbers.
_ARRAY_METHODS = "all any astype clip conj copy item max mean min round sum tolist view"


def _is_among(name: str, names: str) -> bool:
    return f" {name} " in f" {names} "


def _hidden(x: Any) -> str:
    """What a built-in value has in CPython alone."""
    what = category(x)
    if what == "array":
        return f"{_OF_NUMPY} {_SIZED} __setitem__ __index__ ctypes"
    if what == "numpy":
        own = _OF_INTEGERS if kind(x) in "ui" else "as_integer_ratio" if kind(x) == "f" else ""
        return (
            f"{_OF_NUMPY} {_OF_NUMPY_SCALARS} {own} {'hex fromhex' if isinstance(x, float) else ''}"
        )
    if what == "python" and kind(x) != "c":
        own = "hex fromhex" if kind(x) == "f" else f"{_OF_INTEGERS} from_bytes"
        return f"__float__ __int__ as_integer_ratio {own}"
    if what in ("tuple", "str", "bytes") or isinstance(x, list):
        return _SIZED
    if what == "range":
        return f"{_SIZED} count index"
    return "indices" if what == "slice" else "__call__" if what == "function" else ""


def _invented(x: Any) -> str:
    """What a built-in value has in the prelude alone."""
    what = category(x)
    if what == "python":
        methods = "" if kind(x) in "bi" else "bit_count bit_length to_bytes"
        return f"{_ARRAY_METHODS} {methods} {'' if kind(x) == 'f' else 'is_integer'}"
    if what == "numpy":
        return f"bit_length to_bytes {'' if kind(x) in 'ui' else 'bit_count'}" + (
            "" if kind(x) in "uif" else " is_integer"
        )
    return "__array__" if isinstance(x, list) else ""


def _is_builtin(x: Any) -> bool:
    return category(x) in (
        "python", "numpy", "array", "tuple", "list", "range", "slice", "str", "bytes", "function",
    ) or (category(x) == "other" and isinstance(x, list))  # fmt: skip


def _require_known(x: Any, name: str) -> None:
    if " __" in f" {name}" and not _is_among(name, _SPECIAL):
        static_error(f"pycc does not know whether `{describe(x)}` has `{name}`", "use isinstance()")


def getattr(obj: Any, name: str, default: Any = ..., /) -> Any:
    if category(default) == "ellipsis":
        return get_attribute(obj, name)
    if _is_builtin(obj):
        _require_known(obj, name)
        if _is_among(name, _invented(obj)):
            return default
        if _is_among(name, _hidden(obj)):
            return get_attribute(obj, name)
    return get_attribute(obj, name, lambda: default)


def hasattr(obj: Any, name: str, /) -> bool:
    if _is_builtin(obj):
        _require_known(obj, name)
        if _is_among(name, f"{_hidden(obj)} {_invented(obj)}"):
            return _is_among(name, _hidden(obj))
    return get_attribute(obj, name, lambda: NotImplemented) is not NotImplemented
