"""The names of `typing` that do something when a program runs. Annotations are never evaluated."""

from typing import Any as Anything

from .intrinsics import annotations_of, class_item, immutable, own_names, static_error
from .named_tuples import Named, furnish, namedtuple

__all__ = [
    "TYPE_CHECKING", "Any", "Callable", "ClassVar", "Dict", "Final", "Generic", "Iterable",
    "Iterator", "List", "Literal", "Mapping", "NamedTuple", "NewType", "Optional", "Protocol",
    "Self", "Sequence", "Set", "Tuple", "TypeAlias", "TypeVar", "Union", "assert_never", "cast",
    "final", "overload", "override",
]  # fmt: skip

TYPE_CHECKING = False


class Generic:
    @classmethod
    def __class_getitem__(cls, _: Anything) -> Anything:
        return cls


class Protocol(Generic):
    """A class derives from it only to show what it has."""


class NamedTuple(Named):
    def __new__(cls, typename: str, fields: Anything = (), /) -> Anything:
        return namedtuple(typename, tuple(field[0] for field in fields))

    def __init_subclass__(cls) -> None:
        if not hasattr(cls, "_fields"):
            names = tuple(name for name, _ in annotations_of(cls))
            given = tuple(name for name in names if name in own_names(cls))
            if given != names[len(names) - len(given) :]:
                static_error("a field without a default cannot follow one that has a default")
            furnish(cls, names, tuple(class_item(cls, name) for name in given))


class _Form:
    """What a type expression gives. It has no use but to be ignored."""

    def __getitem__(self, _: Anything) -> "_Form":
        return self

    def __or__(self, _: Anything) -> "_Form":
        return self

    __ror__ = __or__


_ANY = immutable(_Form, (), ())
Any = Callable = ClassVar = Dict = Final = Iterable = Iterator = List = Literal = _ANY
Mapping = Optional = Self = Sequence = Set = Tuple = TypeAlias = Union = _ANY


def TypeVar(*_: Anything, **__: Anything) -> Anything:
    return _ANY


def NewType(name: str, tp: Anything) -> Anything:
    return final


def cast(typ: Anything, val: Anything) -> Anything:
    return val


def final(f: Anything) -> Anything:
    return f


overload = override = final


def assert_never(arg: Anything, /) -> None:
    raise AssertionError("Expected code to be unreachable")
