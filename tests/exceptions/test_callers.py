"""What Python sees of an exception that has been through handlers, and Ctrl-C in a `try`."""

import ctypes
import signal
import sys
import traceback

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import build, project, pycc

SOURCE = """
import numpy as np

def inverse(n):
    return 1 // n

def bare(n):
    try:
        return inverse(n)
    except ArithmeticError:
        raise

def named(n):
    try:
        return bare(n)
    except Exception as error:
        raise error

def cleaned(n):
    try:
        return named(n)
    finally:
        inverse(n + 1)

def caused(n):
    try:
        return cleaned(n)
    except ZeroDivisionError as error:
        raise ValueError("wrapped", n) from error

def chained(n):
    try:
        caused(n)
    except ValueError as error:
        raise KeyError(f"k{n}") from error

def invented(n):
    raise TypeError(np.float32(n), (None, True), -np.inf) from KeyError(n)

def leaving(n):
    raise SystemExit(n + 3)

def stubborn(log):
    try:
        while True:
            try:
                log[0] += np.ones(1000)[int(log[1])]
            except Exception:
                log[1] += 1
    finally:
        log[2] = 1

def counting(log):
    n = 0
    try:
        for i in range(2**60):
            for j in range(len(log)):
                log[0] = n = n + 1
    except KeyboardInterrupt:
        log[2] = abs(n - log[0]) <= 1 < n
"""
RAISING = ["bare", "named", "cleaned", "caused", "chained", "invented", "leaving"]
EXPORTS = dict.fromkeys(RAISING, "(i8)") | dict.fromkeys(["stubborn", "counting"], "(f8[:])")


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, EXPORTS, emit=["extension", "bytecode"])


def story(error):
    frames = traceback.extract_tb(error.__traceback__)
    lines = [(it.name, it.lineno) for it in frames if it.filename.endswith("source.py")]
    return type(error), repr(error.args), lines, error.__cause__ and story(error.__cause__)


@pytest.mark.parametrize("name", RAISING)
def test_arguments_tracebacks_and_causes(module, name):
    stories = []
    for built in (module.python, module.native, module.bytecode):
        with pytest.raises(BaseException) as caught:
            getattr(built, name)(0)
        stories.append(story(caught.value))
    assert stories[1:] == [stories[0]] * 2
    assert module.native._pycc_live_allocations() == 0


@pytest.mark.parametrize(("name", "passes"), [("stubborn", True), ("counting", False)])
def test_ctrl_c(module, name, passes):
    def interrupt():
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        log, has_passed = np.zeros(3), False
        try:
            getattr(module.native, name)(log)
        except KeyboardInterrupt:
            has_passed = True
        return f"{has_passed} {log[1:]} {module.native._pycc_live_allocations()}"

    assert in_child(interrupt) == f"{passes} [0. 1.] 0"


def test_a_try_that_nothing_can_reach_leaves_no_code():
    source = """
    def total(a):
        s = 0.0
        for i in range(len(a)):
            try:
                s += a[i]
            except (IndexError, ValueError):
                s = 0.0
        return s
    """
    done = pycc("check", "--print-ir", cwd=project(source, {"total": "(f8[::1])"}))
    assert "load" in done.stdout
    assert "try" not in done.stdout


ERRORS = """
class Failure(Exception):
    pass

class Diverged(Failure, ValueError):
    def __init__(self, step, *, method):
        self.step, self.method, self.history = step, method, [0.5] * step

    def __str__(self):
        return f"{self.method} diverged at step {self.step}"
"""
USES_ERRORS = """
from solver_errors import Diverged

def solve(n):
    raise Diverged(n, method="newton") from KeyError(n)
"""


@pytest.mark.parametrize("is_importable", [True, False])
def test_own_classes_reach_python(is_importable):
    files, emit = {"solver_errors.py": ERRORS}, ["extension", "bytecode"]
    module = build(USES_ERRORS, {"solve": "void(i8)"}, files=files, emit=emit)

    def catch():
        sys.path += [str(module.folder)] * is_importable
        for built in (module.native, module.bytecode):
            with pytest.raises(built.Failure) as caught:
                built.solve(2)
            error = caught.value
            assert type(error) is built.Diverged
            assert isinstance(error, ValueError)
            assert (type(error).__module__ == "solver_errors") == is_importable
            assert (error.args, error.step, error.history) == ((2,), 2, [0.5, 0.5])
            assert (str(error), error.__cause__.args) == ("newton diverged at step 2", (2,))
            assert not hasattr(built, "Other")
        return f"{module.native._pycc_live_allocations()}"

    assert in_child(catch) == "0"
    assert "class Diverged(Failure, ValueError)" in next(module.folder.glob("*.pyi")).read_text()


def test_c_gets_the_nearest_status():
    files, emit = {"solver_errors.py": ERRORS}, ["shared"]
    folder = project(USES_ERRORS, {"solve": "void(i8)"}, files=files, emit=emit, name="solver")
    assert pycc("build", cwd=folder).returncode == 0
    library = ctypes.CDLL(folder / "build/libsolver.so")
    library.solver_last_error.restype = ctypes.c_char_p
    status = library.solver_solve(ctypes.c_int64(2))
    assert f"PYCC_VALUE_ERROR = {status}," in (folder / "build/solver.h").read_text()
    assert library.solver_last_error().endswith(b"solve: Diverged: newton diverged at step 2")
