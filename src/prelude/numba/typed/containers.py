"""`List` and `Dict` make ordinary lists and dicts, which convert what is stored in them."""

from typing import Any

from ...containers.dicts import dict
from ...containers.lists import collected
from ...intrinsics import class_of, declare_fields, record, samples, sealed, set_field
from ..types import Number, as_type

__all__ = ["Dict", "List"]


def _declare(rows: Any, fields: tuple[tuple[str, Any], ...]) -> None:
    declare_fields(rows, sealed(fields))
    for name, declared in fields:
        if isinstance(declared, Number):
            _expect(rows, name)


def _expect(rows: Any, field: str) -> None:
    """Gives a field its type, even if the program never stores to it."""
    samples(lambda: set_field(rows, 0, field, 0))


def _list(iterable: Any = (), /, *, lsttype: Any = None, allocated: Any = 0) -> Any:
    items = collected(iterable if lsttype is None else ())
    if lsttype is not None:
        _declare(items._items, ((".item", lsttype.item_type),))
        items._extend(iterable)
    return items


def _empty_list(item_type: Any, allocated: Any = 0) -> Any:
    return _list(lsttype=record(item_type=as_type(item_type)))


def _empty_dict(key_type: Any, value_type: Any, n_keys: Any = 0) -> Any:
    items = dict()
    _declare(items._entries, ((".key", as_type(key_type)), (".value", as_type(value_type))))
    return items


List = record(__call__=_list, empty_list=_empty_list, holds=lambda x: class_of(x) is list)
Dict = record(__call__=dict, empty=_empty_dict, holds=lambda x: class_of(x) is dict)
