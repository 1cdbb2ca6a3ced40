"""Dataclasses. Their methods are made as functions of the class's module, so they may recurse."""

from collections.abc import Callable
from typing import Any

from .intrinsics import (
    ancestors,
    annotations_of,
    category,
    class_item,
    class_of,
    describe,
    forget_attribute,
    get_attribute,
    immutable,
    length_of,
    new_function,
    own_names,
    set_attribute,
    static_error,
    static_range,
    whole,
)
from .keywords import collected, shown
from .mixed_dicts import as_dict

__all__ = [
    "KW_ONLY", "MISSING", "FrozenInstanceError", "InitVar", "asdict", "astuple", "dataclass",
    "field", "fields", "is_dataclass", "replace",
]  # fmt: skip

MISSING = KW_ONLY = InitVar = NotImplemented

_PARTS = (
    "name", "default", "default_factory", "init", "repr", "hash", "compare", "kw_only", "is_stored",
)  # fmt: skip


class FrozenInstanceError(AttributeError):
    pass


class Field:
    """Its attributes are `_PARTS`. An `InitVar` is a field that is not stored."""


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    kw_only: Any = MISSING,
) -> Any:
    parts = ("", default, default_factory, init, repr, hash, compare, kw_only, True)
    return immutable(Field, _PARTS, parts)


def _declared(cls: Any, name: str, marker: str, kw_only: bool) -> Any:
    given = class_item(cls, name, MISSING)
    found = given if class_of(given) is Field else field(default=given)
    if category(found.default) in ("list", "array") or class_of(found.default) in (list, dict, set):
        static_error(f"the default of `{name}` can be changed", "use `field(default_factory=...)`")
    if found.default is MISSING:
        forget_attribute(cls, name)
    else:
        set_attribute(cls, name, found.default, True)
    middle = tuple(get_attribute(found, part) for part in _PARTS[1:-2])
    by_keyword = kw_only if found.kw_only is MISSING else found.kw_only
    return immutable(Field, _PARTS, (name, *middle, by_keyword, marker != "InitVar"))


def _with(fields: tuple[Any, ...], new: Any) -> tuple[Any, ...]:
    """A field that is declared again keeps its place."""
    if new.name in tuple(old.name for old in fields):
        return tuple(new if old.name == new.name else old for old in fields)
    return (*fields, new)


def _all_fields(cls: Any, kw_only: bool) -> tuple[Any, ...]:
    found: tuple[Any, ...] = ()
    for base in ancestors(cls)[:0:-1]:
        for inherited in class_item(base, "__dataclass_fields__", ()):
            found = _with(found, inherited)
    for name, marker in annotations_of(cls):
        if marker == "KW_ONLY":
            kw_only = True
        elif marker != "ClassVar":
            found = _with(found, _declared(cls, name, marker, kw_only))
    return found


def _parameter(it: Any) -> tuple[Any, ...]:
    is_required = it.default is MISSING and it.default_factory is MISSING
    return (it.name, it.kw_only) if is_required else (it.name, it.kw_only, it.default)


def _init(cls: Any, declared: tuple[Any, ...]) -> Any:
    taken = tuple(it for last in (False, True) for it in declared if it.init and it.kw_only == last)
    names = tuple(it.name for it in taken)
    stored = tuple(
        it for it in declared if it.is_stored and (it.init or length_of(_parameter(it)) == 3)
    )

    def run(values: tuple[Any, ...]) -> None:
        self, given = values[0], collected(names, values[1:])
        for k in static_range(length_of(stored)):
            value = given.get(stored[k].name, stored[k].default)
            if stored[k].default_factory is not MISSING and value is MISSING:
                value = stored[k].default_factory()
            set_attribute(self, stored[k].name, value, True)
        if hasattr(cls, "__post_init__"):
            self.__post_init__(*tuple(given[it.name] for it in declared if not it.is_stored))

    parameters = ((".self", False), *tuple(_parameter(it) for it in taken))
    return new_function(cls, "__init__", parameters, whole(run), tuple(it.name for it in stored))


@whole
def _values(instance: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(get_attribute(instance, name) for name in names)


def _add(cls: Any, name: str, count: int, run: Callable[..., Any]) -> None:
    """Gives the class a method with this many parameters, unless it has its own."""
    if name not in own_names(cls):
        parameters = (("self", False), ("other", False))[:count]
        set_attribute(cls, name, new_function(cls, name, parameters, lambda it: run(*it)), True)


def _add_comparison(cls: Any, name: str, names: tuple[str, ...], test: Callable[..., Any]) -> None:
    def compare(a: Any, b: Any) -> Any:
        if class_of(b) is not class_of(a):
            return NotImplemented
        return test(_values(a, names), _values(b, names))

    _add(cls, name, 2, compare)


def _refuse_assignment(_: Any, name: str) -> None:
    raise FrozenInstanceError(f"cannot assign to field '{name}'")


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
) -> Any:
    def process(cls: Any) -> Any:
        declared = _all_fields(cls, kw_only)
        set_attribute(cls, "__dataclass_fields__", declared, True)
        if init and "__init__" not in own_names(cls):
            set_attribute(cls, "__init__", _init(cls, declared), True)
        if repr:
            listed = tuple(it.name for it in fields(cls) if it.repr)
            _add(cls, "__repr__", 1, lambda x: shown(describe(x), listed, _values(x, listed)))
        compared = tuple(it.name for it in fields(cls) if it.compare)
        if eq:
            _add_comparison(cls, "__eq__", compared, lambda a, b: a == b)
        if order:
            _add_comparison(cls, "__lt__", compared, lambda a, b: a < b)
            _add_comparison(cls, "__le__", compared, lambda a, b: a <= b)
            _add_comparison(cls, "__gt__", compared, lambda a, b: a > b)
            _add_comparison(cls, "__ge__", compared, lambda a, b: a >= b)
        hashed = tuple(
            it.name for it in fields(cls) if (it.compare if it.hash is None else it.hash)
        )
        if unsafe_hash or (eq and frozen):
            _add(cls, "__hash__", 1, lambda x: _values(x, hashed))
        elif eq and "__hash__" not in own_names(cls):
            set_attribute(cls, "__hash__", None, True)
        if frozen:
            set_attribute(cls, "_frozen_", _refuse_assignment, True)
        if match_args and "__match_args__" not in own_names(cls):
            positional = tuple(it.name for it in declared if it.init and not it.kw_only)
            set_attribute(cls, "__match_args__", positional, True)
        return cls

    return process if cls is None else process(cls)


def is_dataclass(obj: Any) -> bool:
    return category(obj) in ("class", "other") and hasattr(obj, "__dataclass_fields__")


def fields(class_or_instance: Any) -> tuple[Any, ...]:
    if not is_dataclass(class_or_instance):
        static_error(f"{describe(class_or_instance)} is not a dataclass")
    return tuple(it for it in class_or_instance.__dataclass_fields__ if it.is_stored)


@whole
def replace(obj: Any, /, **changes: Any) -> Any:
    kept = tuple(it.name for it in fields(obj) if it.init and it.name not in changes)
    return type(obj)(**collected(kept, _values(obj, kept)), **changes)


def _copied(value: Any, convert: Callable[[Any], Any]) -> Any:
    if is_dataclass(value):
        return convert(value)
    if category(value) == "tuple":
        return tuple(_copied(item, convert) for item in value)
    if class_of(value) is list:
        return list(map(lambda item: _copied(item, convert), value))  # noqa: C417
    return value.copy() if category(value) == "array" or class_of(value) in (dict, set) else value


def _converted(obj: Any, convert: Callable[[Any], Any]) -> tuple[Any, ...]:
    return tuple(_copied(get_attribute(obj, it.name), convert) for it in fields(obj))


def astuple(obj: Any) -> tuple[Any, ...]:
    return _converted(obj, astuple)


def asdict(obj: Any) -> Any:
    return as_dict(tuple(it.name for it in fields(obj)), _converted(obj, asdict))
