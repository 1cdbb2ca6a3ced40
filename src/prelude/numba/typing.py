"""The types of values and of dtypes."""

from typing import Any

from ..conversion import NUMBERS
from ..intrinsics import category, class_of, layout_of, length_of, shape_of
from ..protocols import plain
from . import types

__all__ = ["from_dtype", "typeof"]


def from_dtype(dtype: Any) -> Any:
    return types.pyobject if category(dtype) == "other" else types.number(dtype)


def typeof(val: Any) -> Any:
    """Where the compiler infers what an object holds, this is the type that takes any value."""
    what = category(val)
    if what in NUMBERS:
        return types.number("uint64" if what == "wide" else val)
    if what == "array":
        layout = layout_of(val) if layout_of(val) in ("C", "F") else "A"
        return types.Array(types.number(val), length_of(shape_of(val)), layout)
    if category(plain(val)) == "tuple":
        return types.Tuple(tuple(typeof(item) for item in plain(val)))
    if what == "other" and hasattr(class_of(val), "class_type"):
        return val.class_type.instance_type
    return types.none if val is None else types.string if what == "str" else types.pyobject
