"""What docs/limits.md says: large programs build, and those past a limit are refused, within bounds."""

import os
import sys

import pytest
from harness import Module, project

from limits import mutants
from limits.cost import bounded
from limits.endless import HUGE, REFUSED, REFUSED_SLOWLY, calling, chain, constant, nest
from limits.large import HEADER, SIGNATURE, each, function, inputs, written

PAST_A_LIMIT = REFUSED | (REFUSED_SLOWLY if "PYCC_SLOW_TESTS" in os.environ else {})


def checked(source):
    return bounded("check", cwd=project(HEADER + source, {"f": SIGNATURE}))


def agrees(folder, size):
    run = bounded("build", cwd=folder)
    assert run.status == 0, run.stderr
    Module(folder).check_all("f", inputs(size))


@pytest.fixture(autouse=True)
def room_for_cpythons_compiler():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(10_000)
    yield
    sys.setrecursionlimit(before)


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ("statements_in_a_loop", 5000),
        ("terms", 2000),
        ("indexed_statements", 1100),
        ("elifs", 300),
        ("loop_nests", 210),
        ("literal_table", 100_000),
        ("literal_tuple", 30_000),
    ],
)
def test_generated_code_builds_and_is_right(shape, size):
    agrees(written(shape, size), size)


def test_nests_as_deep_as_cpython_allows_build_and_are_right():
    loops = nest(19, "for i{i} in range(1 + (k == {i})):", "x += a[i1 + i19]")
    finals = nest(5, "try: x += a[k + {i}]\nfinally:", "a[0] += x")
    source = loops.replace("def f", "def g") + finals.replace("return x", "return g(a, x, k)")
    agrees(project(source, {"f": SIGNATURE}), 19)


WITHIN_THE_LIMITS = {
    "levels": function("return x" + " + x" * 9_990),
    "calls": calling(chain(1000, "def g{i}(y): return g{h}(y)", "g0 = abs"), "g1000(x)"),
    "globals": constant(chain(2000, "T{i} = T{h}", "T0 = ()"), "T = T2000"),
    "types": "def g(t): pass\n" + function(*each(990, "g('{i}')")),
    "axes": function("return np.zeros((1,) * 32).ndim"),
}


@pytest.mark.parametrize("name", WITHIN_THE_LIMITS)
def test_a_program_within_a_limit_is_accepted(name):
    run = checked(WITHIN_THE_LIMITS[name])
    assert run.status == 0, run.stderr


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_program_past_a_limit_gets_one_short_error(name):
    source, phrase = PAST_A_LIMIT[name]
    run = checked(source)
    assert run.status == 1 and phrase in run.stderr, run.stderr[:2000]
    assert run.stderr.count("error: ") == 1
    assert len(run.stderr) < 2000


@pytest.mark.parametrize("value", HUGE)
def test_a_huge_constant_costs_the_build_nothing(value):
    run = checked(constant("import itertools", f"T = {value}"))
    assert run.status == 0, run.stderr


def test_a_long_chain_of_calls_is_cut_short_in_a_message():
    said = checked(calling(chain(99, "def g{i}(y): return g{h}(y)", ""), "g99(x)")).stderr
    assert "in `g1`, called from `g2`" in said and "and so on" in said
    assert len(said.splitlines()) < 40


@pytest.mark.parametrize("joint", ["\n", " + "])
def test_thousands_of_errors_in_a_function_are_cut_short(joint):
    said = checked(function(joint.join(each(2000, "sin({c})")))).stderr
    assert said.count("`sin` is not defined") == 30
    assert said.count("the rest of this function was not checked") == 1


def test_damaged_programs_and_signatures_are_built_or_refused():
    assert {mutants.verdict(seed) for seed in range(40)} == {"built", "refused"}
