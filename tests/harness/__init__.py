"""Building programs with pycc, and comparing them with the same source in CPython.

test_sums = table(
    Row("a + b", (np.arange(3.0), 2.0), (np.ones((2, 2), "i4"), 1)),
    Row("np.exp(a)", np.linspace(0, 1, 9), ulps=2),
)

def test_a_program():
    module = build("def half(x): return x / 2", {"half": "f8(i8)"})
    module.check("half", 7)

def test_a_refusal():
    assert "`eval`" in refusal(SOURCE, {"f": "f8(f8)"})
"""

from .agreement import difference
from .commands import run
from .leaks import assert_flat
from .projects import PYCC, REPOSITORY, Module, build, project, pycc, refusal
from .tables import Row, signature_of, table

__all__ = [
    "PYCC",
    "REPOSITORY",
    "Module",
    "Row",
    "assert_flat",
    "build",
    "difference",
    "project",
    "pycc",
    "refusal",
    "run",
    "signature_of",
    "table",
]
