"""All that can be seen of one call, as facts with names that a report can use."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from pycc_bytecode.signatures import FLOORS, Type, dtype_of

RESULT = "the result"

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


def returned(value: Any, ty: Type, is_declared: bool, widened: Callable[[float], float]) -> Any:
    """What the source's result becomes at the boundary. `widened` sees an int made a float."""
    if ty.form == "tuple" and isinstance(value, tuple) and len(value) == len(ty.items):
        pairs = zip(value, ty.items, strict=True)
        return tuple(returned(*pair, is_declared, widened) for pair in pairs)
    if value is None and ty.form != "none":
        raise TypeError(f"the function returned None, not {ty.text}")
    if ty.form == "scalar" and isinstance(value, np.ndarray):
        value = value[()]
    own = dtype_of(value)
    if ty.form != "scalar" or own is None:
        return value
    if not is_declared and FLOORS[own.kind] >= FLOORS[ty.dtype[0]]:
        return value
    cell = np.empty(1, ty.dtype)
    cell[0] = widened(float(value)) if type(value) is int and ty.dtype[0] in "fc" else value
    return cell[0]


def parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, tuple) and not isinstance(value, Raised):
        for position, item in enumerate(value):
            yield from parts(f"item {position} of {name}", item)
    else:
        yield name, value.item() if isinstance(value, np.generic) else value


def observe(call: Callable[[], Any], arguments: dict[str, Any]) -> Outcome:
    """`call` passes these arguments. The outcome holds on to none of its arrays."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            result = call()
        except Exception as error:  # noqa: BLE001
            result = Raised.of(error)
    outcome = dict(parts(RESULT, result))
    results = {name: it for name, it in outcome.items() if isinstance(it, np.ndarray)}
    for parameter, value in arguments.items():
        for name, array in parts(f"`{parameter}`", value):
            if not isinstance(array, np.ndarray):
                continue
            outcome[f"{name} after the call"] = array
            for other, result in results.items():
                outcome[f"whether {other} is a view of {name}"] = np.shares_memory(result, array)
    outcome["the printed text"] = printed.getvalue()
    return {name: it.copy() if isinstance(it, np.ndarray) else it for name, it in outcome.items()}


@contextlib.contextmanager
def invalid_casts() -> Iterator[list[object]]:
    """Gives a list, which is not empty afterwards if NumPy has warned of one."""
    found: list[object] = []
    with warnings.catch_warnings(), np.errstate(all="ignore", invalid="warn"):
        warnings.filterwarnings("always", "invalid value encountered in cast")
        warnings.showwarning = lambda message, *_, **__: found.append(message)
        yield found
