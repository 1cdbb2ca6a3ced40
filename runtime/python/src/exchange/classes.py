"""The Python classes of a module: the source's own where they can be had, and else like ones."""

import os
import sys

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType
    from typing import Any

# For the source of each structured dtype: it, and a dtype of as many bytes.
dtypes: "dict[str, tuple[Any, Any]]" = {}


class Description:
    """`parts` has each field's default or Ellipsis, or the value of each member of an enum."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.kind, self.home, self.name, self.doc, self.parts = eval(text, {})


def parts(description: str, found: "Any") -> "tuple[Any, ...] | None":
    """The members of a class that is like the described one, or the names of its fields."""
    wanted = Description(description)
    if wanted.kind == "dict":
        return tuple(wanted.parts) if found is dict else None
    if not isinstance(found, type) or found.__name__ != wanted.name:
        return None
    if wanted.kind.endswith("Enum"):
        named = getattr(found, "__members__", {}).items()
        members = {name: member for name, member in named if member.name == name}
        return tuple(members.values()) if list(members) == list(wanted.parts) else None
    if wanted.kind == "NamedTuple":
        names = getattr(found, "_fields", None) if issubclass(found, tuple) else None
    elif hasattr(found, "__dataclass_fields__"):
        import dataclasses

        names = tuple(field.name for field in dataclasses.fields(found))
    else:
        return None
    return names if names == tuple(wanted.parts) else None


def home_of(wanted: Description) -> "ModuleType | None":
    """The source's module. That may be the running script, and it may not be installed."""
    import importlib

    script = getattr(sys.modules.get("__main__"), "__file__", None) or ""
    if wanted.home not in sys.modules and script.endswith(
        os.path.join(os.sep, *wanted.home.split(".")) + ".py"
    ):
        return sys.modules["__main__"]
    try:
        return importlib.import_module(wanted.home)
    except Exception:  # noqa: BLE001
        return None


def made_like(wanted: Description, module: str) -> "Any":
    import collections
    import dataclasses
    import enum

    if wanted.kind.endswith("Enum"):
        members = {name: object() if it is ... else it for name, it in wanted.parts.items()}
        made = getattr(enum, wanted.kind)(wanted.name, members)
    else:
        is_tuple, frozen = wanted.kind == "NamedTuple", wanted.kind == "frozen dataclass"
        make: Any = collections.namedtuple if is_tuple else dataclasses.make_dataclass
        made = make(wanted.name, list(wanted.parts), **({"frozen": True} if frozen else {}))
        values = list(wanted.parts.values())
        required = max((at + 1 for at, value in enumerate(values) if value is ...), default=0)
        (made.__new__ if is_tuple else made.__init__).__defaults__ = tuple(values[required:])
    made.__module__, made.__doc__ = module, wanted.doc
    return made


def class_of(description: str, module: "ModuleType") -> "Any":
    known = vars(module).setdefault("_pycc_classes", {})
    if description not in known:
        wanted = Description(description)
        if wanted.kind == "dict":
            return known.setdefault(description, dict)
        home = None if wanted.home == module.__name__ else home_of(wanted)
        found = vars(home).get(wanted.name) if home else None
        is_like = parts(description, found) is not None
        known.setdefault(description, found if is_like else made_like(wanted, module.__name__))
    return known[description]


def expose(description: str, module: "ModuleType") -> None:
    """Give the module a class, which is looked for only when it is first used."""
    exposed = vars(module).setdefault("_pycc_exposed", {})
    exposed.setdefault(Description(description).name, description)

    def attribute(name: str) -> "Any":
        if name not in exposed:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return class_of(exposed[name], module)

    vars(module)["__getattr__"] = attribute


def dtypes_of(source: str) -> "tuple[Any, Any]":
    if source not in dtypes:
        import numpy as np

        dtype = np.dtype(eval(source, {}))
        dtypes[source] = dtype, np.dtype(("u1", (dtype.itemsize,)))
    return dtypes[source]


def as_bytes(source: str, value: "Any") -> "Any":
    """A view with one more axis, or None unless the value has these records."""
    (dtype, row), np = dtypes_of(source), sys.modules["numpy"]
    is_plain = type(value) in (np.ndarray, np.recarray, np.void, np.record)
    return np.asarray(value).view(row) if is_plain and value.dtype == dtype else None


def as_records(source: str, data: "Any") -> "Any":
    records, base = data.view(dtypes_of(source)[0])[..., 0], data.base
    if getattr(base, "dtype", None) == records.dtype and records.ndim:
        is_same = base.__array_interface__ == records.__array_interface__
        return base if is_same else records
    return records[()]


def furnish(module: "ModuleType", made: type, members: "Iterable[tuple[str, Any]]") -> None:
    """Give an exported class its members, each a role and a function, and add it to the module."""
    for role, function in members:
        name = function.__name__
        if role == "getter":
            function = property(function)
        elif role == "setter":
            function = vars(made)[name].setter(function)
        elif role == "static":
            function = staticmethod(function)
        setattr(made, name, function)
    if "__eq__" in vars(made) and "__hash__" not in vars(made):
        made.__hash__ = None  # type: ignore[assignment, method-assign]
    if made.__name__.isidentifier():
        setattr(module, made.__name__, made)
        module.__all__.append(made.__name__)
