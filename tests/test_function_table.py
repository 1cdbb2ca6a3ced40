"""The page of supported functions is current, and each name on it is tested."""

import ast
import re
import runpy
from types import SimpleNamespace

import pytest
from harness import REPOSITORY

generator = SimpleNamespace(**runpy.run_path(str(REPOSITORY / "scripts/function_table.py")))


def test_the_page_is_current():
    assert generator.PAGE.read_text() == generator.page(), "run scripts/function_table.py"


def test_the_numpy_functions_cover_numbas():
    _, *theirs = generator.NUMBA_FUNCTIONS.read_text().splitlines()
    ours = generator.numpy_functions()
    assert len(ours) >= 300
    assert len(ours.intersection(theirs)) >= 0.9 * len(theirs)


def programs_in(path):
    """The code that a test file compiles: its tables' rows, and its strings of whole programs."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Constant) and "def " in str(node.value):
            yield node.value
    if "table(" in path.read_text():
        for value in runpy.run_path(str(path)).values():
            yield from (row.body for row in getattr(value, "rows", ()) if not row.refused)


@pytest.fixture(scope="module")
def compiled_code():
    paths = (REPOSITORY / "tests").rglob("test_*.py")
    return "\n".join(program for path in paths for program in programs_in(path))


@pytest.mark.parametrize("namespace", generator.NAMESPACES, ids=lambda n: n.module)
def test_every_name_is_compiled_by_some_test(namespace, compiled_code):
    # A member follows a value, so `np.sum` does not count for `a.sum`.
    before = r"(?<!\bnp)(?<!math)" if namespace.prefix == "." else r"(?<![\w.])"
    used = re.findall(rf"{before}{re.escape(namespace.prefix)}(\w+)", compiled_code)
    assert set(generator.names_in(namespace)) - set(used) == set()
