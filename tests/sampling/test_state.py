"""Whose state a draw uses: that of a thread, of a module, of a C library or of bytecode."""

import ctypes
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import build, project, pycc

SOURCE = """
import random
import numpy as np

def seed(n):
    np.random.seed(n)
    random.seed(n)

class Walker:
    def __init__(self, rng):
        self.rng = rng

    def step(self):
        return self.rng.normal() + self.rng.integers(9)

def total(n):
    walker, s = Walker(np.random.default_rng(n)), 0.0
    for _ in range(n):
        s += np.random.randn() + random.random() + walker.step()
    return s

def repeatable(n):
    seed(n & 7)
    return total(n & 7)
"""
EXPORTS = {"seed": "void(i8)", "total": "f8(i8)"}


@pytest.fixture(scope="module")
def module():
    emit = ["extension", "shared", "bytecode"]
    return build(SOURCE, EXPORTS, name="dice", emit=emit, c_abi="plain")


def seeded_total(module, seed, n):
    module.seed(seed)
    return module.total(n)


def test_the_state_lasts_between_calls_and_is_not_the_interpreters(module):
    expected = seeded_total(module.python, 5, 400), module.python.total(400)
    first = seeded_total(module.native, 5, 400)
    module.python.seed(1)
    assert (first, module.native.total(400)) == expected
    assert np.random.rand() == np.random.RandomState(1).rand()
    assert random.random() == random.Random(1).random()


def test_each_thread_starts_from_entropy(module):
    def in_new_thread():
        with ThreadPoolExecutor() as pool:
            return pool.submit(module.native.total, 1).result()

    module.native.seed(0)
    assert in_new_thread() != in_new_thread()


def test_threads_in_a_c_library_do_not_disturb_each_other(module):
    library = ctypes.CDLL(module.folder / "build/libdice.so")
    library.dice_total.restype = ctypes.c_double

    def work(seed):
        library.dice_seed(ctypes.c_int64(seed))
        return [library.dice_total(ctypes.c_int64(700)) for _ in range(20)]

    def expected(seed):
        module.python.seed(seed)
        return [module.python.total(700) for _ in range(20)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == list(map(expected, range(4)))


def test_bytecode(module):
    code = "import dice; print(dice.total(1)); dice.seed(3); print(dice.total(200))"
    run = [sys.executable, "-c", code]
    first, second = (subprocess.check_output(run, cwd=module.folder / "build") for _ in range(2))
    assert first.split()[0] != second.split()[0]
    assert float(first.split()[1]) == seeded_total(module.python, 3, 200)


def test_verify_skips_only_what_has_no_seed():
    folder = project(SOURCE, {"repeatable": "(i8)", "total": "(u1)"})
    done = pycc("verify", "--python", sys.executable, "--count", 6, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Verified \S+repeatable\S+ on 6 inputs", done.stderr)
    assert "draws random numbers with no seed" in done.stderr


GLOBALS = """
import numpy as np

np.random.seed(2)
UNUSED = np.random.rand(3)
NOISE = np.random.rand(5)
rng = np.random.default_rng(4)
rng.random(7)

def draw(generator):
    return generator.random()

def both():
    return [NOISE[1] + np.random.rand() + draw(rng) for _ in range(3)][2], rng.random()
"""


def test_a_module_seeds_and_draws_when_it_is_loaded():
    module = build(GLOBALS, {"both": "()"})
    assert [module.native.both() for _ in range(3)] == [module.python.both() for _ in range(3)]
