"""Arguments made from a signature: ordinary ones first, and then awkward ones of each kind."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import Any

import numpy as np
from pycc_bytecode.classes import dtypes_of
from pycc_bytecode.signatures import COPIED, Type, all_parts

from .arguments import Leaves, as_declared
from .instances import Catalogue, Instance

ORDINARY_SHARE = 0.3
MOST_ELEMENTS = 1500

# An instance is made of others only down to this depth.
DEEPEST = 4

# For strings: plain text, digits, and then characters whose case, width or class is special.
ALPHABETS = [
    "aab c",
    "abcABC  ,-",
    "0123456789",
    "0123.-e ",
    "aZ9 \t\n\0\xdf\xe9\u0130\u4e2d\U0001f600",
]


class Kind(Enum):
    SUPPLIED = auto()
    ORDINARY = auto()
    LONG = auto()
    EMPTY = auto()
    MISMATCHED = auto()
    STRIDED = auto()
    FORTRAN = auto()
    ALIASED = auto()
    NAN = auto()
    NEGATIVE = auto()
    LARGE = auto()
    EXTREME = auto()


def kinds_for(types: list[Type]) -> list[Kind]:
    types = all_parts(types)
    has_length = any(ty.rank or ty.form in ("str", "bytes", *COPIED) for ty in types)
    arrays = [ty for ty in types if ty.form == "array" and ty.rank]
    strided = [ty for ty in arrays if ty.layout == "Strided"]
    letters = {ty.dtype[:1] for ty in types}
    applies = {
        Kind.LONG: has_length,
        Kind.EMPTY: has_length,
        Kind.MISMATCHED: sum(ty.rank for ty in arrays) > 1,
        Kind.STRIDED: strided,
        Kind.FORTRAN: any(ty.rank > 1 for ty in strided),
        Kind.ALIASED: len({ty.dtype for ty in arrays}) < len(arrays),
        Kind.NAN: letters & set("fc"),
        Kind.NEGATIVE: letters & set("ifc"),
        Kind.LARGE: letters & set("uifc"),
        Kind.EXTREME: letters & set("uifc"),
    }
    return [kind for kind, holds in applies.items() if holds]


def generated(
    types: list[Type], catalogue: Catalogue, count: int, random: np.random.Generator
) -> Iterator[tuple[Kind, Leaves]]:
    kinds = kinds_for(types)
    ordinary = math.ceil(count * ORDINARY_SHARE) if kinds else count
    for number in range(count):
        awkward = number - ordinary
        kind = Kind.ORDINARY if awkward < 0 else kinds[awkward * len(kinds) // (count - ordinary)]
        with contextlib.suppress(Unmakeable):
            yield kind, Maker(kind, types, catalogue, random).leaves()


def extremes(dtype: np.dtype) -> list[Any]:
    if dtype.kind == "f":
        info = np.finfo(dtype)
        sizes = [0.0, info.smallest_subnormal, info.tiny, info.eps, 2.0**31, 2.0**63, info.max]
        return [sign * size for size in [*sizes, np.sqrt(info.max)] for sign in (1, -1)]
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    near = [
        least,
        least + 1,
        -(2**31) - 1,
        0,
        2**31,
        2**32,
        2**53 + 1,
        most // 2 + 1,
        most - 1,
        most,
    ]
    return [number for number in near if least <= number <= most]


class Unmakeable(Exception):
    """Nothing but another call gives a value of the type."""


class Maker:
    """Makes one call. Lengths agree, and ints are valid indices, unless the kind is about that."""

    def __init__(
        self, kind: Kind, types: list[Type], catalogue: Catalogue, random: np.random.Generator
    ) -> None:
        self.kind, self.types, self.catalogue, self.random = kind, types, catalogue, random
        rank = max([1, *(ty.rank for ty in all_parts(types))])
        self.depth = 0
        longest = max(2, min(int(MOST_ELEMENTS ** (1 / rank)), 300))
        is_long = kind is Kind.LONG or (kind is Kind.ALIASED and self.chance(0.5))
        low, high = (longest // 3 + 1, longest) if is_long else (2, min(longest, 9))
        self.lengths = [int(n) for n in random.integers(min(low, high), high + 1, rank)]
        if self.chance(0.5):
            self.lengths = self.lengths[:1] * rank
        elif rank > 1 and self.chance(0.5):
            self.lengths[-1] = self.pick([2, 3, 3])
        self.indices = min(self.lengths)
        if kind is Kind.EMPTY:
            short, axis = self.pick([0, 0, 1]), self.pick([None, *range(rank)])
            self.lengths = [short if axis in (None, at) else n for at, n in enumerate(self.lengths)]
        self.from_the_end = self.chance(0.5)
        self.shared: dict[str, np.ndarray] = {}

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def pick(self, choices: list[Any]) -> Any:
        return choices[self.random.integers(len(choices))]

    def leaves(self) -> Leaves:
        # With every argument awkward, most calls would raise at once.
        chosen = self.pick([None, *(at for at, ty in enumerate(self.types) if self.suits(ty))])
        return [self.leaf(ty, chosen in (None, at)) for at, ty in enumerate(self.types)]

    def suits(self, ty: Type) -> bool:
        if ty.items:
            return any(map(self.suits, ty.items))
        if self.kind in (Kind.STRIDED, Kind.FORTRAN, Kind.MISMATCHED):
            return ty.rank > (self.kind is Kind.FORTRAN)
        return ty.dtype[:1] in (("f", "c") if self.kind is Kind.NAN else ("u", "i", "f", "c"))

    def leaf(self, ty: Type, is_awkward: bool) -> Any:
        if ty.form not in ("scalar", "array"):
            self.depth += 1
            made = self.composite(
                ty, lambda types: tuple(self.leaf(it, is_awkward) for it in types)
            )
            self.depth -= 1
            return made
        kind = self.kind if is_awkward else Kind.ORDINARY
        if ty.form == "scalar":
            return as_declared(ty, self.numbers(np.dtype(ty.dtype), 1, kind)[0])
        shape = self.lengths[len(self.lengths) - ty.rank :] if self.from_the_end else self.lengths
        shape = shape[: ty.rank]
        if kind is Kind.MISMATCHED:
            shape = [self.pick([n, 1, n - 1, n + 1]) for n in shape]
        if self.kind is Kind.ALIASED and ty.rank:
            return self.aliased(ty, shape)
        if kind is Kind.STRIDED and ty.layout == "Strided":
            return self.strided(ty, shape)
        is_fortran = ty.layout == "Fortran" or (kind is Kind.FORTRAN and ty.layout == "Strided")
        return self.array(ty, shape, kind).copy("F" if is_fortran else "C")

    def composite(self, ty: Type, make: Callable[[Iterable[Type]], tuple[Any, ...]]) -> Any:
        length = self.lengths[0] if self.depth == 1 else self.random.integers(6)
        match ty.form:
            case "str" | "bytes":
                alphabet = list(self.pick(ALPHABETS))
                text = "".join(self.pick(alphabet) for _ in range(length))
                return text if ty.form == "str" else text.encode()
            case "optional" if self.depth < DEEPEST and self.chance(0.7):
                return make(ty.items)[0]
            case "list" | "set" | "longtuple":
                return COPIED[ty.form](make(ty.items * length))
            case "dict":
                return dict(make(ty.items) for _ in range(length))
            case "records":
                records = np.zeros(
                    self.lengths[: ty.items[0].rank - 1], dtypes_of(ty.description)[0]
                )
                for field in map(records.__getitem__, records.dtype.names or ()):
                    field.flat[:] = self.numbers(field.dtype, field.size, self.kind)
                return records[()]
            case "tuple":
                return make(ty.items)
            case "namedtuple" | "dataclass":
                return Instance(ty, make(ty.items))
            case "enum":
                return Instance(ty, (self.pick(ty.names),))
            case "handle":
                constructors, methods, _ = self.catalogue[ty.description]
                if not constructors or self.depth > 2 * DEEPEST:
                    raise Unmakeable
                calls = [
                    self.pick(methods)
                    for _ in range(length % 6 * bool(methods) * (self.depth == 1))
                ]
                history = tuple((name, make(overload.params[1:])) for name, overload in calls)
                return Instance(ty, make(self.pick(constructors).params), history)
        return None

    def array(self, ty: Type, shape: list[int], kind: Kind = Kind.ORDINARY) -> np.ndarray:
        return self.numbers(np.dtype(ty.dtype), math.prod(shape), kind).reshape(shape)

    def strided(self, ty: Type, shape: list[int]) -> np.ndarray:
        if not ty.writes and self.chance(0.15):
            return np.broadcast_to(self.array(ty, shape[1:]), shape)
        steps = [self.pick([-1, 1, 2, -2]) for _ in shape]
        steps[-1] = self.pick([-1, 2, 3]) if steps == [1] else steps[-1]
        whole = self.array(ty, [n * abs(step) + 1 for n, step in zip(shape, steps, strict=True)])
        return whole[tuple(slice(None, None, it) for it in steps)][tuple(map(slice, shape))]

    def aliased(self, ty: Type, shape: list[int]) -> np.ndarray:
        """The arrays of one dtype are windows on the same memory, a few elements apart at most."""
        if ty.dtype not in self.shared:
            self.shared[ty.dtype] = self.array(ty, [math.prod(self.lengths) + 3])
        window = self.shared[ty.dtype][self.pick([0, 0, 1, 3]) :][: math.prod(shape)]
        window = window[::-1] if ty.layout == "Strided" and self.chance(0.15) else window
        return window.reshape(shape, order="F" if ty.layout == "Fortran" else "C")

    def numbers(self, dtype: np.dtype, count: int, kind: Kind) -> np.ndarray:
        if dtype.kind == "b":
            return self.random.random(count) < 0.5
        if dtype.kind == "c":
            return self.numbers(np.finfo(dtype).dtype, 2 * count, kind).view(dtype)
        make = self.floats if dtype.kind == "f" else self.integers
        numbers = make(count, kind).astype(dtype)
        if self.chance(0.2):
            numbers.sort()
        special = [np.nan, np.nan, np.inf, -np.inf] if dtype.kind == "f" else []
        special = {Kind.NAN: special, Kind.EXTREME: extremes(dtype)}.get(kind, [])
        for _ in range(self.pick([1, 1 + count // 3]) if special and count else 0):
            numbers[self.random.integers(count)] = self.pick(special)
        return numbers

    def integers(self, count: int, kind: Kind) -> np.ndarray:
        if kind is Kind.LARGE:
            return self.random.integers(0, self.pick([30, 256, 2000]), count)
        low = -self.indices - 1 if kind is Kind.NEGATIVE else int(count == 1 and self.chance(0.8))
        return self.random.integers(
            low, min(self.indices, 20) if count == 1 else self.indices, count
        )

    def floats(self, count: int, kind: Kind) -> np.ndarray:
        size = self.pick([100, 1000, 1e6] if kind is Kind.LARGE else [1, 1, 10])
        is_signed = kind is Kind.NEGATIVE or self.chance(0.25)
        numbers = self.random.uniform(-size if is_signed else size / 20, size, count)
        # Whole numbers make ties and zeros.
        return np.rint(3 * numbers) if self.chance(0.15) else numbers
