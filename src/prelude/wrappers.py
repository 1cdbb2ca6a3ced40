"""Classes that derive from tuple, int, float or str.

An instance is a *wrapper*: its `_plain_` method gives the built-in value. The compiler unwraps it for
NumPy and `math`, as an index, and for attributes that its class lacks.
"""

from typing import Any


class Wrapper:
    def _plain_(self) -> Any:
        raise NotImplementedError

    def __hash__(self) -> Any:
        """What `hash` and the tables go on to hash."""
        return self._plain_()

    def __bool__(self) -> bool:
        return bool(self._plain_())

    def __len__(self) -> int:
        return len(self._plain_())

    def __getitem__(self, index: Any) -> Any:
        return self._plain_()[index]

    def __iter__(self) -> Any:
        return self._plain_()

    def __reversed__(self) -> Any:
        return reversed(self._plain_())

    def __contains__(self, item: Any) -> bool:
        return item in self._plain_()

    def __neg__(self) -> Any:
        return -self._plain_()

    def __pos__(self) -> Any:
        return +self._plain_()

    def __invert__(self) -> Any:
        return ~self._plain_()

    def __abs__(self) -> Any:
        return abs(self._plain_())
