"""Which signature takes some arguments, by the rules of an extension module."""

import inspect
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from . import classes, support

LONGEST_AXIS = 1 << 56

# A number may move up this tower, but never down.
FLOORS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}

# A change of width costs 1 or 2. Staying low counts most.
FAULT_COST = 1 << 8
FLOOR_COST = 1 << 16

# The forms that are copied in and out, and the classes of those that have one.
COPIED: dict[str, Any] = {
    "list": list,
    "dict": dict,
    "set": set,
    "longtuple": tuple,
    "dataclass": None,
}


class Type(NamedTuple):
    form: str
    # Completes "the argument must be ...".
    text: str
    dtype: str = ""
    rank: int = 0
    layout: str = "Strided"
    writes: bool = False
    # Among the types that are copied in.
    position: int = 0
    read_only: bool = False
    is_nested: bool = False
    items: tuple["Type", ...] = ()
    # Of a class, as `classes` reads it.
    description: str = ""

    @property
    def names(self) -> list[str]:
        return list(classes.Description(self.description).parts)

    @classmethod
    def read(cls, description: dict[str, Any]) -> Self:
        items = tuple(map(cls.read, description.get("items", ())))
        return cls(**description)._replace(items=items)


def all_parts(types: Iterable[Type]) -> list[Type]:
    return [part for ty in types for part in (ty, *all_parts(ty.items))]


class Overload(NamedTuple):
    text: str
    params: list[Type]
    result: Type
    # The names of the entry points.
    contiguous: str
    strided: str | None

    @classmethod
    def read(cls, description: dict[str, Any]) -> Self:
        params, result = map(Type.read, description["params"]), Type.read(description["result"])
        return cls(**description)._replace(params=list(params), result=result)


class Refusal(Exception):
    """If `is_final`, the value has another type, and its overload is never chosen over others."""

    def __init__(self, kind: type[Exception], text: str, is_final: bool = False) -> None:
        self.kind, self.text, self.is_final = kind, text, is_final

    @classmethod
    def of_type(cls, value: object) -> Self:
        return cls(TypeError, f", not {support.describe(value)}", is_final=True)


def dtype_of(value: object) -> np.dtype | None:
    """The dtype of a number. An array is not one, even if it has a single element."""
    if isinstance(value, np.generic):
        return value.dtype if value.dtype.kind in FLOORS else None
    for kind in (bool, int, float, complex):
        if isinstance(value, kind):
            return np.dtype(kind)
    is_index = hasattr(type(value), "__index__") and not isinstance(value, np.ndarray)
    return np.dtype(int) if is_index else None


def part_size(dtype: np.dtype) -> int:
    return dtype.itemsize // (1 + (dtype.kind == "c"))


def converted(value: Any, dtype: np.dtype) -> Any:
    """The Python number that a value becomes in a dtype."""
    if dtype.kind == "b":
        return bool(value)
    if dtype.kind in "iu":
        number = int(value) if isinstance(value, np.bool_) else int(operator.index(value))
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        if least <= number <= most:
            return number
        given = support.describe_number(value)
        raise Refusal(OverflowError, f" from {least} to {most}, not {given}")
    try:
        with np.errstate(all="ignore"):
            return dtype.type(complex(value) if dtype.kind == "c" else float(value)).item()
    except OverflowError:
        raise Refusal(OverflowError, f", not {support.describe_number(value)}") from None


def exposed(value: Any) -> np.ndarray | None:
    """The plain ndarray over the memory of an array or a buffer."""
    if isinstance(value, np.ndarray):
        return None if support.is_special_array(value) else np.asarray(value)
    try:
        return None if isinstance(value, np.generic) else np.asarray(memoryview(value))
    except (TypeError, ValueError, NotImplementedError):
        return None


def may_overlap(array: np.ndarray) -> bool:
    """False if each axis steps over all that the finer ones cover, as in any slice or transpose."""
    covered = array.itemsize
    for stride, length in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if length > 1 and stride < covered:
            return array.size > 0
        covered += stride * (length - 1)
    return False


def flaw(array: np.ndarray, expected: Type) -> str | None:
    orders = {"C": array.flags.c_contiguous, "Fortran": array.flags.f_contiguous}
    if max(array.shape, default=0) > LONGEST_AXIS:
        return "has a negative or too large length"
    if not array.flags.aligned:
        return "is not aligned"
    if not orders.get(expected.layout, True):
        return f"is not {expected.layout}-contiguous"
    if expected.writes and may_overlap(array):
        return "has elements which overlap, and may be written to"
    return None


def is_instance(value: Any, expected: Type) -> bool:
    """Of anything but a number or an array, without looking at its parts."""
    match expected.form:
        case "none":
            return value is None
        case "str" | "bytes":
            return isinstance(value, str if expected.form == "str" else bytes)
        case "tuple":
            return isinstance(value, tuple) and len(value) == len(expected.items)
        case "longtuple":
            return isinstance(value, tuple)
        case "list" | "dict" | "set":
            return type(value) is COPIED[expected.form]
        case "handle":
            return getattr(type(value), "_pycc_description", None) == expected.description
    parts = classes.parts(expected.description, type(value))
    return parts is not None and (expected.form != "enum" or value in parts)


def is_member(value: object, source: str | None) -> bool:
    return source == f"module.{type(value).__name__}.{getattr(value, '_name_', None)}"


def cells(expected: Type, value: Any) -> Iterator[tuple[str, Type, Any]]:
    """The place, type and value of each part of an instance of the type."""
    types = expected.items
    match expected.form:
        case "tuple" | "namedtuple" | "list" | "longtuple":
            for at, item in enumerate(value):
                yield f"item {at}", types[at % len(types)], item
        case "set":
            yield from ((f"the item {item!r:.80}", types[0], item) for item in value)
        case "dict":
            for key, item in value.items():
                yield f"the key {key!r:.80}", types[0], key
                yield f"the value for {key!r:.80}", types[1], item
        case "dataclass":
            for name, ty in zip(expected.names, types, strict=True):
                part = value[name] if type(value) is dict else getattr(value, name)
                yield f"field {name!r}", ty, part


@dataclass
class Match:
    """How some arguments fit one overload."""

    overload: Overload
    # The type that each container has been taken as, by its id.
    copied: dict[int, Type] = field(default_factory=dict)
    cost: int = 0
    contiguous: bool = True
    refusal: Refusal | None = None

    def refuse(self, refusal: Refusal) -> None:
        """Keep the first of the worst."""
        self.cost += FAULT_COST
        if self.refusal is None or refusal.is_final > self.refusal.is_final:
            self.refusal = refusal

    def take(self, expected: Type, value: object, place: str) -> None:
        try:
            if expected.form == "scalar":
                self.take_scalar(np.dtype(expected.dtype), value)
            elif expected.form == "array":
                self.take_array(expected, exposed(value), value)
            elif expected.form == "records":
                expected, view = expected.items[0], classes.as_bytes(expected.description, value)
                self.take_array(expected, view, value)
            elif expected.form != "optional":
                self.take_parts(expected, value, place)
            elif value is not None:
                self.take(expected.items[0], value, place)
        except Refusal as refusal:
            refusal.text = f"{place} must be {expected.text}{refusal.text}"
            self.refuse(refusal.with_traceback(None))

    def take_parts(self, expected: Type, value: object, place: str) -> None:
        if not is_instance(value, expected):
            raise Refusal.of_type(value)
        if expected.form in COPIED:
            other = self.copied.setdefault(id(value), expected)
            if other != expected and (other.writes or expected.writes):
                why = "is also passed in another role, and may be changed"
                raise Refusal(TypeError, f", not {support.describe(value)} that {why}")
        # The costliest row of a container speaks for all.
        before = most = self.cost
        for at, (part, ty, item) in enumerate(cells(expected, value)):
            self.cost = self.cost if at % len(expected.items) else before
            self.take(ty, item, f"{part} of {place}")
            most = max(most, self.cost)
        self.cost = most

    def take_scalar(self, dtype: np.dtype, value: object) -> None:
        own = dtype_of(value)
        if own is None or FLOORS[dtype.kind] < FLOORS[own.kind]:
            raise Refusal.of_type(value)
        self.cost += FLOOR_COST * (FLOORS[dtype.kind] - FLOORS[own.kind])
        self.cost += (own != dtype) + (part_size(dtype) < part_size(own))
        converted(value, dtype)

    def take_array(self, expected: Type, array: np.ndarray | None, value: object) -> None:
        if array is None or (array.dtype, array.ndim) != (np.dtype(expected.dtype), expected.rank):
            raise Refusal.of_type(value)
        if found := flaw(array, expected):
            raise Refusal(TypeError, f", not {support.describe(value)} that {found}")
        if expected.writes and not array.flags.writeable:
            raise Refusal(ValueError, f", not {support.describe(value)} that is read-only")
        self.contiguous &= expected.layout == "Fortran" or array.flags.c_contiguous


class Signatures:
    """Those of one export."""

    def __init__(self, description: dict[str, Any], declaration: inspect.Signature) -> None:
        self.symbol: str = description["symbol"]
        # Python source, in which `module` names the module.
        self.defaults: list[str | None] = description["defaults"]
        self.declaration = declaration
        self.overloads = [Overload.read(overload) for overload in description["overloads"]]

    def fit(self, overload: Overload, values: Sequence[object]) -> Match:
        match, types = Match(overload), iter(overload.params)
        params = self.declaration.parameters.items()
        for (name, param), source, value in zip(params, self.defaults, values, strict=True):
            if expected := next(types, None):
                match.take(expected, value, f"argument '{name}'")
            elif not support.is_same(value, param.default) and not is_member(value, source):
                text = f"argument '{name}' must keep its default, since the signature leaves it out"
                match.refuse(Refusal(TypeError, text, is_final=True))
        return match

    def choose(self, values: Sequence[object]) -> Match:
        """The match that costs least. There is a value for every parameter."""
        matches = [self.fit(overload, values) for overload in self.overloads]
        best = min(matches, key=lambda it: (bool(it.refusal and it.refusal.is_final), it.cost))
        if best.refusal is None:
            return best
        if len(matches) == 1 or not best.refusal.is_final:
            raise best.refusal.kind(f"{self.symbol}() {best.refusal.text}")
        reasons = [f"\n    {it.overload.text}: {it.refusal.text}" for it in matches if it.refusal]
        raise TypeError(f"no signature of {self.symbol}() takes these arguments:{''.join(reasons)}")
