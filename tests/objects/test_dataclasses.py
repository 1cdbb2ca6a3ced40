"""Dataclasses, and the modules that annotated code imports."""

from harness import Row, table

PREAMBLE = """
import abc
import dataclasses
import typing
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import TYPE_CHECKING, ClassVar, Generic, NewType, Optional, Protocol, TypeVar, cast

if TYPE_CHECKING:
    import matplotlib

@dataclass
class Body:
    mass: float
    speed: float = 1.0
    trail: list[float] = field(default_factory=list, repr=False)
    hits: list[int] = field(default_factory=lambda: [0], compare=False)
    energy: float = field(init=False)
    G: ClassVar[float] = 9.5

    def __post_init__(self):
        if self.mass < 0:
            raise ValueError(f"mass {self.mass}")
        self.energy = self.mass * self.speed**2 / 2

@dataclass(kw_only=True)
class Rocket(Body):
    speed: float = 5.0
    fuel: int

@dataclass(frozen=True, order=True, slots=True)
class Version:
    major: int
    minor: int = 0

@dataclasses.dataclass(frozen=True)
class Scaled:
    value: float
    factor: InitVar[float]
    _: KW_ONLY
    unit: int = 1

    def __post_init__(self, factor):
        object.__setattr__(self, "value", self.value * factor)

@dataclass
class Node:
    key: int
    rest: Optional["Node"] = None

def chain(n):
    node = Node(0)
    for key in range(n):
        node = Node(key, node)
    return node

LATEST = Version(3, 11)
T = TypeVar("T")
Metres = NewType("Metres", float)

class HasArea(Protocol):
    def area(self) -> float: ...

class Box(Generic[T]):
    def __init__(self, item: T):
        self.item = item

class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def sides(self): ...

    def twice(self):
        return 2 * self.area() + self.sides

class Other(metaclass=abc.ABCMeta):
    pass

@typing.final
@dataclass
class Square(Shape, Other):
    side: float
    sides = 4

    def area(self):
        return self.side**2

class Partial(Shape):
    def area(self):
        return 0
"""

test_rows = table(
    Row(
        "p = Body(a, speed=b)\nreturn p.mass, p.energy, len(p.trail), p.G, Body.speed",
        (2.0, 3.0),
        (-1.0, 1.0),
    ),
    Row(
        """
        p, q = Body(a), Body(a)
        alias = p
        p.hits.append(3)
        same = p == q
        alias.trail.append(a)
        alias.mass += 1
        return same, p != q, p is alias, p.mass, len(q.trail), p == (a,)
        """,
        2.0,
    ),
    Row(
        "r = Rocket(a, fuel=b)\nreturn r.energy, r.fuel, isinstance(r, Body), r == Body(a)",
        (2.0, 7),
    ),
    Row(
        "v = Version(a, b)\nreturn v < LATEST, v >= Version(3), v == LATEST",
        (3, 11),
        (3, 2),
        (2, 20),
    ),
    Row("astuple(max([Version(i % 3, i) for i in range(a)]))", 7),
    Row("len({Version(i % 3) for i in range(a)}), {LATEST: 5}.get(Version(3, a), 0)", 7, 11),
    Row("v = Version(a)\nv.major = 1\nreturn v.major", 2, message=True),
    Row("astuple(replace(LATEST, minor=a)), replace(Body(1.0), speed=2.0).energy", 4),
    Row("astuple(Scaled(a, 3.0, unit=2)), asdict(Version(2))['major']", 1.5),
    Row("tuple([f.name for f in fields(Body)]), dataclasses.is_dataclass(a)", 1),
    Row("chain(a) == chain(3), chain(a) == chain(a)", 3, 4),
    Row("print(Body(a), chain(1), LATEST)", 2.0),
    Row(
        "match Version(a, 1):\n    case Version(3, m): return m\n    case Version(major=m): return -m",
        3,
        4,
    ),
    Row("Box[int](a).item, cast(int, a), Metres(2.0), Square(3.0).twice()", 4),
    Row("{Node(a)}", 1, refused="unhashable"),
    Row("Version(a) < Node(a)", 1, refused="Version"),
    Row("Partial().twice()", refused="it lacks `sides`"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
