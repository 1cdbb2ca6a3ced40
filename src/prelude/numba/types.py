"""Numba's type objects. Each is an immutable instance that holds only constants.

`_distance(value)` says how far a value is from having the type: 0 if it has it, more for a conversion,
and None if there is none. `_convert(value)` does that conversion.
"""

from typing import Any, Self

from ..conversion import NUMBERS, unwrapped
from ..intrinsics import (
    cast,
    category,
    class_of,
    describe,
    dtype_of,
    immutable,
    length_of,
    promote,
    shape_of,
    static_error,
    static_range,
)
from ..keywords import joined
from ..numpy.dtypes import greatest, kind, least, strong
from ..numpy.elementwise.custom import parameter_class
from ..protocols import plain
from .instances import *
from .rules.casts import narrowed

__all__ = [
    "Array", "Boolean", "Complex", "DictType", "Float", "FunctionType", "Integer", "List",
    "ListType", "NamedTuple", "NamedUniTuple", "NoneType", "Number", "Omitted", "Optional", "Set",
    "Tuple", "UniTuple", "UnicodeType", "pyobject", "string", "unicode_type",
]  # fmt: skip

# Numba prefers any number of conversions of one sort to a single one of the next.
PROMOTED, SAFE, UNSAFE = 1, 1 << 10, 1 << 20


class Signature:
    """`return_type` is None where it is to be inferred."""

    return_type: Any
    args: tuple[Any, ...]

    def __new__(cls, return_type: Any, args: tuple[Any, ...]) -> Self:
        return immutable(cls, ("return_type", "args"), (return_type, args))


class Type:
    """On its own, a type that takes any value as it is."""

    def __call__(self, *args: Any) -> Any:
        if length_of(args) == 1 and not isinstance(args[0], Type):
            return converted(self, args[0])
        return Signature(self, args)

    def __getitem__(self, index: Any) -> Any:
        axes = index if category(index) == "tuple" else (index,)
        if False in tuple(category(axis) == "slice" for axis in axes):
            static_error("an array type is written with slices, as in `float64[:, ::1]`")
        layout = "C" if axes[-1].step == 1 else "F" if axes[0].step == 1 else "A"
        return Array(self, length_of(axes), layout)

    def __eq__(self, other: object) -> Any:
        return class_of(other) is class_of(self) and self._name() == other._name()  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return self._name()

    def holds(self, value: Any) -> Any:
        """`isinstance` asks this."""
        return self._distance(value) == 0

    def _name(self) -> str:
        return "any"

    def _distance(self, value: Any) -> int | None:
        return 0

    def _convert(self, value: Any) -> Any:
        return value


def converted(to: Any, value: Any) -> Any:
    if to._distance(value) is None:
        static_error(f"cannot convert `{describe(value)}` to the declared type `{to._name()}`")
    return to._convert(value)


def as_type(x: Any) -> Any:
    """A type, or the one for a class or a dtype."""
    if category(x) in ("type", "dtype"):
        return number(x)
    if category(x) == "class" and hasattr(x, "class_type"):
        return x.class_type.instance_type
    if not isinstance(x, Type):
        static_error(f"expected one of Numba's types, not `{describe(x)}`")
    return x


def listed(types: tuple[Any, ...]) -> str:
    return joined(tuple(it._name() for it in types))


def total_distance(types: tuple[Any, ...], values: tuple[Any, ...]) -> int | None:
    distances = tuple(types[k]._distance(values[k]) for k in static_range(length_of(types)))
    return None if None in distances else sum(distances)


class Number(Type):
    """To NumPy it is `_class`, so it serves as a dtype."""

    _class: Any

    def __call__(self, *args: Any) -> Any:
        if length_of(args) == 1 and category(args[0]) in ("array", "list", "tuple"):
            return self._class(args[0])
        return super().__call__(*args)

    @property
    def name(self) -> str:
        return self._name()

    @property
    def bitwidth(self) -> int:
        return 8 * dtype_of(self._class).itemsize

    def _plain_(self) -> Any:
        return self._class

    def _name(self) -> str:
        return dtype_of(self._class).name

    def _distance(self, value: Any) -> int | None:
        value, to = unwrapped(plain(value)), self._class
        if category(value) not in NUMBERS or (kind(value) == "c" and kind(to) not in "bc"):
            return None
        if strong(value) is to:
            return 0
        is_safe = promote(strong(value), to) is to
        return UNSAFE if not is_safe else PROMOTED if kind(value) == kind(to) else SAFE

    def _convert(self, value: Any) -> Any:
        return cast(narrowed(unwrapped(plain(value)), self._class), parameter_class(self._class))


class Boolean(Number):
    """`boolean`."""


class Integer(Number):
    @property
    def signed(self) -> Any:
        return kind(self._class) == "i"

    @property
    def minval(self) -> int:
        return least(self._class)

    @property
    def maxval(self) -> int:
        return greatest(self._class)


class Float(Number):
    """`float32` and `float64`."""


class Complex(Number):
    """`complex64` and `complex128`."""


def number(dtype: Any) -> Any:
    """The type of a number, or the one for a dtype or a class."""
    letter = kind(dtype)
    cls = (
        Integer
        if letter in "ui"
        else Float
        if letter == "f"
        else Boolean
        if letter == "b"
        else Complex
    )
    return immutable(cls, ("_class",), (strong(dtype),))


class Array(Type):
    dtype: Any
    layout: str
    # A None for each axis: unlike a number, that stays a constant wherever it goes.
    _axes: tuple[None, ...]

    def __new__(
        cls, dtype: Any, ndim: int, layout: str, readonly: Any = False, aligned: Any = True
    ) -> Self:
        return immutable(cls, ("dtype", "_axes", "layout"), (dtype, (None,) * ndim, layout))

    @property
    def ndim(self) -> int:
        return length_of(self._axes)

    def _name(self) -> str:
        return f"array({self.dtype._name()}, {self.ndim}d, {self.layout})"

    def _distance(self, value: Any) -> int | None:
        """Compiled code takes any layout, whichever is declared."""
        if not isinstance(self.dtype, Number):
            return 0 if category(value) == "other" else None
        if category(value) != "array" or length_of(shape_of(value)) != self.ndim:
            return None
        return 0 if strong(value) is self.dtype._class else None


class Tuple(Type):
    types: tuple[Any, ...]

    def __new__(cls, types: Any) -> Self:
        return immutable(cls, ("types",), (tuple(types),))

    def _name(self) -> str:
        return f"Tuple({listed(self.types)})"

    def _distance(self, value: Any) -> int | None:
        items = plain(value)
        if category(items) != "tuple" or length_of(items) != length_of(self.types):
            return None
        return total_distance(self.types, items)

    def _convert(self, value: Any) -> Any:
        positions = static_range(length_of(self.types))
        items = tuple(self.types[k]._convert(plain(value)[k]) for k in positions)
        return items if category(value) == "tuple" else class_of(value)(*items)


def UniTuple(dtype: Any, count: int) -> Any:
    return Tuple((dtype,) * count)


def NamedTuple(types: Any, cls: Any) -> Any:
    return Tuple(types)


def NamedUniTuple(dtype: Any, count: int, cls: Any) -> Any:
    return UniTuple(dtype, count)


class Optional(Type):
    type: Any

    def __new__(cls, typ: Any) -> Self:
        return immutable(cls, ("type",), (typ,))

    def _name(self) -> str:
        return f"optional({self.type._name()})"

    def _distance(self, value: Any) -> int | None:
        distance = 0 if value is None else self.type._distance(value)
        return None if distance is None else distance + PROMOTED

    def _convert(self, value: Any) -> Any:
        return None if value is None else self.type._convert(value)


class NoneType(Type):
    def _name(self) -> str:
        return "none"

    def _distance(self, value: Any) -> int | None:
        return 0 if value is None else None


class UnicodeType(Type):
    def _name(self) -> str:
        return "unicode_type"

    def _distance(self, value: Any) -> int | None:
        return 0 if category(value) == "str" else None


class ListType(Type):
    item_type: Any

    def __new__(cls, dtype: Any, reflected: Any = False) -> Self:
        return immutable(cls, ("item_type",), (dtype,))

    def _name(self) -> str:
        return f"ListType[{self.item_type._name()}]"

    def _distance(self, value: Any) -> int | None:
        return 0 if class_of(value) is list else None


class DictType(Type):
    key_type: Any
    value_type: Any

    def __new__(cls, keyty: Any, valty: Any) -> Self:
        return immutable(cls, ("key_type", "value_type"), (keyty, valty))

    def _name(self) -> str:
        return f"DictType[{self.key_type._name()}, {self.value_type._name()}]"

    def _distance(self, value: Any) -> int | None:
        return 0 if isinstance(value, dict) else None


class Instance(Type):
    """The `instance_type` of a jitclass."""

    _class: Any

    def _name(self) -> str:
        return self._class.__name__

    def _distance(self, value: Any) -> int | None:
        return 0 if class_of(value) is self._class else None


class Deferred(Type):
    def define(self, typ: Any) -> None:
        """The compiler infers what a field holds, so it need not be told."""


def Omitted(value: Any) -> Any:
    """A default is as near to this as can be, and anything else is nearer to its own type."""
    return Optional(pyobject)


def FunctionType(signature: Any) -> Any:
    """A function that is passed on is compiled for whatever it is called with."""
    return pyobject


def Set(dtype: Any, reflected: Any = False) -> Any:
    return pyobject


List = ListType

pyobject = immutable(Type, (), ())
unicode_type = string = immutable(UnicodeType, (), ())
