"""What Python sees of an exception that has been through handlers, and Ctrl-C in a `try`."""

import signal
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
