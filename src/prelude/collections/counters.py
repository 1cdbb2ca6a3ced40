"""`Counter`."""

from collections.abc import Callable
from typing import Any, Self

from ..containers.dicts import dict, is_mapping
from ..containers.iterators import transformed
from ..heapq import nlargest
from ..intrinsics import ancestors, changing, class_of, set_field, static_error
from ..itertools import chain, repeat, starmap

Rule = Callable[[Any, Any], Any]


def _is_counter(x: Any) -> bool:
    return Counter in ancestors(class_of(x))


def _second(pair: tuple[Any, Any]) -> Any:
    return pair[1]


def _larger(a: Any, b: Any) -> Any:
    return b if a < b else a


def _smaller(a: Any, b: Any) -> Any:
    return a if a < b else b


class Counter(dict):
    def __init__(self, iterable: Any = None, /, **more: Any) -> None:
        self._start()
        if is_mapping(iterable):
            self._update(iterable)
        else:
            self._count(iterable, lambda a, b: a + b)
        self._tally(more.items(), lambda a, b: a + b)

    def _count(self, source: Any, rule: Rule) -> None:
        if source is not None:
            self._tally(source.items() if is_mapping(source) else zip(source, repeat(1)), rule)

    def _tally(self, pairs: Any, rule: Rule) -> None:
        for key, count in pairs:
            entry, is_new = self._enter(key)
            if is_new:
                set_field(self._entries, entry, ".value", rule(0, count))
            else:
                set_field(self._entries, entry, ".value", rule(self._value(entry), count))

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def __repr__(self) -> str:
        name = class_of(self).__name__
        return f"{name}({dict(self.most_common())!r})" if self else f"{name}()"

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        static_error("Counter.fromkeys() is undefined", "use Counter(iterable)")

    def copy(self) -> Any:
        return class_of(self)(self)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> Any:
        if n is None:
            return sorted(self.items(), key=_second, reverse=True)
        return nlargest(n, self.items(), _second)

    def elements(self) -> Any:
        return chain.from_iterable(starmap(repeat, self.items()))

    def update(self, iterable: Any = None, /, **more: Any) -> None:
        changing(self)
        self._count(iterable, lambda a, b: a + b)
        self._tally(more.items(), lambda a, b: a + b)

    def subtract(self, iterable: Any = None, /, **more: Any) -> None:
        changing(self)
        self._count(iterable, lambda a, b: a - b)
        self._tally(more.items(), lambda a, b: a - b)

    # As a multiset, in which a missing key has a count of 0.

    def _holds_for_all(self, other: Any, test: Rule) -> Any:
        if not _is_counter(other):
            return NotImplemented
        return all(transformed(chain(self, other), lambda key: test(self[key], other[key])))

    def __eq__(self, other: object) -> Any:
        return self._holds_for_all(other, lambda a, b: a == b)

    def __le__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda a, b: a <= b)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if _is_counter(other) else NotImplemented

    def _combined(self, other: Any, rule: Rule) -> Any:
        if not _is_counter(other):
            return NotImplemented
        keys = chain(self, filter(lambda key: key not in self, other))
        return _positive(keys, lambda key: rule(self[key], other[key]))

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, _larger)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, _smaller)

    def __pos__(self) -> "Counter":
        return _positive(self, lambda key: self[key])

    def __neg__(self) -> "Counter":
        return _positive(self, lambda key: 0 - self[key])

    def _combine(self, other: Any, rule: Rule) -> Self:
        changing(self)
        self._tally(other.items(), rule)
        return self._keep_positive()

    def _keep_positive(self) -> Self:
        for key, count in list(self.items()):
            if not count > 0:
                del self[key]
        return self

    def __iadd__(self, other: Any) -> Self:
        return self._combine(other, lambda a, b: a + b)

    def __isub__(self, other: Any) -> Self:
        return self._combine(other, lambda a, b: a - b)

    def __ior__(self, other: Any) -> Self:
        return self._combine(other, _larger)

    def __iand__(self, other: Any) -> Self:
        for key, count in self.items():
            self[key] = _smaller(other[key], count)
        return self._keep_positive()


def _positive(keys: Any, count_of: Callable[[Any], Any]) -> Counter:
    new = Counter()
    for key in keys:
        if (count := count_of(key)) > 0:
            new._store(key, count)
    return new
