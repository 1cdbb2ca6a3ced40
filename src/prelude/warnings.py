"""The `warnings` module. A warning is issued at run time, to the filters of the caller."""

from typing import Any

from .intrinsics import (
    as_state,
    cast,
    category,
    describe,
    error_type,
    immutable,
    is_error_subclass,
    load,
    static_error,
    store,
    thread_local,
    write,
)
from .numpy.dtypes import int64

__all__ = ["catch_warnings", "filterwarnings", "simplefilter", "warn"]

_CLASSES = (Warning, UserWarning, RuntimeWarning, DeprecationWarning, FutureWarning)

_category_of = category


def _ignored() -> Any:
    """A bit for each of the classes that this thread's compiled code has said to ignore."""
    return load(thread_local("ignored_warnings", 1, int64), (0,))


def _ignore(bits: Any) -> None:
    store(as_state(thread_local("ignored_warnings", 1, int64)), (0,), cast(bits, int64))


def warn(message: Any, category: Any = None, stacklevel: int = 1) -> None:
    cls = UserWarning if category is None else category
    if _category_of(message) == "exception":
        cls = error_type(message)
    if not is_error_subclass(cls, Warning):
        static_error(f"a warning's category is a subclass of Warning, not {describe(cls)}")
    bases = sum(is_error_subclass(cls, base) << bit for bit, base in enumerate(_CLASSES))
    if not _ignored() & bases:
        write(f"warning\n{message!s}", cls)


def simplefilter(action: str, category: Any = Warning) -> None:
    if action != "ignore" or category not in _CLASSES:
        static_error(
            'compiled code can only "ignore" the built-in classes of warnings',
            "set the filter in the Python code that calls it",
        )
    for bit, cls in enumerate(_CLASSES):
        if cls is category:
            _ignore(_ignored() | 1 << bit)


def filterwarnings(action: str, *, category: Any = Warning) -> None:
    simplefilter(action, category)


class catch_warnings:
    _before: Any

    def __new__(cls) -> Any:
        return immutable(cls, ("_before",), (_ignored(),))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        _ignore(self._before)
