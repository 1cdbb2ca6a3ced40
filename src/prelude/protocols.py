"""What operators mean where an operand is an instance of a class, or a list that is an object."""

from collections.abc import Callable
from typing import Any

from . import operations
from .intrinsics import (
    ancestors,
    bound,
    category,
    class_of,
    describe,
    get_attribute,
    is_object,
    primitive,
    record,
    special,
    static_error,
    stepped,
)

Operator = Callable[[Any, Any], Any]


def nothing(*_: Any) -> None:
    """The methods of `object` that a class may call through `super()`."""


def builtin_name(x: Any) -> str | None:
    """The name of a class that is the compiler's own, other than one of numbers or exceptions."""
    names = "list", "tuple", "str", "bytes", "range", "slice"
    for name, cls in zip(names, (list, tuple, str, bytes, range, slice), strict=True):
        if x is cls:
            return name
    return None


def method(x: Any, name: str) -> Any:
    """A special method of `x`, or None. A list that is no object has none: it is left as it is."""
    return special(x, name) if category(x) == "other" else None


def plain(x: Any) -> Any:
    """The built-in value in a wrapper, the members of an enum, or else `x` itself."""
    if category(x) == "class" and hasattr(x, "_listed_"):
        return x._listed_()
    return x if method(x, "_plain_") is None else x._plain_()


def _tried(a: Any, name: str, b: Any) -> Any:
    found = method(a, name)
    return (
        NotImplemented
        if found is None or category(b) == "array" and class_of(a) is list
        else found(b)
    )


def _overrides(b: Any, a: Any, name: str) -> bool:
    """Whether `b` is of a subclass of the class of `a`, which Python asks first."""
    if class_of(a) is None or class_of(a) not in ancestors(class_of(b))[1:]:
        return False
    own = get_attribute(class_of(b), name, lambda: None)
    return name[2] != "r" or own is not get_attribute(class_of(a), name, lambda: None)


def _dispatched(a: Any, b: Any, name: str, reflected: str) -> Any:
    if category(a) == "array":
        return NotImplemented
    if _overrides(b, a, reflected):
        a, b, name, reflected = b, a, reflected, name
    result = _tried(a, name, b)
    return _tried(b, reflected, a) if result is NotImplemented else result


def _binary(name: str, reflected: str, otherwise: Operator) -> Operator:
    def apply(a: Any, b: Any) -> Any:
        result = _dispatched(a, b, name, reflected)
        if result is not NotImplemented:
            return result
        if "array" in (category(a), category(b)):
            return otherwise(_as_array(a), _as_array(b))
        return otherwise(plain(a), plain(b))

    return apply


def _as_array(x: Any) -> Any:
    return plain(x) if method(x, "__array__") is None else x.__array__()


add = _binary("__add__", "__radd__", operations.add)
sub = _binary("__sub__", "__rsub__", operations.sub)
mul = _binary("__mul__", "__rmul__", operations.mul)
matmul = _binary("__matmul__", "__rmatmul__", operations.matmul)
truediv = _binary("__truediv__", "__rtruediv__", operations.truediv)
floordiv = _binary("__floordiv__", "__rfloordiv__", operations.floordiv)
mod = _binary("__mod__", "__rmod__", operations.mod)
pow = _binary("__pow__", "__rpow__", operations.pow)
lshift = _binary("__lshift__", "__rlshift__", operations.lshift)
rshift = _binary("__rshift__", "__rrshift__", operations.rshift)
and_ = _binary("__and__", "__rand__", operations.and_)
or_ = _binary("__or__", "__ror__", operations.or_)
xor = _binary("__xor__", "__rxor__", operations.xor)
lt = _binary("__lt__", "__gt__", operations.lt)
le = _binary("__le__", "__ge__", operations.le)
gt = _binary("__gt__", "__lt__", operations.gt)
ge = _binary("__ge__", "__le__", operations.ge)
eq = _binary("__eq__", "__eq__", lambda a, b: a == b if _are_plain(a, b) else _is(a, b))
ne = _binary("__ne__", "__ne__", lambda a, b: a != b if _are_plain(a, b) else not a == b)  # noqa: SIM201


def _are_plain(a: Any, b: Any) -> bool:
    return category(a) == "array" or "other" not in (category(a), category(b))


def _is(a: Any, b: Any) -> bool:
    return class_of(a) is class_of(b) and a is b


def unary(x: Any, name: str, what: str) -> Any:
    found = method(x, name)
    if found is None:
        static_error(f"`{describe(x)}` does not support {what}")
    return found()


def neg(a: Any) -> Any:
    return unary(a, "__neg__", "unary -")


def pos(a: Any) -> Any:
    return unary(a, "__pos__", "unary +")


def invert(a: Any) -> Any:
    return unary(a, "__invert__", "~")


def truth(a: Any) -> Any:
    if method(a, "__bool__") is not None:
        return a.__bool__()
    return method(a, "__len__") is None or a.__len__() != 0


def contains(container: Any, item: Any) -> Any:
    if class_of(container) is None:
        return operations.contains(container, item)
    if method(container, "__contains__") is not None:
        return container.__contains__(item)
    for candidate in container:
        if is_match(candidate, item):
            return True
    return False


def is_match(a: Any, b: Any) -> Any:
    """Equality as containers test it: an object matches itself, whatever its `__eq__` says."""
    if category(a) == "other" and class_of(a) is class_of(b) and is_object(a) and a is b:
        return True
    return a == b


def delitem(container: Any, key: Any) -> None:
    found = special(container, "__delitem__")
    if found is None:
        static_error(f"`{describe(container)}` does not support item deletion")
    found(key)


def iterator(iterable: Any) -> Any:
    """What a `for` loop goes through."""
    if method(iterable, "__iter__") is None and method(iterable, "__getitem__") is not None:
        return _until(IndexError, iterable.__getitem__)
    result = unary(iterable, "__iter__", "iteration")
    if category(result) != "other":
        return result
    if class_of(result) is not None and method(result, "_is_builtin_iterator") is None:
        return _until(StopIteration, lambda _: unary(result, "__next__", "next()"))
    return result.__iter__()


def _until(ending: Any, item: Callable[[int], Any]) -> Any:
    """An iterator over `item(0)`, `item(1)` and so on, until one raises `ending`."""

    def seek(position: int) -> tuple[bool, Any]:
        try:
            return True, (item(position), primitive("add", position, 1))
        except ending:
            return False, None

    return stepped(0, seek, lambda found: (found[0], found[1]))


# Descriptors.


def property(fget: Any, fset: Any = None) -> Any:
    def get(instance: Any, _: Any) -> Any:
        return fget(instance)

    def refuse(instance: Any, _: Any) -> None:
        raise AttributeError(f"property of '{describe(instance)}' object has no setter")

    if fset is None:
        return record(__get__=get, __set__=refuse, fget=fget, setter=lambda f: property(fget, f))
    return record(__get__=get, __set__=fset, fget=fget, fset=fset)


def staticmethod(function: Any) -> Any:
    return record(__get__=lambda _, __: function, __call__=function)


def classmethod(function: Any) -> Any:
    return record(__get__=lambda _, cls: bound(function, cls))
