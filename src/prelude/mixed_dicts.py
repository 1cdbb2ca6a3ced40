"""Dict displays whose values have no common type, such as `{"t": times, "converged": True}`.

Such a dict is an object with a field for each key, so its keys are constants and cannot change.
"""

from typing import Any

from .containers import dicts
from .intrinsics import (
    ancestors,
    can_share,
    category,
    changing,
    class_of,
    describe,
    get_attribute,
    is_constant,
    length_of,
    new_instance,
    set_attribute,
    shared_class,
    static_error,
    whole,
)
from .keywords import Keywords, collected

# Loops over more items than this are not unrolled.
_MOST_KEYS = 64


def _field(key: str) -> str:
    """No key can then hide a method."""
    return f"[{key}]"


class MixedDict(Keywords):
    @property
    def _values(self) -> tuple[Any, ...]:  # type: ignore[override]
        return tuple(get_attribute(self, _field(name)) for name in self._names)

    def __getitem__(self, key: Any) -> Any:
        for name in self._names:
            if name == key:
                return get_attribute(self, _field(name))
        raise KeyError(key)

    @whole
    def __setitem__(self, key: Any, value: Any) -> None:
        if not (is_constant(key) and key in self._names):
            static_error(
                "this dict has values of several types, so it cannot get new keys",
                "list every key where the dict is made, with None for a value that comes later",
            )
        changing(self)
        set_attribute(self, _field(key), value, True)

    def update(self, source: Any = (), /, **more: Any) -> None:
        for key, value in source.items() if dicts.is_mapping(source) else source:
            self[key] = value
        for key, value in more.items():
            self[key] = value

    def copy(self) -> Any:
        return _made(self.items())


def is_mixed_dict(cls: Any) -> bool:
    return MixedDict in ancestors(cls)


@whole
def _made(pairs: tuple[Any, ...]) -> Any:
    keys: tuple[str, ...] = ()
    for key, _ in pairs:
        if key not in keys:
            keys += (key,)
    cls = shared_class("mixed dict", MixedDict, keys)
    set_attribute(cls, "_names", keys, True)
    values = tuple(tuple(value for own, value in pairs if own == key)[-1] for key in keys)
    new = new_instance(cls, tuple(_field(key) for key in keys), *values)
    for key, value in zip(keys, values, strict=True):
        set_attribute(new, _field(key), value, True)
    return new


@whole
def _named_pairs(entries: tuple[Any, ...]) -> Any:
    """The pairs of a display, if all its keys are constant strings. Otherwise None."""
    pairs: tuple[Any, ...] = ()
    for entry in entries:
        if length_of(entry) == 1 and Keywords in ancestors(class_of(entry[0])):
            pairs += entry[0].items()
        elif length_of(entry) == 2 and category(entry[0]) == "str" and is_constant(entry[0]):
            pairs += (entry,)
        else:
            return None
    return pairs


@whole
def display(*entries: tuple[Any, ...]) -> Any:
    """`{key: value, **mapping}`. Each entry is a pair, or a mapping alone."""
    pairs = _named_pairs(entries) if length_of(entries) <= _MOST_KEYS else None
    if pairs is None or can_share(tuple(value for _, value in pairs)):
        return dicts.display(*entries)
    return _made(pairs)


def as_dict(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    """An ordinary dict only if the values have the very same type."""
    is_mixed = True in tuple(describe(value) != describe(values[0]) for value in values)
    pairs = collected(names, values).items()
    return _made(pairs) if is_mixed else dicts.dict(pairs)
