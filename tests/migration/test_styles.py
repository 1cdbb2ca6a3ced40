"""One script, built by numba.pycc, by pycc, and from the manifest that `pycc init --from` writes."""

import enum
import sys
import tomllib
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numba as nb
import numpy as np
import pytest
from harness import pycc
from migration.scripts import copied, loaded, ported, python

Span = namedtuple("Span", "low high")
Model = namedtuple("Model", "weights span steps")
Mode = enum.IntEnum("Mode", "FLOOR CEILING")
PARTICLE = np.dtype([("at", "f8", 2), ("mass", "f4"), ("id", "i2")], align=True)


@pytest.fixture(scope="module")
def by_numba(tmp_path_factory):
    folder = copied("styles", tmp_path_factory.mktemp("numba") / "project")
    python("build.py", cwd=folder)
    return loaded(folder, "styles")


@pytest.fixture(scope="module")
def by_pycc(tmp_path_factory):
    folder = ported("styles", tmp_path_factory.mktemp("pycc") / "project")
    python("build.py", cwd=folder)
    return loaded(folder, "styles")


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = copied("styles", tmp_path_factory.mktemp("manifest") / "project")
    for command in ["init", "--from", "build.py"], ["build"]:
        done = pycc(*command, "--python", sys.executable, cwd=folder)
        assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return folder


@pytest.fixture(scope="module")
def by_manifest(converted):
    return loaded(converted, "styles")


def typed_dict():
    table = nb.typed.Dict.empty(nb.int64, nb.float64)
    table[3] = 3.14
    return table


def plain(value):
    """Equal only for values of one class, dtype and contents."""
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, value.tobytes()
    if isinstance(value, tuple | list | nb.typed.List):
        return type(value).__name__, [plain(it) for it in value]
    return plain(list(value.items())) if hasattr(value, "items") else repr(value)


def outcome(module, call):
    """The result or the exception, and the arguments afterwards."""
    name, _, arguments = call.partition("(")
    arguments = eval(f"[{arguments[:-1]}]")
    try:
        return plain(getattr(module, name)(*arguments)), plain(arguments)
    except (ArithmeticError, LookupError, ValueError) as error:
        return type(error).__name__, plain(arguments)


CALLS = """
    multf(1.5, 3); multi(6, 7); multi(2**20, 2**20 + 1); multc(1j, 2 + 1j)
    njit_above(2.0); njit_above(-1.0); njit_below(4.0, 0.0); calls_njit(4.0, 0.0)
    calls_declared(1000); calls_declared(2**32 + 9); live_objects(200)
    total_u1(np.full(9, 200, "u1")); total_f4(np.linspace(0, 1e7, 99, dtype="f4")[::-2])
    zeros_i4(0); zeros_i4(-8); zeros_i4(40); zeros_u8(0); zeros_u8(2**63); zeros_u8(2**62 + 2)
    borrowed(np.array([2.0, 3.0]), 1)
    power_2(7); power_3(3**20); line(0.25); parabola(4.0)
    first(np.arange(3.0, 9.0)); last(np.arange(6.0).reshape(2, 3))
    smooth(np.arange(7.0) ** 2); clamp(9, 1, 5); to_yiq(0.1, 0.5, 0.9); through_module(7.0)
    inferred_text(3, 5); inferred_types(3, 0.1)
    by_objects(np.ones((2, 3), order="F"), np.arange(3, dtype="i2"))
    width(Span(2.0, 5.0)); summarize(Model(np.arange(4.0), Span(0.0, 4.0), 7))
    lookup(typed_dict(), 3); lookup(typed_dict(), 2); doubled(nb.typed.List([4, 5]))
    moment(np.array([((1, 2), 3, 4), ((5, 6), 0.1, 8)], PARTICLE))
    rounded(2.5, Mode.FLOOR); rounded(2.5, Mode.CEILING)
    fnv(np.arange(40, dtype="u1")); narrowed(0.1); narrowed(-1.0)
    choose(True, 2.5, 1); choose(np.True_, None, np.int8(3))
    generated_2(3.0); generated_3(3.0); late()
"""
# A module of a manifest refuses these.
CONVERSIONS = """
    choose(0, 2.5, 1); choose(7, 2.5, 1); choose(False, None, 4.0); clamp(np.float32(3), 1, 5)
    multf(np.array(2.0), np.array(3)); multf(Decimal("1.5"), Fraction(1, 3)); width((2.0, 5.0))
    last(np.ones((2, 2)).view(np.matrix))
"""


def calls(text):
    return [it.strip() for line in text.strip().splitlines() for it in line.split(";")]


def test_each_export_is_called(by_numba, by_pycc):
    called = {call.partition("(")[0] for call in calls(CALLS)}
    assert called == {it for it in dir(by_numba) if it[0] != "_"} == set(by_pycc.__all__)


@pytest.mark.parametrize("call", calls(CALLS) + calls(CONVERSIONS))
def test_results_are_those_of_numba_pycc(by_numba, by_pycc, call):
    assert outcome(by_pycc, call) == outcome(by_numba, call)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("first(np.zeros(0))", IndexError),
        ("first(np.arange(3))", TypeError),
        ("last(np.ones((3, 3)).T)", TypeError),
        ("first(np.ma.ones(2))", TypeError),
        ("clamp(2.5, 1, 5)", TypeError),
        ("clamp(float('nan'), 1, 5)", TypeError),
        ("clamp('2', 1, 5)", TypeError),
        ("multf(1j, 1)", TypeError),
        ("multf(np.ones(2), 1)", TypeError),
        ("multi(2**31, 1)", OverflowError),
        ("width((1.0, 2.0, 3.0))", TypeError),
    ],
)
def test_what_would_be_misread_raises(by_pycc, call, error):
    with pytest.raises(error):
        eval(f"by_pycc.{call}")


def test_plain_containers_serve_for_typed_ones(by_pycc):
    table, items = {3: 3.14}, [4, 5]
    assert (by_pycc.lookup(table, 3), by_pycc.doubled(items)) == (3.14, [8, 10, 4])
    assert (table, items) == ({3: 3.14, 0: 1.0}, [4, 5, 2])


@pytest.mark.parametrize("call", calls(CALLS))
def test_the_manifest_gives_the_same_results(by_numba, by_manifest, call):
    assert outcome(by_manifest, call) == outcome(by_numba, call)


def test_the_manifest_names_a_function_where_it_can(converted):
    [module] = tomllib.loads((converted / "pycc.toml").read_text())["module"]
    assert module["exports"]["multi"] == {"function": "mult", "signature": "i4(i4, i4)"}
    assert module["exports"]["live_objects"] == {
        "signature": "UniTuple(f8, 3)(i8)",
        "nogil": True,
    }
    assert module["exports"]["smooth"]["function"] == "toolbox.signals:smooth"
    assert module["exports"]["first"]["function"] == "CC.styles.first"
    assert (module["arithmetic"], module["cpu"]) == ("numba", "native")
