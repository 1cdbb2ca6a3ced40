"""Recipes for classes, and for the objects of Python and NumPy that are not plain data."""

import abc
import enum
import functools
import sys
import typing
from collections.abc import Iterator
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from .steps import Call, Class, Prelude

# As bases, they add nothing that compiled code would do.
IDLE = object, abc.ABC, typing.Generic
DTYPES = {"b1", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8", "c8", "c16"}


def recipe_of(value: Any) -> object:
    """None if there is none. That of a class is `class_recipe`."""
    kind = type(value)
    if isinstance(value, enum.Enum):
        return Call(kind, (value.value,))
    if isinstance(value, tuple) and hasattr(kind, "_fields") and not hasattr(value, "__dict__"):
        return Prelude("named_tuples", "restored")(kind, tuple(value))
    if kind is functools.partial:
        return Call(functools.partial, (value.func, *value.args), value.keywords)
    if kind is property:
        return Call(property, (value.fget, value.fset))
    if kind in (staticmethod, classmethod):
        return Call(kind, (value.__func__,))
    return records_recipe(value)


def name_of(dtype: Any) -> str | None:
    name = f"{dtype.kind}{dtype.itemsize}"
    return name if name in DTYPES and dtype.isnative else None


def records_recipe(value: Any) -> object:
    if not (np := sys.modules.get("numpy")):
        return None
    if isinstance(value, np.dtype) and value.names:
        found = [(name, *value.fields[name][:2]) for name in value.names]
        fields = tuple((name, it.base, it.shape, offset) for name, it, offset in found)
        if all(name_of(field[1]) for field in fields):
            return Prelude("numpy.records", "with_layout")(fields, value.itemsize)
    has_dtype = type(value) in (np.ndarray, np.recarray, np.void, np.record)
    if has_dtype and (dtype := records_recipe(value.dtype)):
        rows = np.asarray(value, order="C").view(np.dtype(("u1", (value.itemsize,))))
        return Prelude("numpy.records", "over")(rows, dtype)
    return None


def class_recipe(cls: Any) -> object:
    """None for a class with a metaclass, which may do anything."""
    if type(cls) not in (type, abc.ABCMeta, enum.EnumType):
        return None
    attributes = dict(own_attributes(cls))
    if tuple in cls.__bases__ and (fields := getattr(cls, "_fields", None)) is not None:
        named = Class(cls, [Prelude("named_tuples", "Named")], attributes)
        return Prelude("named_tuples", "furnish")(named, fields, cls.__new__.__defaults__ or ())
    if isinstance(cls, enum.EnumType):
        members: Any = cls.__members__
        methods = {name: it for name, it in attributes.items() if is_method(it)}
        attributes = methods | {name: it.value for name, it in members.items()}
    elif abstract := getattr(cls, "__abstractmethods__", None):
        attributes["__abstractmethods__"] = tuple(sorted(abstract))
    elif isinstance(cls, abc.ABCMeta):
        attributes["__abstractmethods__"] = ()
    return Class(cls, [base for base in cls.__bases__ if base not in IDLE], attributes)


def own_attributes(cls: type) -> Iterator[tuple[str, object]]:
    """Without those that Python and its library add."""
    for name, value in vars(cls).items():
        function = getattr(value, "__func__", value) if is_method(value) else None
        if isinstance(function, FunctionType):
            home = function.__globals__.get("__name__", "")
            is_added = home in ("collections", "enum") or home.startswith("namedtuple_")
        else:
            is_special = name[0] == name[-1] == "_" and name not in ("__hash__", "__match_args__")
            is_field = name in getattr(cls, "_fields", ()) and issubclass(cls, tuple)
            is_slot = isinstance(value, GetSetDescriptorType | MemberDescriptorType)
            is_added = is_special or is_field or is_slot or name in ("_abc_impl", "_fields")
        if not is_added:
            yield name, value


def is_method(value: object) -> bool:
    return type(value) in (FunctionType, property, staticmethod, classmethod)
