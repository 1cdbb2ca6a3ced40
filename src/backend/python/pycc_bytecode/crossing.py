"""From Python's objects to the values of the IR, and back, as an extension's runtime does it."""

from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from . import classes
from .arrays import Array, Memory, nothing
from .objects import NO_OBJECT, Object
from .signatures import COPIED, Type, cells, converted, exposed

# The slots of the node that a container or a dataclass crosses as.
VALUE, ROWS, LENGTH, POSITION = range(4)

CHARACTERS = {"str": "u4", "bytes": "u1"}


class Known(NamedTuple):
    """An array that has an object: an argument, or an earlier result."""

    array: Array
    writable: bool
    object: object


class Copy(NamedTuple):
    """An argument that has been copied in."""

    declared: Type
    original: Any
    node: Object


class Handle:
    """An instance of an exported class, or a generator."""

    __slots__ = ("__weakref__", "_pycc_object")
    _pycc_object: Object


class Guest:
    """What a module keeps from one call to the next."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.classes: dict[str, type[Handle]] = {}
        self.handles: WeakValueDictionary[Object, Handle] = WeakValueDictionary()
        # The arguments that objects have kept.
        self.kept: dict[Memory, Known] = {}


def elements(array: Array) -> object:
    """Equal for two arrays if every index names the same element in both."""
    moving = zip(array.shape, array.strides, strict=True)
    strides = tuple(stride for length, stride in moving if length != 1 and 0 not in array.shape)
    return array.memory, array.dtype, array.address, array.shape, strides


def slot_types(types: Iterable[Type]) -> Iterator[str | Type]:
    """For each slot, the dtype of its number, or the type of its array or object."""
    for declared in types:
        if declared.form == "scalar":
            yield from {"c8": ["f4"] * 2, "c16": ["f8"] * 2}.get(declared.dtype, [declared.dtype])
        elif declared.form in ("none", "tuple", "namedtuple", "optional", "records"):
            yield from ["b1"] * (declared.form == "optional")
            yield from slot_types(declared.items)
        else:
            yield "i8" if declared.form == "enum" else declared


def zero(slot: str | Type) -> object:
    if isinstance(slot, str):
        return np.dtype(slot).type().item()
    if slot.form in CHARACTERS:
        return nothing(CHARACTERS[slot.form], 1)
    return nothing(slot.dtype, slot.rank) if slot.form == "array" else NO_OBJECT


def widened(slot: str | Type, value: Any) -> Any:
    """In a row, each number takes 8 bytes."""
    if slot == "f4":
        return int(np.float32(value).view("u4"))
    return int(value) if slot == "b1" else value


def narrowed(slot: str | Type, value: Any) -> Any:
    if slot == "f4":
        return float(np.uint32(value).view("f4"))
    return bool(value) if slot == "b1" else value


class Crossing:
    """The values of one call that cross the boundary."""

    def __init__(self, guest: Guest, contiguous: bool = True) -> None:
        self.guest, self.contiguous = guest, contiguous
        self.arguments: list[Known] = []
        self.arrays = {(elements(it.array), it.writable): it.object for it in guest.kept.values()}
        self.copies: dict[tuple[int, Type], Copy] = {}
        self.containers: dict[Object, object] = {}
        # The objects of the handles among the arguments and results.
        self.shared: list[Object] = []

    def inward(self, declared: Type, given: Any) -> Iterator[Any]:
        """Each array and object comes with a reference."""
        match declared.form:
            case "scalar":
                value = converted(given, np.dtype(declared.dtype))
                yield from (value.real, value.imag) if isinstance(value, complex) else (value,)
            case "array":
                is_dense = self.contiguous and declared.layout == "Strided"
                yield self.lent(exposed(given), "C" if is_dense else declared.layout, given)
            case "str" | "bytes":
                codes = list(map(ord, given) if declared.form == "str" else given)
                yield self.lent(np.array(codes, CHARACTERS[declared.form]), "C", None)
            case "optional" if given is None:
                yield from map(zero, slot_types([declared]))
            case "optional":
                yield True
                yield from self.inward(declared.items[0], given)
            case "records":
                view = classes.as_bytes(declared.description, given)
                yield from self.inward(declared.items[0], view)
            case "enum":
                yield declared.names.index(given._name_)
            case "handle":
                self.shared.append(given._pycc_object)
                given._pycc_object.retain()
                yield given._pycc_object
            case form if form in COPIED:
                yield self.copied_in(declared, given)
            case _:
                for item, value in zip(declared.items, given or (), strict=True):
                    yield from self.inward(item, value)

    def lent(self, data: Any, layout: str, given: object) -> Array:
        array = Array.of(data, 1).laid_out(layout)
        self.arguments.append(Known(array, array.memory.writable, given))
        if given is not None:
            self.arrays.setdefault((elements(array), array.memory.writable), given)
        return array

    def copied_in(self, declared: Type, given: Any) -> Object:
        if known := self.copies.get((id(given), declared)):
            known.node.retain()
            return known.node
        values = [it for _, ty, value in cells(declared, given) for it in self.inward(ty, value)]
        slots = list(slot_types(declared.items))
        node, rows = Object(1, 2), Object(1 if declared.form == "dataclass" else len(given), 1)
        for position, value in enumerate(values):
            row, slot = divmod(position, len(slots))
            rows.set(row, slot, widened(slots[slot], value))
        for slot, value in (ROWS, rows), (LENGTH, rows.length), (POSITION, declared.position):
            node.set(0, slot, value)
        self.copies[id(given), declared] = Copy(declared, given, node)
        return node

    def write_back(self, renew: Callable[[Object], object]) -> None:
        """`renew` has the entry point replace the rows of a node."""
        for copy in self.copies.values():
            self.containers[copy.node.get(0, VALUE, NO_OBJECT)] = copy.original
        for declared, original, node in self.copies.values():
            if declared.writes and node.get(0, VALUE, NO_OBJECT) is not NO_OBJECT:
                renew(node)
                self.contents(declared, node.get(0, ROWS, NO_OBJECT), original)

    def outward(self, declared: Type, values: Iterator[Any]) -> Any:
        match declared.form:
            case "none":
                return None
            case "scalar":
                is_complex = "c" in declared.dtype
                return complex(next(values), next(values)) if is_complex else next(values)
            case "array":
                return self.array(declared, next(values))
            case "str" | "bytes":
                codes = next(values).ndarray(False).tolist()
                return "".join(map(chr, codes)) if declared.form == "str" else bytes(codes)
            case "optional":
                is_some, *slots = (next(values) for _ in slot_types([declared]))
                return self.outward(declared.items[0], iter(slots)) if is_some else None
            case "records":
                view = self.outward(declared.items[0], values)
                return classes.as_records(declared.description, view)
            case "enum":
                return list(self.class_of(declared))[next(values)]
            case "handle":
                return self.handle(declared, next(values))
            case form if form in COPIED:
                return self.copied_out(declared, next(values))
        items = tuple(self.outward(item, values) for item in declared.items)
        return items if declared.form == "tuple" else self.class_of(declared)(*items)

    def class_of(self, declared: Type) -> Any:
        return classes.class_of(declared.description, self.guest.module)

    def array(self, declared: Type, array: Array) -> object:
        owner, memory = array.memory.alive(), array.memory
        writable = not declared.read_only and memory.writable and bool(memory.references)
        if owner.flags.owndata:
            whole = Array.of(owner, None)
            whole.memory = memory
            self.arrays.setdefault((elements(whole), owner.flags.writeable), owner)
        if (key := (elements(array), writable)) not in self.arrays:
            axes = zip(array.shape, array.strides, strict=True)
            repeats = 0 not in array.shape and any(n > 1 and not step for n, step in axes)
            self.arrays[key] = array.ndarray(writable and not repeats)
        return self.arrays[key]

    def handle(self, declared: Type, value: Object) -> Handle:
        self.shared.append(value)
        if (handle := self.guest.handles.get(value)) is None:
            handle = object.__new__(self.guest.classes[declared.description])
            handle._pycc_object, self.guest.handles[value] = value, handle
            value.retain()
        return handle

    def copied_out(self, declared: Type, node: Object) -> object:
        value = node.get(0, VALUE, NO_OBJECT)
        if value is NO_OBJECT or value not in self.containers:
            self.containers[value] = self.contents(declared, node.get(0, ROWS, NO_OBJECT), None)
        return self.containers[value]

    def contents(self, declared: Type, rows: Object, target: Any) -> object:
        """Put what the rows hold in the target, or else in a new object."""
        slots = list(enumerate(slot_types(declared.items)))
        found = []
        for row in range(rows.length):
            values = (narrowed(it, rows.get(row, at, zero(it))) for at, it in slots)
            found.append([self.outward(item, values) for item in declared.items])
        if declared.form == "dataclass" and self.class_of(declared) is dict:
            return dict(zip(declared.names, found[0], strict=True))
        if declared.form == "dataclass":
            target = object.__new__(self.class_of(declared)) if target is None else target
            for name, value in zip(declared.names, found[0], strict=True):
                object.__setattr__(target, name, value)
            return target
        made = COPIED[declared.form](row if len(row) > 1 else row[0] for row in found)
        if target is None:
            return made
        target.clear()
        (target.extend if declared.form == "list" else target.update)(made)
        return target
