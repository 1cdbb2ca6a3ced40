"""Describing live objects to the compiler. `Object` in src/live.rs lists the descriptions."""

import struct
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from .numba_objects import numba_recipe
from .origins import Origins, Sourceless
from .recipes import class_recipe, name_of, recipe_of
from .steps import Body, Call, Class, Prelude

Description = dict[str, Any] | str

LONGEST_SEQUENCE = 1 << 16
DEEPEST = 32


def is_table(items: Collection[Any]) -> bool:
    """Whether all are plain data of one type. Other containers are read item by item."""

    def outline(item: Any) -> object:
        if type(item) is tuple:
            parts = tuple(map(outline, item))
            return None if None in parts else parts
        return type(item) if type(item) in (bool, int, float, str) else None

    outlines = set(map(outline, items)) if len(items) <= LONGEST_SEQUENCE else set()
    return len(outlines) == 1 and None not in outlines


class Objects:
    """Gives out a handle for each object that the compiler may ask more about."""

    def __init__(self, origins: Origins, libraries: list[str]) -> None:
        """`libraries` are the packages that pycc has."""
        self.origins, self.libraries = origins, libraries
        self.recipes: dict[int, object] = {}
        self.handles: dict[int, int] = {}
        self.held: list[Any] = []

    def handle(self, value: object) -> int:
        if id(value) not in self.handles:
            self.handles[id(value)] = len(self.held)
            self.held.append(value)
        return self.handles[id(value)]

    def describe(self, value: Any, within: tuple[int, ...] = ()) -> Description:
        """`within` has the identities of the objects that hold this one."""
        described = None
        if id(value) not in within and len(within) < DEEPEST:
            described = (
                plain(value)
                or self.compound(value, (*within, id(value)))
                or self.step(value, (*within, id(value)))
                or self.of_numpy(value)
                or self.named(value)
                or self.made(value)
            )
        return described or {"foreign": self.foreign(value)}

    def foreign(self, value: Any) -> dict[str, Any]:
        return {"handle": self.handle(value), "what": what(value)}

    def function(
        self, function: FunctionType, within: tuple[int, ...], is_chosen: bool
    ) -> Description | None:
        try:
            if not (path := self.origins.path_of(function, is_chosen)):
                return None
        except Sourceless as error:
            return {"foreign": self.foreign(function) | {"advice": error.args}}
        if not is_chosen and (made := self.made(function)):
            return made
        # One that has captured itself is foreign to itself, until it is called.
        self.recipes.setdefault(self.handle(function), Body(function))
        held = {name: self.describe(item, within) for name, item in held_by(function)}
        found = {"path": path, "held": held, "itself": self.foreign(function)}
        return {"function": place_of(function) | found}

    def made(self, value: Any) -> Description | None:
        statement = None
        if not (recipe := numba_recipe(value) or recipe_of(value)) and isinstance(value, type):
            recipe = self.is_users(value) and class_recipe(value)
            statement = self.origins.statement_of(value) if recipe else None
        if not recipe:
            return None
        self.recipes[self.handle(value)] = recipe
        return {"made": {"itself": self.foreign(value), "global": statement}}

    def is_users(self, cls: type) -> bool:
        """Whether a class is, and compiled code can have all of its bases."""
        bases = (it for it in cls.__bases__ if it.__module__ not in ("builtins", "abc", "typing"))
        is_known = all(self.is_users(it) or self.named(it) for it in bases)
        return is_known and self.origins.home_of(cls) is not None

    def step(self, value: Any, within: tuple[int, ...]) -> Description | None:
        def each(items: Any) -> list[Description]:
            return [self.describe(item, within) for item in items]

        def by_name(items: dict[str, object]) -> dict[str, Description]:
            return dict(zip(items, each(items.values()), strict=True))

        match value:
            case Prelude(module, name):
                return {"prelude": [module, name]}
            case Body(FunctionType() as function):
                found = self.function(function, (*within, id(function)), is_chosen=True)
                return found or {"foreign": self.foreign(function)}
            case Body(other):
                return self.describe(other, within)
            case Call(callee, args, keywords):
                given = {"args": each(args), "keywords": by_name(keywords)}
                return {"call": {"callee": self.describe(callee, within), **given}}
            case Class(cls, bases, attributes):
                found = {"name": cls.__name__, "path": self.origins.home_of(cls)}
                parts = {"bases": each(bases), "attributes": by_name(attributes)}
                return {"class": found | parts | {"itself": self.handle(cls)}}
        return None

    def compound(self, value: Any, within: tuple[int, ...]) -> Description | None:
        # A subclass may behave in any way, so only the classes themselves count.
        kind = type(value)
        if kind in (tuple, list) and len(value) <= LONGEST_SEQUENCE:
            items = value
        elif kind is dict and is_table(value) and is_table(value.values()):
            items = value.items()
        elif kind in (set, frozenset) and is_table(value):
            items = sorted(value)
        elif kind in (range, slice):
            items = value.start, value.stop, value.step
        elif kind is bytes:
            return {"bytes": self.handle(value)}
        elif kind is FunctionType:
            return self.function(value, within, is_chosen=False)
        else:
            return None
        return {kind.__name__: [self.describe(item, within) for item in items]}

    def of_numpy(self, value: Any) -> Description | None:
        if not (np := sys.modules.get("numpy")):
            return None
        if isinstance(value, np.dtype):
            return (name := name_of(value)) and {"dtype": name}
        is_array = type(value) in (np.ndarray, np.memmap)
        is_number = isinstance(value, np.generic) and type(value) is value.dtype.type
        if not (is_array or is_number) or not (name := name_of(value.dtype)):
            return None
        if is_number:
            return number(name, value.tobytes(), python=False)
        return {"array": self.handle(value)} if value.ndim <= 32 else None

    def named(self, value: Any) -> Description | None:
        """A module, or a function or class that the compiler has its own of."""
        if isinstance(value, ModuleType):
            if self.is_library(value.__name__):
                return {"library": {"module": value.__name__, "itself": self.foreign(value)}}
            return (path := self.origins.source_of(value)) and {"source": path}
        if callable(value) and (name := getattr(value, "__name__", None)):
            known = sorted(filter(self.is_library, list(sys.modules)), key=len)
            names = {it: getattr(sys.modules.get(it), "__dict__", {}) for it in known}
            if modules := [it for it in known if names[it].get(name) is value]:
                return {"member": {"modules": modules, "name": name, "itself": self.foreign(value)}}
        return None

    def is_library(self, module: str) -> bool:
        return module.partition(".")[0] in self.libraries and "._" not in module


def plain(value: Any) -> Description | None:
    kind = type(value)
    if value is None or value is Ellipsis:
        return str(value).lower()
    if kind is bool:
        return number("b1", bytes([value]))
    if kind is float:
        return number("f8", struct.pack("d", value))
    if kind is complex:
        return number("c16", struct.pack("dd", value.real, value.imag))
    if kind is int and value.bit_length() < 128:
        return {"int": value}
    if kind is str:
        with suppress(UnicodeError):
            return {"str": value.encode().decode()}
    return None


def number(dtype: str, contents: bytes, python: bool = True) -> Description:
    size = len(contents) // (2 if dtype.startswith("c") else 1)
    parts = [contents[start : start + size] for start in range(0, len(contents), size)]
    bits = [int.from_bytes(part, sys.byteorder) for part in parts]
    return {"number": {"dtype": dtype, "python": python, "bits": bits}}


def what(value: Any) -> str:
    """A few words for an error message."""
    kind = type(value)
    if isinstance(value, ModuleType):
        return f"the module `{value.__name__}`"
    if callable(value) and isinstance(own := getattr(value, "__name__", None), str):
        noun = "class" if isinstance(value, type) else "function"
        module = getattr(value, "__module__", None)
        return f"the {noun} `{module}.{own}`" if module else f"the {noun} `{own}`"
    if kind is int:
        return "an int beyond 128 bits"
    if kind in (tuple, list):
        flaw = "is too long" if len(value) > LONGEST_SEQUENCE else "is nested too deeply"
        return f"a {kind.__name__} that {flaw}"
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if name == "numpy.ndarray":
        return f"an array of dtype `{value.dtype}` and rank {value.ndim}"
    return f"an object of the class `{name}`"


def place_of(function: FunctionType) -> dict[str, Any]:
    """Where a function is written. `inside` tells apart the lambdas of one line."""
    code = function.__code__
    starts = [(line, start) for line, _, start, end in code.co_positions() if start or end]
    return {
        "name": code.co_name,
        "line": code.co_firstlineno,
        "inside": max(starts, default=(0, 0)) if code.co_name == "<lambda>" else None,
    }


def held_by(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The defaults of a function's parameters, and the variables that it has captured."""
    code = function.__code__
    positional = code.co_varnames[: code.co_argcount]
    yield from zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False)
    yield from (function.__kwdefaults__ or {}).items()
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has not been assigned.
            yield name, cell.cell_contents
            if name == "__class__":  # To the compiler, `super()` names the class.
                yield cell.cell_contents.__name__, cell.cell_contents


def packed(array: Any) -> tuple[dict[str, Any], memoryview]:
    """The geometry of a copy of an array, and the memory of the copy.

    Gaps between rows are kept unless they are most of it, since they decide how NumPy groups a sum.
    """
    if isinstance(array, bytes):
        row = {"dtype": "u1", "layout": "C", "shape": [len(array)], "strides": [1], "offset": 0}
        return row, memoryview(array)
    np = sys.modules["numpy"]
    spans = [(n - 1) * stride for n, stride in zip(array.shape, array.strides, strict=True)]
    size = sum(map(abs, spans)) + array.itemsize
    if array.ndim > 1 and not array.flags.forc and array.flags.aligned and size <= 4 * array.nbytes:
        offset, memory = -sum(min(span, 0) for span in spans), np.zeros(size, "u1")
        copy = np.ndarray(array.shape, array.dtype, memory, offset, array.strides)
        copy[...] = array
    else:
        offset, copy = 0, array if array.flags.forc else array.copy("K")
        memory = np.asarray(copy).ravel("K").view("u1")
    layout = "C" if copy.flags.c_contiguous else "Fortran" if copy.flags.f_contiguous else "Strided"
    geometry = {"shape": copy.shape, "strides": copy.strides, "offset": offset, "layout": layout}
    return geometry | {"dtype": name_of(array.dtype)}, memory.data
