"""The attributes of an exception and its text, and the base of the user's exception classes."""

from typing import Any

from .intrinsics import (
    attribute,
    cast,
    error_arguments,
    error_message,
    error_record,
    error_type,
    fields_of,
    load,
    string_of,
    view,
)
from .keywords import joined

__all__ = ["__class__", "args"]

# The words of a record that say where its message starts and ends.
_START, _END = 2, 3


@attribute
def args(error: Any) -> Any:
    return error_arguments(error)


@attribute
def __class__(error: Any) -> Any:
    return error_type(error)


def message_in(record: Any) -> Any:
    start, end = cast(load(record, (_START,)), int), cast(load(record, (_END,)), int)
    return string_of(view(record, (end - start,), ((start, 0, 1),)))


def to_str(error: Any) -> Any:
    record = error_record(error)
    return error_message(type(error), error.args) if record is None else message_in(record)


def to_repr(error: Any) -> str:
    return f"{type(error).__name__}({_listed(error.args)})"


def _listed(arguments: tuple[Any, ...]) -> str:
    return joined(tuple(f"{argument!r}" for argument in arguments))


class Error:
    """What stands for a built-in exception among the bases of a class.

    The compiler gives a new instance `_error_given_`, the arguments of the call.
    """

    _error_given_: tuple[Any, ...]

    def __init__(self, *args: Any) -> None:
        self._error_args_ = args

    @property
    def args(self) -> tuple[Any, ...]:
        return self._error_args_ if "_error_args_" in fields_of(self) else self._error_given_

    @args.setter
    def args(self, args: tuple[Any, ...]) -> None:
        self._error_args_ = args

    def __str__(self) -> str:
        return error_message(type(self), self.args)

    def __repr__(self) -> str:
        return to_repr(self)
