"""Named tuples, which are immutable instances."""

from typing import Any

from .intrinsics import (
    category,
    class_of,
    get_attribute,
    immutable,
    is_constant,
    length_of,
    new_class,
    new_function,
    set_attribute,
    static_error,
    static_range,
    whole,
    words_of,
)
from .keywords import shown
from .mixed_dicts import as_dict
from .wrappers import Wrapper


class Named(Wrapper):
    _fields: tuple[str, ...]

    def _plain_(self) -> tuple[Any, ...]:
        return tuple(get_attribute(self, name) for name in self._fields)

    def __mul__(self, count: int) -> tuple[Any, ...]:
        return self._plain_() * count

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return shown(class_of(self).__name__, self._fields, self._plain_())

    @classmethod
    def _make(cls, iterable: Any) -> Any:
        def make(values: tuple[Any, ...]) -> Any:
            return immutable(cls, cls._fields, values)

        return new_function(None, "_make", _parameters(cls._fields, ()), make)(*iterable)

    @whole
    def _replace(self, /, **changes: Any) -> Any:
        for name in changes:
            if name not in self._fields:
                static_error(f"`{class_of(self).__name__}` has no field `{name}`")
        values = tuple(changes.get(name, get_attribute(self, name)) for name in self._fields)
        return immutable(class_of(self), self._fields, values)

    def _asdict(self) -> Any:
        return as_dict(self._fields, self._plain_())


def _parameters(names: tuple[str, ...], defaults: tuple[Any, ...]) -> tuple[Any, ...]:
    first = length_of(names) - length_of(defaults)
    return tuple(
        (names[k], False) if k < first else (names[k], False, defaults[k - first])
        for k in static_range(length_of(names))
    )


def furnish(cls: Any, names: tuple[str, ...], defaults: tuple[Any, ...]) -> Any:
    """The defaults are those of the last fields."""

    def new(values: tuple[Any, ...]) -> Any:
        return immutable(values[0], names, values[1:])

    parameters = ((".cls", False), *_parameters(names, defaults))
    set_attribute(cls, "__new__", new_function(None, "__new__", parameters, whole(new)), True)
    set_attribute(cls, "_fields", names, True)
    set_attribute(cls, "__match_args__", names, True)
    set_attribute(cls, "_defaults_", defaults, True)
    return cls


def restored(cls: Any, values: tuple[Any, ...]) -> Any:
    """An instance that a running Python has, whatever `__new__` would make of its fields."""
    return immutable(cls, cls._fields, values)


def namedtuple(typename: str, field_names: Any, *, defaults: Any = None) -> Any:
    if not is_constant((typename, field_names)):
        static_error("the names of a named tuple must be known at build time")
    names = words_of(field_names) if category(field_names) == "str" else tuple(field_names)
    given = () if defaults is None else tuple(defaults)
    return furnish(new_class(typename, Named, names), names, given)
