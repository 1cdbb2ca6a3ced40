"""`pycc init`."""

import runpy
import textwrap
import tomllib

import numpy as np
import pytest
from harness import Module, pycc

ANNOTATED = """
from __future__ import annotations

import typing as t

import numpy as np
import numpy.typing as npt

Grid = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Loop = "Loop"

def scalars(a: float, b: int, c: bool, d: complex, e: np.uint8) -> complex: return a + b + c + d + e
def nothing(a: "f4[:, ::1]") -> None: a[0, 0] = 1
def tagged(a: t.Annotated[np.ndarray, "a note", "int32[:]"]): return a.sum()
def aliased(grid: Grid) -> "tuple[int, int]": return grid.shape
def pair(p: t.Tuple[float, npt.NDArray[np.int16]]) -> float: return p[0] + p[1][0]
def either(a: npt.NDArray[np.floating], by: int | float) -> np.ndarray: return a * by
def corner(a: np.ndarray): return a[0][1:, None][0]
def columns(a: npt.NDArray[np.float64]): return a.mean(axis=0)
def gather(a: np.ndarray, at: np.ndarray): return a[at[0]]
def through(a: np.ndarray): return _width(a)
def defaults(x: float, n=2, *, out=None): return x**n
def größe(x: t.Any, y: Loop): return x + y
def label(name: str, n: t.Optional[int] = None) -> str | None: return name if n else None
def wrong_result(n: int) -> int: return np.zeros(n)
def bare(a, n): return a[:n].sum()
def reads(i: int) -> float: return TABLE[i]
def opens(n: int): return open(n)
def _width(a):
    _, width = a.shape
    return width
def main() -> None: pass

if __name__ != "<run_path>":
    TABLE = np.load("table.npy")
"""


def init(folder, files, *arguments):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    return pycc("init", *arguments, cwd=folder)


def modules(folder):
    return {it["name"]: it for it in tomllib.loads((folder / "pycc.toml").read_text())["module"]}


def built(folder):
    done = pycc("build", "--cpu", "native", cwd=folder)
    assert done.returncode == 0, done.stderr
    return Module(folder).native


def test_signatures_come_from_annotations_and_usage(tmp_path):
    done = init(tmp_path, {"kernels.py": ANNOTATED}, "kernels.py")
    assert done.returncode == 0, done.stderr
    assert modules(tmp_path)["kernels_fast"]["exports"] == {
        "scalars": "c16(f8, i8, b1, c16, u1)",
        "nothing": "void(f4[:, ::1])",
        "tagged": "(i4[:])",
        "aliased": "tuple[i8, i8](f4[:, :])",
        "pair": "f8(tuple[f8, i2[:]])",
        "either": ["(f4[:], i8)", "(f4[:], f8)", "(f8[:], i8)", "(f8[:], f8)"],
        "corner": "(f8[:, :])",
        "columns": "(f8[:, :])",
        "gather": "(f8[:], i8[:])",
        "through": "(f8[:, :])",
        "defaults": "(f8, i8)",
        "größe": "(f8, f8)",
        "label": "(str | None)(str, i8 | None)",
        "wrong_result": "(i8)",
    }
    text = (tmp_path / "pycc.toml").read_text()
    assert '# Check what is guessed here for `a`, `at`.\ngather = "' in text
    assert '\n# bare = "(f8[:], i8)"' in text
    assert '`globals = "import"`.\n# reads = "f8(i8)"' in text
    assert "# This does not compile: the builtin `open` is not supported.\n# opens" in text
    source, a = runpy.run_path(tmp_path / "kernels.py"), np.arange(6.0).reshape(2, 3)
    assert np.array_equal(built(tmp_path).columns(a), source["columns"](a))


def test_an_empty_folder_gets_an_example(tmp_path):
    assert "kernels.py, pycc.toml" in init(tmp_path, {}).stderr
    assert built(tmp_path).rms_error(np.zeros(4), np.ones(4)) == 1


def test_the_example_replaces_no_file(tmp_path):
    assert init(tmp_path, {"kernels.py": "mine ="}).returncode == 0
    assert (tmp_path / "kernels.py").read_text() == "mine ="
    assert modules(tmp_path)["kernels_2_fast"]["source"] == "kernels_2.py"


def test_without_a_file_the_project_is_searched(tmp_path):
    half = "def half(x: float) -> float: return x / 2"
    names = ["src/geo/__init__.py", "src/geo/area.py", '2 "a".py', "setup.py", "tests/x.py"]
    others = {"src/geo/_area.py": "", "plain.py": "def half(x): return x / 2", "venv/x.py": half}
    assert init(tmp_path, dict.fromkeys(names, half) | others).returncode == 0
    assert {name: it["source"] for name, it in modules(tmp_path).items()} == {
        "_2__a_": '2 "a".py',
        "geo._fast": "src/geo/__init__.py",
        "geo._area_2": "src/geo/area.py",
    }
    assert pycc("check", cwd=tmp_path).returncode == 0


def test_without_annotations_the_guesses_are_exported(tmp_path):
    files = {"code/k.py": "def head(a, n): return sum(a[i] for i in range(n))"}
    assert init(tmp_path, files, "code/k.py", "--manifest", "code/pycc.toml").returncode == 0
    assert built(tmp_path / "code").head(np.ones(5), 3) == 3


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pycc.toml": "mine"}, "pycc.toml exists"),
        ({"pyproject.toml": "[tool.pycc]"}, "pyproject.toml has a `[tool.pycc]` table"),
        ({"other.py": ""}, "cannot read"),
        ({"k.py": "def f(:"}, "--> k.py:1"),
        ({"k.py": "X = 1"}, "has no public function"),
        ({"k.py": "def f(x: int): return nope"}, "`nope` is not defined"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, files, expected):
    done = init(tmp_path, files, "k.py")
    assert done.returncode == 1
    assert expected in done.stderr
    assert {it.name: it.read_text() for it in tmp_path.iterdir()} == files
