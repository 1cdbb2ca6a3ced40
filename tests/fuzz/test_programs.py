"""A fixed sample of the random programs. `python -m fuzz SEED --count 1 --shrink` repeats one."""

import pytest

from fuzz.faults import faults
from fuzz.nests import NestProgram
from fuzz.programs import Program
from fuzz.shrink import shrink

BATCHES, BATCH = 5, 12


def check(programs, bytecode=False):
    found = faults([(program, program.function()) for program in programs], bytecode)
    for program, fault in zip(programs, found, strict=True):
        assert not fault, f"seed {program.seed}\n{program.source}{fault}"


@pytest.mark.parametrize("first", range(0, BATCHES * BATCH, BATCH))
def test_programs_agree_with_cpython(first):
    check([Program(seed) for seed in range(first, first + BATCH)])


@pytest.mark.parametrize(("seeds", "bytecode"), [((2, 3), False), ((7, 9), True)])
def test_programs_with_objects_agree_with_cpython(seeds, bytecode):
    check([Program(seed, with_objects=True) for seed in seeds], bytecode)


@pytest.mark.parametrize(("seeds", "bytecode"), [(range(24), False), (range(24, 28), True)])
def test_nests_agree_with_cpython(seeds, bytecode):
    check([NestProgram(seed) for seed in seeds], bytecode)


def test_a_seed_gives_one_program():
    assert Program(5).source == Program(5).source != Program(6).source


def test_a_planted_fault_is_found_and_shrunk(monkeypatch):
    monkeypatch.setenv("PYCC_PLANT", "add-for-subtract")
    program, header = Program(0), "def row0_0(n, k, x, a, b, c, d):\n"
    program.source = f"{header}    b[0] = 1\n    if n > 0:\n        return x - 3.0\n    return x\n"
    [fault] = faults([(program, program.function())])
    assert fault.startswith("the results differ")
    assert shrink(program, fault, bytecode=False)[0] == f"{header}    return x - 3.0\n"
