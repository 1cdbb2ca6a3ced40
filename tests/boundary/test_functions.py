"""An export looks like its source function: name, docstring, parameters, pickling and stub."""

import ast
import inspect
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
from harness import build, project, pycc

SOURCE = r'''
"""Shapes, with "quotes"."""

import math

import numpy as np

def mixed(a, b=2, /, c=0.5, *, d, e=True):
    """Add things up.

    It has \"\"\"quotes\"\"\", a backslash \\ and a café.
    """
    return a + 10 * b + 100 * c + 1000 * d + 10000 * e

def odd(a=math.inf, b=-0.0, c=math.nan, d=2j, e=(1, -2.5), f=None, g=-(2**63)):
    return a, b, c, d, e, f, g

def greek(θ, σ=(1,), *, z=-1j):
    """Names that a built-in function's signature cannot have."""
    return θ * σ[0] * z

def shorter(x, factor=3):
    return x * factor

def styled(x, how="l'été, \\"):
    return x if how == "" else -x

WEIGHTS = np.array([2.0])

def weighted(x, out=None, weights=WEIGHTS):
    return x * weights[0] if out is None else out[0]

def nothing():
    pass

def scale(x, by):
    return x * by
'''
EXPORTS = {
    "mixed": "(i8, i8, f8, i8, b1)",
    "odd": "(f8, f8, f8, c16, Tuple((i8, f8)), none, i8)",
    "greek": "(f8, UniTuple(i8, 1), c16)",
    "shorter": "(i8)",
    "styled": "(i8)",
    "weighted": ["(f8)", "(f8, f8[:], f8[:])"],
    "nothing": "()",
    "scale": ["(f8, f8)", "(i8, i8)", "(f4[:], f4)"],
    **{name: {"function": "shorter", "signature": "(f8)"} for name in ("float", "np", "overload")},
}


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS)


@pytest.mark.parametrize("name", ["mixed", "odd", "greek", "shorter", "styled", "nothing", "scale"])
def test_a_function_keeps_its_looks(module, name):
    native, python = getattr(module.native, name), getattr(module.python, name)
    assert (native.__name__, native.__qualname__) == (name, name)
    assert native.__module__ == module.native.__name__
    assert inspect.getdoc(native) == inspect.getdoc(python)
    assert str(inspect.signature(native)) == str(inspect.signature(python))
    assert pickle.loads(pickle.dumps(native)) is native


def test_the_module_keeps_its_docstring_and_lists_its_exports(module):
    assert module.native.__doc__ == module.python.__doc__
    assert module.native.__all__ == list(EXPORTS)


def outcome(function, arguments, keywords):
    try:
        return function(*arguments, **keywords)
    except TypeError as error:
        return str(error)


def test_arguments_are_bound_as_python_binds_them(module):
    values = {"a": 1, "b": 2, "c": 3.0, "d": 4, "e": False, "é": 5}
    for count, size in itertools.product(range(6), range(4)):
        for names in itertools.permutations(values, size):
            call = list(values.values())[:count], {name: values[name] for name in names}
            assert outcome(module.native.mixed, *call) == outcome(module.python.mixed, *call)


def test_defaults(module):
    assert repr(module.native.odd()) == repr(module.python.odd())
    assert repr(module.native.greek(θ=2.0)) == repr(module.python.greek(θ=2.0))
    assert module.native.nothing() is None


def test_a_parameter_left_out_of_the_signature_is_compiled_in(module):
    native = module.native
    assert native.shorter(2) == native.shorter(2, 3) == native.shorter(2, factor=3) == 6
    assert native.styled(1, "l'été, \\") == -1
    for other in (4, 3.0, np.ones(2)):
        with pytest.raises(TypeError, match="'factor' must keep its default"):
            native.shorter(2, factor=other)
    assert str(inspect.signature(native.weighted)) == "(x, out=None, weights=Ellipsis)"
    assert native.weighted(3.0) == native.weighted(3.0, out=None) == 6
    assert native.weighted(3.0, np.ones(1), np.ones(1)) == 1


def test_a_default_that_no_signature_takes_gets_a_warning(module):
    assert "warning" not in module.stderr
    done = pycc("check", cwd=project(SOURCE, {"weighted": "(f8, f8[:])"}))
    assert done.returncode == 0 and "`out` must be passed" in done.stderr


def test_the_stub_keeps_docstrings_as_text(module):
    stub = ast.parse(module.path.with_name(f"{module.native.__name__}.pyi").read_text())
    [mixed] = [node for node in stub.body if getattr(node, "name", "") == "mixed"]
    assert ast.get_docstring(mixed) == inspect.getdoc(module.python.mixed)
    assert ast.get_docstring(stub) == module.python.__doc__


def test_a_type_checker_accepts_right_calls_and_finds_wrong_ones(module):
    (module.folder / "use.py").write_text(f"""
from typing import assert_type
import numpy as np
from numpy.typing import NDArray
import {module.native.__name__} as m

assert_type(m.mixed(1, d=2), float)
assert_type(m.scale(1, 2), int)
assert_type(m.scale(1.5, 2), float)
assert_type(m.scale(np.ones(2, np.float32), np.float32(2)), NDArray[np.float32])
assert_type(m.odd()[4], tuple[int, float])
assert_type(m.float(1.0), float)
m.mixed(a=1, d=2)  # type: ignore[call-arg]
m.shorter(1.5)  # type: ignore[arg-type]
m._pycc_live_allocations()  # type: ignore[attr-defined]
""")
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    done = subprocess.run(command, cwd=module.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
