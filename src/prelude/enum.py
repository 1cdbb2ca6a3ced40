"""Enumerations.

A member is an immutable instance with one int, its *key*. That is its value in a class of ints or of
flags, and otherwise its position. The class keeps the names and the values in tuples.
"""

from typing import Any

from .intrinsics import (
    ancestors,
    category,
    class_item,
    class_of,
    describe,
    fields_of,
    get_attribute,
    immutable,
    is_constant,
    length_of,
    new_class,
    new_instance,
    own_names,
    set_attribute,
    static_error,
    static_range,
    words_of,
)
from .keywords import collected
from .protocols import nothing
from .wrappers import Wrapper

__all__ = ["Enum", "Flag", "IntEnum", "IntFlag", "StrEnum", "auto", "unique"]


class auto:
    def __new__(cls) -> Any:
        return immutable(cls, (), ())


def _member(cls: Any, key: int) -> Any:
    return immutable(cls, ("_key_",), (key,))


def position_of(member: Any) -> int:
    if not member._is_keyed_by_value_:
        return member._key_
    position = 0
    for k in static_range(length_of(member._values_)):
        position = k if member._key_ == member._values_[k] else position
    return position


def _is_member(name: str, value: Any) -> bool:
    is_reserved = name[0] == "_" and (name[-1] == "_" or "__" in name)
    is_descriptor = category(value) == "other" and hasattr(value, "__get__")
    return not (is_reserved or is_descriptor or category(value) in ("function", "class"))


def _populate(cls: Any, given: tuple[tuple[str, Any], ...]) -> Any:
    """A name whose value an earlier one has is its alias."""
    names: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()
    members: tuple[Any, ...] = ()
    for name, written in given:
        value = cls._next_value_(name, values) if class_of(written) is auto else written
        if not is_constant(value):
            static_error(f"the value of `{name}` must be known at build time")
        if value not in values:
            key = int(value) if cls._is_keyed_by_value_ else length_of(values)
            names, values, members = (*names, name), (*values, value), (*members, _member(cls, key))
        set_attribute(cls, name, members[values.index(value)], True)
    listed = tuple(name for name, _ in given)
    by_name = collected(listed, tuple(class_item(cls, name) for name in listed))
    set_attribute(cls, "__members__", by_name, True)
    set_attribute(cls, "_names_", names, True)
    set_attribute(cls, "_values_", values, True)
    set_attribute(cls, "_members_", members, True)
    if length_of(members) and class_item(cls, "__init__", nothing) is not nothing:
        _initialize(cls)
    return cls


def _initialize(cls: Any) -> None:
    """Runs `__init__` on an object for each member, and makes properties of what it assigns."""
    holders = tuple(new_instance(cls, ("_key_",)) for _ in cls._members_)
    for k in static_range(length_of(holders)):
        value = cls._values_[k]
        set_attribute(holders[k], "_key_", cls._members_[k]._key_, True)
        holders[k].__init__(*(value if category(value) == "tuple" else (value,)))
    for name in fields_of(holders[0]):
        if name == "_value_":
            static_error("an enum cannot assign `_value_`")
        if name != "_key_":
            column = tuple(get_attribute(holder, name) for holder in holders)
            set_attribute(cls, name, _column(column), True)
    set_attribute(cls, "__init__", nothing, True)


def _column(values: tuple[Any, ...]) -> Any:
    return property(lambda member: values[position_of(member)])


class Enum:
    _key_: int
    _names_: tuple[str, ...]
    _values_: tuple[Any, ...]
    _members_: tuple[Any, ...]
    __members__: Any

    _is_keyed_by_value_ = False

    def __init_subclass__(cls) -> None:
        if "__new__" in own_names(cls):
            static_error("an enum cannot have `__new__`", "use `__init__`")
        items = tuple((name, class_item(cls, name)) for name in own_names(cls))
        _populate(cls, tuple(item for item in items if _is_member(*item)))

    def __new__(cls, value: Any, names: Any = None) -> Any:
        if names is not None:
            listed: Any = words_of(names) if category(names) == "str" else tuple(names)
            given = tuple((it, auto()) if category(it) == "str" else it for it in listed)
            return _populate(new_class(value, cls, tuple(name for name, _ in given)), given)
        return value if class_of(value) is cls else cls._with_value_(value)

    @classmethod
    def _with_value_(cls, value: Any) -> Any:
        for k in static_range(length_of(cls._values_)):
            if cls._values_[k] == value:
                return cls._members_[k]
        if (found := cls._missing_(value)) is None:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}")
        return found

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    @classmethod
    def _next_value_(cls, name: str, earlier: tuple[Any, ...]) -> Any:
        if hasattr(cls, "_generate_next_value_"):
            return cls._generate_next_value_(name, 1, length_of(earlier), list(earlier))
        return max(earlier) + 1 if length_of(earlier) else 1

    @classmethod
    def _listed_(cls) -> tuple[Any, ...]:
        """What iterating over the class gives."""
        return cls._members_

    @classmethod
    def __class_getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    @property
    def name(self) -> Any:
        return self._names_[position_of(self)]

    @property
    def value(self) -> Any:
        return self._key_ if self._is_keyed_by_value_ else self._values_[self._key_]

    _name_, _value_ = name, value

    def __hash__(self) -> Any:
        return self._key_

    def __str__(self) -> str:
        return f"{describe(self)}.{self.name}"

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __repr__(self) -> str:
        return f"<{describe(self)}.{self.name}: {self.value!r}>"


def has(cls: Any, item: Any) -> bool:
    """`item in cls`."""
    if Enum not in ancestors(cls):
        static_error(f"the class `{cls.__name__}` has no items")
    return class_of(item) is cls or item in cls._values_


def unique(enumeration: Any) -> Any:
    if len(enumeration.__members__) != length_of(enumeration._members_):
        static_error(f"`{enumeration.__name__}` has two names for one value")
    return enumeration


class Mixed(Wrapper):
    """What stands for `str` or `float` among the bases of an enum."""

    value: Any

    def _plain_(self) -> Any:
        return self.value


class MixedInt(Mixed):
    """What stands for `int`."""

    _is_keyed_by_value_ = True


def mixin(base: Any, bases: tuple[Any, ...]) -> Any:
    """The class that stands for `int`, `float` or `str` among these bases."""
    if True not in tuple(Enum in ancestors(other) for other in bases):
        static_error("only an enum can derive from `int`, `float` or `str`")
    return MixedInt if base is int else Mixed


class _ShownAsValue:
    value: Any

    def __str__(self) -> str:
        return str(self.value)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification)


class IntEnum(_ShownAsValue, MixedInt, Enum):
    pass


class StrEnum(_ShownAsValue, Mixed, Enum):
    @classmethod
    def _next_value_(cls, name: str, earlier: tuple[Any, ...]) -> str:
        """A constant, as `name.lower()` is not."""
        text = ""
        for k in static_range(length_of(name)):
            code = ord(name[k])
            text = f"{text}{name[k].lower() if code > 127 else chr(code + 32 * (65 <= code <= 90))}"
        return text


class Flag(Enum):
    _is_keyed_by_value_ = True

    @classmethod
    def _all_(cls) -> int:
        bits = 0
        for value in cls._values_:
            bits |= value
        return bits

    @classmethod
    def _with_value_(cls, value: Any) -> Any:
        bits = int(value)
        if not ~cls._all_() <= bits <= cls._all_() or max(bits, 0) & ~cls._all_():
            raise ValueError(f"<flag '{cls.__name__}'> invalid value {bits}")
        return _member(cls, bits & cls._all_())

    @classmethod
    def _next_value_(cls, name: str, earlier: tuple[Any, ...]) -> int:
        bit = 1
        for value in earlier:
            for _ in static_range(63):
                bit = bit * 2 if bit <= value else bit
        return bit

    @classmethod
    def _listed_(cls) -> tuple[Any, ...]:
        return tuple(it for it in cls._members_ if it._key_ and not it._key_ & it._key_ - 1)

    def _bits_(self, other: Any) -> Any:
        return other._key_ if class_of(other) is class_of(self) else None

    def _combined_(self, other: Any, combine: Any) -> Any:
        bits = self._bits_(other)
        return NotImplemented if bits is None else _member(type(self), combine(self._key_, bits))

    def __or__(self, other: Any) -> Any:
        return self._combined_(other, lambda a, b: a | b)

    def __and__(self, other: Any) -> Any:
        return self._combined_(other, lambda a, b: a & b)

    def __xor__(self, other: Any) -> Any:
        return self._combined_(other, lambda a, b: a ^ b)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Any:
        return _member(type(self), self._all_() & ~self._key_)

    def __bool__(self) -> bool:
        return self._key_ != 0

    def __contains__(self, other: Any) -> bool:
        return self._key_ & other._key_ == other._key_

    def __iter__(self) -> Any:
        return filter(self.__contains__, self._listed_())

    def __len__(self) -> int:
        return self._key_.bit_count()

    @property
    def name(self) -> Any:
        if self._key_ in self._values_:
            return self._names_[position_of(self)]
        text = ""
        for it in self._listed_():
            if it in self:
                text = f"{text}|{it.name}" if text else it.name
        rest = self._key_ & ~self._all_()
        return (f"{text}|{rest}" if rest else text) if text else None

    def __str__(self) -> str:
        return f"{describe(self)}({self._key_})" if self.name is None else Enum.__str__(self)

    def __repr__(self) -> str:
        return f"<{describe(self)}: {self._key_}>" if self.name is None else Enum.__repr__(self)


class IntFlag(_ShownAsValue, Flag, MixedInt):
    @classmethod
    def _with_value_(cls, value: Any) -> Any:
        return _member(cls, int(value)) if value >= 0 else super()._with_value_(value)

    def _bits_(self, other: Any) -> Any:
        return int(other) if isinstance(other, int) else None
