"""`jitclass`. The class stays what it is, but its methods are jitted and its fields have types."""

from typing import Any

from ..intrinsics import (
    ancestors,
    annotated_types,
    category,
    class_item,
    declare_fields,
    describe,
    immutable,
    jitted,
    own_names,
    record,
    sealed,
    set_attribute,
    static_error,
    unsealed,
)
from ..protocols import property, staticmethod
from .signatures import pairs, spelt
from .types import Instance, Number, Optional


def jitclass(cls_or_spec: Any = None, spec: Any = None) -> Any:
    if category(cls_or_spec) == "class":
        return _declared(cls_or_spec, spec)
    return lambda cls: _declared(cls, spec if cls_or_spec is None else cls_or_spec)


def _declared(cls: Any, spec: Any) -> Any:
    if category(cls) != "class":
        static_error(f"`jitclass` takes a class, not `{describe(cls)}`")
    fields = () if spec is None else pairs(spec, "the spec of a jitclass")
    for owner in ancestors(cls):
        for name, annotation in annotated_types(owner):
            if name not in tuple(field[0] for field in fields):
                fields += ((name, spelt(*annotation)),)
        for name in own_names(owner):
            set_attribute(cls, name, _member(class_item(cls, name)), True)
    instance_type = immutable(Instance, ("_class",), (cls,))
    set_attribute(cls, "class_type", record(instance_type=instance_type), True)
    set_attribute(cls, "_field_types_", sealed(fields), True)
    return cls


def _member(member: Any) -> Any:
    if category(member) == "function":
        return jitted(member, record())
    if category(member) != "other" or not hasattr(member, "__get__"):
        return member
    if hasattr(member, "fget"):
        return property(_member(member.fget), _member(getattr(member, "fset", None)))
    return staticmethod(_member(member.__call__)) if callable(member) else member


def started(instance: Any, fields: Any) -> tuple[str, ...]:
    """Prepares a new instance, whose numbers are zero. Gives the fields that this assigns."""
    declare_fields(instance, fields)
    names: tuple[str, ...] = ("_field_types_",)
    for name, declared in unsealed(fields):
        if isinstance(declared, (Number, Optional)):
            set_attribute(instance, name, 0 if isinstance(declared, Number) else None, True)
            names += (name,)
    return names
