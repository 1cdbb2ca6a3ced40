"""Instances of the user's classes as recipes, since the source and compiled code each have their
own classes."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pycc_bytecode import classes
from pycc_bytecode.signatures import COPIED, Overload, Type

ClassOf = Callable[[classes.Description], Any]


class Exported(NamedTuple):
    """The members of an exported class, or of a generator."""

    constructors: list[Overload]
    methods: list[tuple[str, Overload]]
    attributes: dict[str, Type]


# By the description of each class.
Catalogue = dict[str, Exported]


def catalogue_of(exports: list[dict[str, Any]]) -> Catalogue:
    found: Catalogue = {}
    for export in (it for it in exports if it["member"]):
        (description, role), name = export["member"], export["symbol"].rpartition(".")[2]
        own = found.setdefault(description, Exported([], [], {}))
        for overload in map(Overload.read, export["overloads"]):
            if role == "constructor":
                own.constructors.append(overload)
            elif role == "method":
                own.methods.append((name, overload))
            elif role == "getter":
                own.attributes[name] = overload.result
    return found


@dataclass(frozen=True)
class Instance:
    ty: Type
    # Its fields, the name of a member of an enum, or the arguments of a constructor.
    parts: tuple[Any, ...]
    # The methods that are called on it next, each with its arguments.
    history: tuple[tuple[str, tuple[Any, ...]], ...] = ()


def realised(value: Any, class_of: ClassOf) -> Any:
    """A copy with an instance for each recipe. Arrays are not copied."""
    if type(value) in (tuple, list, set):
        return type(value)(realised(item, class_of) for item in value)
    if type(value) is dict:
        return dict(realised(item, class_of) for item in value.items())
    if not isinstance(value, Instance):
        return value
    kind = class_of(classes.Description(value.ty.description))
    parts = realised(value.parts, class_of)
    if value.ty.form == "enum":
        return kind[parts[0]]
    if value.ty.form == "dataclass":
        made = object.__new__(kind)
        for name, part in zip(value.ty.names, parts, strict=True):
            object.__setattr__(made, name, part)
        return made
    made = kind(*parts)
    for name, arguments in value.history:
        with contextlib.suppress(Exception):
            getattr(made, name)(*realised(arguments, class_of))
    return made


def stand_in(wanted: classes.Description) -> Any:
    """A class whose instances a signature takes, and that runs none of the user's code."""
    return like(wanted.text)


@cache
def like(description: str) -> Any:
    wanted = classes.Description(description)
    if wanted.kind != "class":
        return classes.made_like(wanted, __name__)
    return type(wanted.name, (), {"_pycc_description": description, "__init__": lambda *_: None})


def as_recipe(ty: Type, value: Any, convert: Callable[[Type, Any], Any]) -> Any:
    """A value that has the type, with `convert` applied to each of its parts."""
    match ty.form:
        case "tuple" | "namedtuple":
            parts = tuple(map(convert, ty.items, value))
            return parts if ty.form == "tuple" else Instance(ty, parts)
        case "dataclass":
            fields = zip(ty.items, ty.names, strict=True)
            return Instance(ty, tuple(convert(it, getattr(value, name)) for it, name in fields))
        case "enum":
            return Instance(ty, (value.name,))
        case "dict":
            return {convert(ty.items[0], k): convert(ty.items[1], v) for k, v in value.items()}
        case "list" | "set" | "longtuple":
            return COPIED[ty.form](convert(ty.items[0], item) for item in value)
        case "optional" if value is not None:
            return convert(ty.items[0], value)
    return value
