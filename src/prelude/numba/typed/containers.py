"""`List` and `Dict` make ordinary lists and dicts, which convert what is stored in them."""

from typing import Any

from ...containers.dicts import dict
from ...containers.lists import collected, extended
from ...intrinsics import class_of, declare_fields, record, samples, sealed, set_field
from ..signatures import spelt
from ..types import DictType, ListType, Number, as_type

__all__ = ["Dict", "List"]


def _declare(rows: Any, fields: tuple[tuple[str, Any], ...]) -> None:
    declare_fields(rows, sealed(fields))
    for name, declared in fields:
        if isinstance(declared, Number):
            _expect(rows, name)


def _expect(rows: Any, field: str) -> None:
    """Gives a field its type, even if the program never stores to it."""
    samples(lambda: set_field(rows, 0, field, 0))


def _typed(container: Any, ty: Any) -> Any:
    if isinstance(ty, ListType):
        _declare(container._items, ((".item", ty.item_type),))
    else:
        _declare(container._entries, ((".key", ty.key_type), (".value", ty.value_type)))
    return container


def received(container: Any, spelling: tuple[Any, ...]) -> None:
    """An argument of an export. The compiler calls this."""
    _typed(container, spelt(*spelling))


def _list(iterable: Any = (), /, *, lsttype: Any = None, allocated: Any = 0) -> Any:
    if lsttype is None:
        return collected(iterable)
    return extended(_typed(collected(()), lsttype), iterable)


def _empty_list(item_type: Any, allocated: Any = 0) -> Any:
    return _list(lsttype=ListType(as_type(item_type)))


def _empty_dict(key_type: Any, value_type: Any, n_keys: Any = 0) -> Any:
    return _typed(dict(), DictType(as_type(key_type), as_type(value_type)))


List = record(__call__=_list, empty_list=_empty_list, holds=lambda x: class_of(x) is list)
Dict = record(__call__=dict, empty=_empty_dict, holds=lambda x: class_of(x) is dict)
