"""Sources that Numba compiles when Python calls them. Numba is never imported here."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

# Numba then raises for an index out of bounds, and starts only threads that survive a fork.
ENVIRONMENT = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_THREADING_LAYER": "workqueue"}


def is_jitted(value: object) -> bool:
    return type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def runs_numba(function: Callable[..., Any]) -> bool:
    """Whether it is jitted, or sees a function that is."""
    return any(map(is_jitted, (function, *getattr(function, "__globals__", {}).values())))


def precompile(function: Any, arguments: Callable[[], list[Any]]) -> None:
    """Saves each child process the work. If this fails, the call itself will say why."""
    if is_jitted(function):
        with contextlib.suppress(Exception):
            function.compile(tuple(map(sys.modules["numba"].typeof, arguments())))


def plainly(function: Callable[..., Any]) -> Callable[..., Any]:
    """Gives lists and dicts in place of Numba's typed ones."""
    return lambda *args, **keywords: untyped(function(*args, **keywords))


def untyped(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(untyped, value))
    if not type(value).__module__.startswith("numba.typed."):
        return value
    if isinstance(value, Mapping):
        return {key: untyped(item) for key, item in value.items()}
    return [untyped(item) for item in value]


def elementwise(first: object = None, *_: object, **__: object) -> Any:
    return np.vectorize(first) if inspect.isfunction(first) else np.vectorize


def stop_jitting() -> None:
    """From now on its decorators leave functions as they are, so that they can be watched."""
    if numba := sys.modules.get("numba"):
        numba.config.DISABLE_JIT = True
        # These two pay that no heed.
        vars(numba).update(vectorize=elementwise, guvectorize=lambda *_, **__: lambda it: it)
