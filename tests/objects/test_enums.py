"""Enumerations and flags."""

import numpy as np
from harness import Row, table

PREAMBLE = """
import enum
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto

class Colour(Enum):
    RED = auto()
    GREEN = 5
    BLUE = auto()
    CRIMSON = 1

    def after(self):
        return list(Colour)[(list(Colour).index(self) + 1) % len(Colour)]

    @property
    def is_warm(self):
        return self is Colour.RED

@enum.unique
class Cell(IntEnum):
    EMPTY = 0
    WALL = 2
    DOOR = -1

class Mode(str, Enum):
    FAST = "fast"
    EXACT = "exact"

class Side(StrEnum):
    LEFT = auto()
    RIGHT = "r"

class Step(Enum):
    UP = (0, 1)
    RIGHT = (1, 0)

class Planet(Enum):
    MARS = (6.4e23, 3.4e6)
    EARTH = (6.0e24, 6.4e6)

    def __init__(self, mass, radius):
        self.mass, self.radius = mass, radius

    def gravity(self):
        return 6.7e-11 * self.mass / self.radius**2

class Access(Flag):
    READ = auto()
    WRITE = auto()
    RUN = auto()
    ALL = 7

class Bits(IntFlag):
    LOW = 1
    HIGH = 4

Level = Enum("Level", "LOW HIGH")
COSTS = {Colour.RED: 1.5, Colour.BLUE: 2.5}

def pick(n):
    return Colour.RED if n == 0 else Colour.GREEN if n == 1 else Colour.BLUE
"""
V = np.array([0, 2, 2, -1])

test_rows = table(
    Row("c = pick(a)\nreturn c.name, c.value, c.is_warm, c.after().name, bool(c)", 0, 1, 2),
    Row(
        "c = pick(a)\nreturn c is Colour.CRIMSON, c == Colour.BLUE, c != 5, c is Cell.WALL", 0, 1, 2
    ),
    Row("Colour(a).name, Cell(a - 6).name", 6, 5, 1, 2, message=True),
    Row("Colour[a].value", "CRIMSON", "BLUE", "PINK", message=True),
    Row(
        "sum(c.value * a for c in Colour), len(Colour), pick(a) in Colour, [*reversed(Colour)][0].name",
        2,
    ),
    Row("len(Colour.__members__), Level.HIGH.value, Level(a).name, isinstance(pick(a), Colour)", 1),
    Row("COSTS[pick(a)], len({pick(i) for i in range(a)}), pick(a) in (Colour.RED, None)", 0, 1, 9),
    Row(
        """
        state, total = Colour.RED, 0
        for _ in range(a):
            match state:
                case Colour.RED:
                    state = Colour.GREEN
                case Colour.GREEN | Colour.BLUE if total < 12:
                    state = state.after()
            total += state.value
        return total, state.name
        """,
        0,
        9,
    ),
    Row(
        "c = Cell(a)\nreturn c + 1, 3 * c, -c, c == 2, c < Cell.WALL, int(c), float(c), not c",
        2,
        0,
        -1,
    ),
    Row(
        "a == Cell.WALL, Cell.DOOR != a, a[Cell.WALL], (7, 8, 9)[Cell(b)], a[: Cell.WALL]", (V, -1)
    ),
    Row(
        "a[0] = Cell(b)\nreturn np.full(2, Cell.DOOR), sum(range(Cell.WALL)), math.sqrt(Cell.WALL)",
        (V, 2),
    ),
    Row("{Cell.WALL: 1}[a], isinstance(Cell.WALL, int), max(Cell).name, [5, 6, a][Cell.WALL]", 2),
    Row(
        "m = Mode(a)\nreturn m == 'fast', m.name, len(m), m.upper(), m is Mode.EXACT",
        "fast",
        "exact",
        "x",
    ),
    Row("Side(a).name, str(Side.RIGHT), Side.LEFT == a", "left", "r"),
    Row("[s.value[0] * a for s in Step][1], Step((a, 0)).name", 1, 2),
    Row("list(Planet)[a].gravity(), Planet.EARTH.mass, Planet((6.4e23, 3.4e6)).name", 0, 1),
    Row(
        """
        f = Access(a) | Access.READ
        return f.value, Access.WRITE in f, (f & ~Access.READ).value, bool(f ^ f), len(f), f.name
        """,
        *(0, 2, 6, 8),
    ),
    Row(
        "f = Bits(a) | 2\nreturn int(f), f == 3, f + 1, [b.name for b in Bits(a)] == ['LOW']", 1, 5
    ),
    Row(
        "print(pick(a), [pick(a)], Cell.WALL, f'{Cell.DOOR:3d}', Mode.FAST, Access(a), [Access(a)])",
        0,
        3,
    ),
    Row("Colour.PINK", refused="PINK"),
    Row("pick(a) < Colour.RED", 1, refused="Colour"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
