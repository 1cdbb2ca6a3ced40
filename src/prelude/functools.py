"""The `functools` module."""

from collections.abc import Callable
from typing import Any

from .collections.mappings import OrderedDict
from .conversion import index
from .intrinsics import (
    category,
    declaration_of,
    describe,
    immutable,
    is_loading,
    record,
    set_attribute,
    static_error,
)
from .keywords import collected

__all__ = [
    "cache",
    "cached_property",
    "cmp_to_key",
    "lru_cache",
    "partial",
    "reduce",
    "total_ordering",
    "wraps",
]

Function = Callable[..., Any]


def reduce(function: Function, iterable: Any, initial: Any = ..., /) -> Any:
    if category(initial) != "ellipsis":
        for item in iterable:
            initial = function(initial, item)
        return initial
    total = None
    for item in iterable:
        total = (item if total is None else function(total[0], item),)
    if total is None:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total[0]


def partial(func: Function, /, *args: Any, **keywords: Any) -> Any:
    def call(*more: Any, **later: Any) -> Any:
        names = tuple(name for name in keywords if name not in later)
        kept = collected(names, tuple(keywords[name] for name in names))
        return func(*args, *more, **kept, **later)

    return record(__call__=call, func=func, args=args, keywords=keywords)


class KeyWrapper:
    __hash__ = None  # type: ignore[assignment]

    obj: Any
    _compare: Function

    def _sign(self, other: Any) -> Any:
        return self._compare(self.obj, other.obj)

    def __eq__(self, other: object) -> Any:
        return self._sign(other) == 0

    def __lt__(self, other: Any) -> Any:
        return self._sign(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._sign(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._sign(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._sign(other) >= 0


def cmp_to_key(mycmp: Function) -> Function:
    return lambda obj: immutable(KeyWrapper, ("obj", "_compare"), (obj, mycmp))


def _derived(root: str, name: str) -> Function:
    """One ordering method in terms of another. A name says its direction, then if it is strict."""
    is_opposite, is_strict = root[2] != name[2], name[3] == "t"

    def compare(self: Any, other: Any) -> Any:
        result = getattr(type(self), root)(self, other)
        if result is NotImplemented:
            return result
        if is_opposite:
            result = not result
            if root[3] != name[3]:
                return result
        return (result and self != other) if is_strict else (result or self == other)

    return compare


def total_ordering(cls: Any) -> Any:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = tuple(name for name in names if hasattr(cls, name))
    if not defined:
        static_error("total_ordering needs one of __lt__, __le__, __gt__ and __ge__")
    for name in names:
        if name not in defined:
            set_attribute(cls, name, _derived(defined[0], name), True)
    return cls


def wraps(wrapped: Function) -> Function:
    """Compiled functions have no attributes to copy."""
    return lambda wrapper: wrapper


def lru_cache(maxsize: Any = 128, typed: Any = False) -> Any:
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    return lambda function: _cached(function, maxsize, typed)


def cache(user_function: Function, /) -> Any:
    return _cached(user_function, None, False)


def cached_property(func: Function) -> Any:
    """Having no `__set__`, it is hidden by the attribute that it assigns."""

    def get(instance: Any, _: Any) -> Any:
        value = func(instance)
        setattr(instance, declaration_of(func)[0], value)
        return value

    return record(__get__=get, func=func)


def _with_types(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return args, tuple(describe(it) for it in args)


def _cached(function: Function, maxsize: Any, typed: Any) -> Any:
    if is_loading():
        static_error(
            "a cache cannot be a global, since compiled code cannot change globals",
            "define the function inside the one that uses it, or pass a dict as an argument",
        )
    results: Any = {} if maxsize is None else OrderedDict()
    key_of = _with_types if typed else lambda args: args

    def call(*args: Any, **keywords: Any) -> Any:
        key = key_of((*args, *keywords.items()))
        if key in results:
            if maxsize is not None:
                results.move_to_end(key)
            return results[key]
        results[key] = result = function(*args, **keywords)
        if maxsize is not None and len(results) > index(maxsize):
            results.popitem(last=False)
        return result

    return record(__call__=call, __wrapped__=function, cache_clear=results.clear)
