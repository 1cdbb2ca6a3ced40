"""Comparing sequences: the first items that differ decide, and otherwise the lengths."""

from collections.abc import Callable
from typing import Any

from ..protocols import is_match


class Ordered:
    """A subclass has a length and items, and says what it can be compared with."""

    _is_comparable: Callable[..., bool]

    def _compare(self: Any, other: Any, compare: Callable[[Any, Any], Any]) -> Any:
        if not self._is_comparable(other):
            return NotImplemented
        for x, y in zip(self, other, strict=False):
            if not is_match(x, y):
                return bool(compare(x, y))
        return compare(len(self), len(other))

    def __eq__(self: Any, other: Any) -> Any:
        if self._is_comparable(other) and len(self) != len(other):
            return False
        return self._compare(other, lambda a, b: a == b)

    def __lt__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a < b)

    def __le__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a <= b)

    def __gt__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a > b)

    def __ge__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a >= b)
