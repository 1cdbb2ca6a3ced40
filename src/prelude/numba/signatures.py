"""The signatures and the types of locals that a decorator declares. The compiler calls these."""

from typing import Any

from ..intrinsics import (
    category,
    describe,
    length_of,
    parsed_signature,
    record,
    static_error,
    static_range,
    whole,
)
from ..keywords import joined
from . import types
from .types import Signature, Type


def spelt(word: str, parts: tuple[Any, ...]) -> Any:
    """A type from what `parsed_signature` gives."""
    if word == "number":
        return types.number(parts[0])
    if word == "array":
        return types.Array(types.number(parts[0]), length_of(parts[1]), parts[2])
    inner = tuple(spelt(*part) for part in parts)
    if word == "tuple":
        return types.Tuple(inner)
    if word == "optional":
        return types.Optional(*inner)
    if word in ("list", "dict"):
        return types.ListType(*inner) if word == "list" else types.DictType(*inner)
    return types.none if word == "none" else types.string if word == "str" else types.pyobject


def signature(given: Any) -> Signature:
    """From a string, a tuple of types, or a signature."""
    if category(given) == "str":
        result, params = parsed_signature(given)
        return Signature(result and spelt(*result), tuple(spelt(*it) for it in params))
    found = Signature(None, given) if category(given) == "tuple" else given
    if not isinstance(found, Signature) or False in tuple(isinstance(t, Type) for t in found.args):
        static_error(
            f"`{describe(given)}` is not a signature",
            'write "f8(f8[:], i8)", `f8(f8[:], i8)`, `(f8[:], i8)`, or a list of such',
        )
    return found


def type_named(text: str) -> Any:
    """How a running Python tells of one of Numba's types."""
    return signature(f"({text},)").args[0]


def signatures(given: Any) -> tuple[Signature, ...]:
    """From None, one signature, or a list of them."""
    if given is None:
        return ()
    return (
        tuple(signature(it) for it in given) if category(given) == "list" else (signature(given),)
    )


def declaration(given: Any, locals: Any) -> Any:
    """What `jitted` takes as `declared`. `locals` has pairs of a name and a type."""
    typed = pairs(locals, "`locals`")
    if given is None and length_of(typed) == 0:
        return None
    return record(signatures=signatures(given), locals=typed)


def pairs(given: Any, what: str) -> tuple[tuple[str, Any], ...]:
    """Names and their types. The compiler hands a dict that the source spells out over as pairs."""
    if category(given) not in ("tuple", "list"):
        static_error(
            f"{what} must be known at build time, and this `{describe(given)}` is not",
            'write it out as a dict or a list of pairs, or set `globals = "import"`',
        )
    return tuple((name, types.as_type(declared)) for name, declared in given)


def nearest(options: tuple[Signature, ...], args: tuple[Any, ...]) -> Any:
    """The first signature that takes the arguments with the least conversion, or None."""
    best, least = None, None
    for option in options:
        if length_of(option.args) == length_of(args):
            distance = types.total_distance(option.args, args)
            if distance is not None and (least is None or distance < least):
                best, least = option, distance
    return best


def _converted_arguments(options: tuple[Signature, ...], name: str, args: tuple[Any, ...]) -> Any:
    found = nearest(options, args)
    if found is None:
        declared = tuple(f"({types.listed(it.args)})" for it in options)
        static_error(
            f"no signature of `{name}` takes ({joined(tuple(describe(it) for it in args))})",
            f"its decorator declares {joined(declared)}",
        )
    values = tuple(found.args[k]._convert(args[k]) for k in static_range(length_of(args)))
    return (*values, found.return_type)


@whole
def arguments(declared: Any, name: str, names: tuple[str, ...], args: tuple[Any, ...]) -> Any:
    """The values of a function's parameters, and then the type of its result or None."""
    found = (*args, None)
    if length_of(declared.signatures) > 0:
        found = _converted_arguments(declared.signatures, name, args)
    positions = static_range(length_of(args))
    return (*(converted(local_type(declared, names[k]), found[k]) for k in positions), found[-1])


def local_type(declared: Any, name: str) -> Any:
    for local, declared_type in declared.locals:
        if local == name:
            return declared_type
    return None


def converted(to: Any, value: Any) -> Any:
    return value if to is None else types.converted(to, value)
