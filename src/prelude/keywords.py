"""`**` parameters and `**` arguments."""

from typing import Any

from .intrinsics import describe, immutable, length_of, static_error, static_range, whole


class Keywords:
    """A mapping that cannot be changed. Its keys are constants, so its values may differ in type."""

    _names: tuple[str, ...]
    _values: tuple[Any, ...]

    __hash__ = None  # type: ignore[assignment]

    def _has_constant_keys(self) -> bool:
        return True

    def __len__(self) -> int:
        return length_of(self._names)

    def __iter__(self) -> Any:
        return self._names

    def __contains__(self, key: Any) -> bool:
        return key in self._names

    def __getitem__(self, key: Any) -> Any:
        for name, value in self.items():
            if name == key:
                return value
        raise KeyError(key)

    def __eq__(self, other: Any) -> Any:
        if not hasattr(other, "keys") or len(other) != len(self):
            return False
        return False not in tuple(key in other and other[key] == it for key, it in self.items())

    def __repr__(self) -> str:
        return f"{{{joined(tuple(f'{name!r}: {value!r}' for name, value in self.items()))}}}"

    @whole
    def get(self, key: Any, default: Any = None, /) -> Any:
        return self[key] if key in self._names else default

    def keys(self) -> tuple[str, ...]:
        return self._names

    def values(self) -> tuple[Any, ...]:
        return self._values

    def items(self) -> tuple[Any, ...]:
        return tuple((self._names[k], self._values[k]) for k in static_range(len(self)))


@whole
def collected(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return immutable(Keywords, ("_names", "_values"), (names, values))


def snapshot(mapping: Keywords) -> Any:
    return collected(mapping._names, mapping._values)


def joined(texts: tuple[str, ...]) -> str:
    text = ""
    for k in static_range(length_of(texts)):
        text = f"{text}, {texts[k]}" if k else texts[k]
    return text


def shown(title: str, names: tuple[str, ...], values: tuple[Any, ...]) -> str:
    """The `repr` of a NamedTuple or a dataclass."""
    fields = tuple(f"{name}={value!r}" for name, value in collected(names, values).items())
    return f"{title}({joined(fields)})"


def require_only(mapping: Any, names: tuple[str, ...], function: str) -> None:
    """Checks a `**` argument whose keys are known only at run time."""
    if not hasattr(mapping, "keys"):
        static_error(f"`**` takes a mapping, not {describe(mapping)}")
    for key in mapping:
        if key not in names:
            raise TypeError(f"{function}() got an unexpected or repeated keyword argument '{key}'")


@whole
def argument(mapping: Any, name: str, function: str, *default: Any) -> Any:
    if name in mapping:
        return mapping[name]
    if length_of(default) == 0:
        raise TypeError(f"{function}() missing a required argument: '{name}'")
    return default[0]
