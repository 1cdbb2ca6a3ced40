"""The attributes of an exception, and its text."""

from typing import Any

from .intrinsics import (
    attribute,
    cast,
    error_arguments,
    error_message,
    error_record,
    error_type,
    load,
    string_of,
    view,
)

__all__ = ["__class__", "args"]

# The words of a record that say where its message and its arguments start, and where those end.
_MESSAGE, _ARGUMENTS = 2, 3


@attribute
def args(error: Any) -> Any:
    return error_arguments(error)


@attribute
def __class__(error: Any) -> Any:
    return error_type(error)


def _text(record: Any, word: int) -> Any:
    start, end = cast(load(record, (word,)), int), cast(load(record, (word + 1,)), int)
    return string_of(view(record, (end - start,), ((start, 0, 1),)))


def message_in(record: Any) -> Any:
    return _text(record, _MESSAGE)


def to_str(error: Any) -> Any:
    record = error_record(error)
    return error_message(error) if record is None else message_in(record)


def to_repr(error: Any) -> str:
    record = error_record(error)
    if record is None:
        listed = f"{error.args[0]!r}" if len(error.args) == 1 else f"{error.args!r}"[1:-1]
    else:
        listed, message = _text(record, _ARGUMENTS), message_in(record)
        listed = f"{message!r}" if message and not listed else listed
    return f"{error_type(error).__name__}({listed})"
