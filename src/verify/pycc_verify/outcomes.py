"""All that can be seen of one call, as facts with names that a report can use."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pycc_bytecode.signatures import FLOORS, Overload, Type, cells, dtype_of, is_instance

from .instances import Catalogue

RESULT = "the result"

# Of a generator, and of handles that hold handles.
MOST_ITEMS = 200
DEEPEST = 3

# A number, an array, None, a text or a `Raised`, for each name.
Outcome = dict[str, Any]


class Raised(NamedTuple):
    """`kind` has the built-in classes that may stand for the exception's, the best first."""

    kind: tuple[type, ...]
    text: str

    @classmethod
    def of(cls, error: Exception) -> "Raised":
        bases = tuple(base for base in type(error).__mro__ if base.__module__ == "builtins")
        own = bases[:1] if bases[0] is type(error) else bases[:-3] or bases[:1]
        return cls(own, f"{type(error).__name__}: {error}".removesuffix(": "))


def raised(outcome: Outcome, *kinds: type[Exception]) -> bool:
    result = outcome.get(RESULT)
    return isinstance(result, Raised) and issubclass(result.kind[0], kinds)


def returned(
    value: Any, ty: Type, is_declared: bool, widened: Callable[[float], float], wraps: bool = False
) -> Any:
    """What a part of the source's result becomes at the boundary. `widened` sees an int made a float."""
    if value is None and ty.form != "none":
        raise TypeError(f"the function returned None, not {ty.text}")
    if ty.form == "scalar" and isinstance(value, np.ndarray):
        value = value[()]
    own = dtype_of(value)
    if ty.form != "scalar" or own is None:
        return value
    if not is_declared and FLOORS[own.kind] >= FLOORS[ty.dtype[0]]:
        return value
    if wraps and ty.dtype[0] in "iu":
        return np.asarray(value).astype(ty.dtype)[()]
    cell = np.empty(1, ty.dtype)
    cell[0] = widened(float(value)) if type(value) is int and ty.dtype[0] in "fc" else value
    return cell[0]


class Observer(NamedTuple):
    catalogue: Catalogue
    # Applied to each value that has no parts.
    convert: Callable[[Any, Type], Any]

    def facts(self, name: str, value: Any, ty: Type, depth: int = 0) -> Iterator[tuple[str, Any]]:
        if ty.form == "optional" and value is None:
            yield name, None
        elif ty.form == "optional":
            yield from self.facts(name, value, ty.items[0], depth)
        elif ty.form == "handle" and value is not None:
            yield from self.members(name, value, ty, depth) if depth < DEEPEST else ()
        elif ty.form == "records" and isinstance(value, np.ndarray | np.void):
            for field in value.dtype.names or ():
                yield f"field {field!r} of {name}", np.asarray(value[field])
        elif ty.form == "enum" and is_instance(value, ty):
            yield name, f"{type(value).__name__}.{value.name}"
        elif ty.form == "set" and is_instance(value, ty):
            items = ([fact for _, fact in self.facts("", it, ty.items[0])] for it in value)
            yield name, sorted(map(repr, items))
        elif ty.form == "dict" and isinstance(value, dict) and type(value) is not dict:
            yield from self.facts(name, dict(value), ty, depth)
        elif (ty.items or ty.form == "tuple") and is_instance(value, ty):
            if ty.form in ("list", "dict", "longtuple"):
                yield f"the length of {name}", len(value)
            for at, (part, own, item) in enumerate(cells(ty, value)):
                place = f"{('key', 'value')[at % 2]} {at // 2}" if ty.form == "dict" else part
                yield from self.facts(f"{place} of {name}", item, own, depth)
        else:
            value = self.convert(value, ty)
            yield name, value.item() if isinstance(value, np.generic) else value

    def members(self, name: str, value: Any, ty: Type, depth: int) -> Iterator[tuple[str, Any]]:
        constructors, methods, attributes = self.catalogue[ty.description]
        for attribute, own in attributes.items():
            read = partial(getattr, value, attribute)
            yield from self.attempt(f"`{attribute}` of {name}", read, own, depth + 1).items()
        for at in range(0 if constructors else MOST_ITEMS):
            place = f"item {at} of {name}"
            found = self.attempt(place, value.__next__, methods[0][1].result, depth + 1)
            yield from found.items()
            if isinstance(found.get(place), Raised):
                break

    def attempt(self, name: str, get: Callable[[], Any], ty: Type, depth: int = 0) -> Outcome:
        try:
            return dict(self.facts(name, get(), ty, depth))
        except Exception as error:  # noqa: BLE001
            return {name: Raised.of(error)}

    def observe(self, call: Callable[[], Any], overload: Overload, arguments: Outcome) -> Outcome:
        """`call` passes these arguments. The outcome holds on to none of its arrays."""
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            outcome = self.attempt(RESULT, call, overload.result)
        results = {name: it for name, it in outcome.items() if isinstance(it, np.ndarray)}
        for (parameter, value), ty in zip(arguments.items(), overload.params, strict=True):
            for name, fact in self.attempt(f"`{parameter}`", partial(same, value), ty).items():
                outcome[f"{name} after the call"] = fact
                for other, result in results.items() if isinstance(fact, np.ndarray) else ():
                    outcome[f"whether {other} is a view of {name}"] = np.shares_memory(result, fact)
        outcome["the printed text"] = printed.getvalue()
        return {
            name: it.copy() if isinstance(it, np.ndarray) else it for name, it in outcome.items()
        }


def same(value: Any, _: Type | None = None) -> Any:
    return value


@contextlib.contextmanager
def invalid_casts() -> Iterator[list[object]]:
    """Gives a list, which is not empty afterwards if NumPy has warned of one."""
    found: list[object] = []
    with warnings.catch_warnings(), np.errstate(all="ignore", invalid="warn"):
        warnings.filterwarnings("always", "invalid value encountered in cast")
        warnings.showwarning = lambda message, *_, **__: found.append(message)
        yield found
