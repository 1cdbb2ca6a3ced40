"""The builtins that are written in operators, which mean here what they do in the caller."""

from typing import Any

from ...arithmetic.integers import modular_power
from ...conversion import index

__all__ = ["divmod", "pow", "sum"]


def divmod(x: Any, y: Any, /) -> tuple[Any, Any]:
    return x // y, x % y


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    return base**exp if mod is None else modular_power(index(base), index(exp), index(mod))


def sum(iterable: Any, /, start: Any = 0) -> Any:
    for x in iterable:
        start = start + x
    return start
