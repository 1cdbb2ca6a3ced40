"""NamedTuples, dataclasses and enums as arguments and results."""

import pickle
import sys

import numpy as np
import pytest
from harness import build, project, pycc, refusal, run

SOURCE = """
from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum
from typing import Annotated, NamedTuple, Optional

import numpy as np

class Mode(Enum):
    FAST = "fast"
    EXACT = "exact"
    QUICK = "fast"

class Level(IntEnum):
    LOW = 10
    HIGH = 30

class Options(Flag):
    ONE = 1

class Mesh(NamedTuple):
    depth: Annotated[np.ndarray, "f8[:]"]
    name: str = "mesh"
    level: Optional[Level] = None

@dataclass(frozen=True)
class Point:
    x: float
    y: float = 0.0

@dataclass
class Body:
    at: Point
    trail: list[float] = field(default_factory=list)

@dataclass
class Node:
    next: "Node | None"

Pair = namedtuple("Pair", "low high")

def deepen(mesh: Mesh, mode: Mode = Mode.EXACT) -> tuple[Mesh, Mode]:
    mesh.depth[:] += 1 if mode is Mode.FAST else 2
    level = Level.HIGH if mesh.level is None else mesh.level
    return Mesh(mesh.depth, mesh.name + "!", level), Mode.QUICK if level > 20 else mode

def move(bodies: list[Body], leader: Body) -> set[Point]:
    for body in bodies:
        if body is not leader:
            body.trail.append(body.at.x)
            body.at = Point(body.at.x + 1 / leader.at.x)
    return {body.at for body in bodies}

def extremes(values: list[int]) -> tuple[Pair, Body]:
    return Pair(min(values), str(max(values))), Body(Point(values[0]))
"""
EXPORTS = {"deepen": "(Mesh, Mode)", "move": "(list[Body], Body)", "extremes": "(list[i8])"}


@pytest.fixture(scope="module")
def built():
    return build(SOURCE, EXPORTS, name="shapes", emit=["extension", "bytecode"])


def test_they_cross_both_ways(built):
    own = built.python
    meshes = own.Mesh(np.zeros(2)), own.Mesh(np.ones(4)[::2], "b", own.Level.LOW)
    built.check_all("deepen", [(meshes[0],), *((it, mode) for it in meshes for mode in own.Mode)])
    first, second, still = (own.Body(own.Point(x), [5.0]) for x in (1.0, 2.0, 0.0))
    built.check_all("move", [([first, second, first], second), ([first], still)])
    built.check("extremes", [3, 1, 2])
    assert pycc("verify", "--count", "6", cwd=built.folder).returncode == 0


def test_like_classes_stand_in_where_the_source_is_absent(built):
    for module in built.native, built.bytecode:
        mesh, mode = module.deepen(module.Mesh(np.zeros(1)), module.Mode("fast"))
        assert (type(mesh), mesh.name, mesh.level, mode) == (
            module.Mesh,
            "mesh!",
            30,
            module.Mode.FAST,
        )
    assert pickle.loads(pickle.dumps(built.native.Point(1.0))) == built.native.Point(1.0, 0.0)


def test_results_have_the_classes_of_the_source_and_the_stub_says_so(built):
    (built.folder / "use.py").write_text(
        "import numpy as np, shapes, source\n"
        "mesh: source.Mesh = shapes.deepen(source.Mesh(np.zeros(1)), source.Mode.FAST)[0]\n"
        "assert type(mesh) is source.Mesh is shapes.Mesh and mesh.level is source.Level.HIGH\n"
        "assert shapes.extremes([1])[1] == source.Body(source.Point(1))\n"
    )
    run(sys.executable, "use.py", cwd=built.folder)
    run(sys.executable, "-m", "mypy", "--strict", "use.py", cwd=built.folder)


def test_the_stub_defines_classes_that_type_checkers_cannot_import():
    source = SOURCE.replace('Annotated[np.ndarray, "f8[:]"]', '"f8[:]"')
    folder = project(source, EXPORTS, name="shapes")
    assert pycc("build", cwd=folder).returncode == 0
    (folder / "use.py").write_text(
        "import shapes\nx: float = shapes.Body(shapes.Point(1), []).at.y\n"
    )
    run(sys.executable, "-m", "mypy", "--strict", "use.py", cwd=folder)


def test_a_bad_field_is_named(built):
    own = built.python
    for module in built.native, built.bytecode:
        with pytest.raises(TypeError, match="must be an instance of Mesh, not a tuple"):
            module.deepen((np.zeros(1), "", None))
        with pytest.raises(TypeError, match="'mode' must be a member of Mode, not Level"):
            module.deepen(own.Mesh(np.zeros(1)), own.Level.LOW)
        with pytest.raises(
            TypeError, match="field 'y' of field 'at' of item 0 of argument 'bodies'"
        ):
            module.move([own.Body(own.Point(1, "y"))], own.Body(own.Point(1)))


@pytest.mark.parametrize(
    ("signature", "said"),
    [
        ("(Node)", "`Node` holds itself"),
        ("(Pair)", "the field `low` of `Pair` has no type"),
        ("(Options)", "instances of `Options` cannot cross"),
        ("(Point[:])", "`Point` is not a structured dtype"),
        ("(Pint)", "did you mean `Point`"),
    ],
)
def test_a_name_that_is_no_type(signature, said):
    assert said in refusal(SOURCE, {"extremes": signature})
