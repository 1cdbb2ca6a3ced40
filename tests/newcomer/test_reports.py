"""Warnings, logs, standard error and clocks."""

import ctypes
import logging
import time
import warnings

import pytest
from harness import build

SOURCE = """
import logging, sys, time, warnings

log = logging.getLogger(__name__)

class Slow(RuntimeWarning):
    pass

def warn(n):
    warnings.warn(f"{n} steps")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        warnings.warn("hidden", Slow)
        warnings.warn("shown", FutureWarning, stacklevel=1)
        warnings.filterwarnings("ignore")
        warnings.warn("hidden")
    warnings.warn(RuntimeWarning("again"))

def caught(n):
    try:
        warnings.warn("old", DeprecationWarning)
    except DeprecationWarning:
        return -n
    return n

def note(n):
    log.debug("%d%%", n)
    log.info("100%")
    log.log(logging.WARNING + logging.DEBUG - logging.ERROR + logging.CRITICAL, n)
    logging.log(logging.INFO, "%s and %.1f", "a", n)
    for send in logging.debug, logging.info, logging.warning, logging.error, logging.critical:
        send("two\\nlines")

def complain(n):
    print("bad", n, file=sys.stderr, flush=True)
    sys.stdout.write("out\\n")
    sys.exit(n)

def clocks():
    return (
        time.time(), time.monotonic(), time.perf_counter(), time.process_time(),
        time.time_ns(), time.monotonic_ns(), time.perf_counter_ns(), time.process_time_ns(),
    )

def wait(seconds):
    start, turns = time.perf_counter(), 0
    while time.perf_counter() - start < seconds and turns < 10**9:
        turns += 1
    return turns
"""


@pytest.fixture(scope="module")
def module():
    exports = dict.fromkeys(["warn", "caught", "note", "complain"], "(i8)")
    exports |= {"clocks": "()", "wait": "(f8)"}
    return build(SOURCE, exports, name="reports", emit=["extension", "bytecode", "shared"])


@pytest.fixture(params=["native", "bytecode"])
def both(module, request):
    return module.python, getattr(module, request.param)


def test_warnings_have_their_class_and_line(both):
    def issued(side):
        with warnings.catch_warnings(record=True) as found:
            warnings.simplefilter("always")
            side.warn(3)
        return [(it.category, str(it.message), it.filename, it.lineno) for it in found]

    assert issued(both[1]) == issued(both[0]) != []


@pytest.mark.parametrize(("action", "result"), [("error", -1), ("ignore", 1)])
def test_the_callers_filter_applies(both, action, result):
    with warnings.catch_warnings(action=action):
        assert [side.caught(1) for side in both] == [result] * 2


@pytest.mark.parametrize("level", [logging.DEBUG, logging.ERROR])
def test_records_reach_the_callers_loggers(both, caplog, level):
    def logged(side):
        caplog.clear()
        side.note(3)
        return [(it.levelno, it.getMessage(), it.funcName, it.lineno) for it in caplog.records]

    caplog.set_level(level)
    assert logged(both[0]) == logged(both[1]) != []
    assert {it.name for it in caplog.records} == {"source", "root"}


def test_streams_and_exit(both, capsys):
    for side in both:
        with pytest.raises(SystemExit) as raised:
            side.complain(3)
        assert (raised.value.code, *capsys.readouterr()) == (3, "out\n", "bad 3\n")


def test_clocks(both):
    source, compiled = both
    readings = zip(source.clocks(), compiled.clocks(), source.clocks(), strict=True)
    assert all(before - 1e-6 <= now <= after + 1e-6 for before, now, after in readings)
    start = time.perf_counter()
    assert compiled.wait(0.01) < 10**9
    assert time.perf_counter() - start >= 0.01


def test_c_writes_to_standard_error(module, capfd):
    library = ctypes.CDLL(str(module.folder / "build/libreports.so"))
    assert library.reports_warn(ctypes.c_int64(3)) == library.reports_note(ctypes.c_int64(3)) == 0
    assert capfd.readouterr().err == (
        "source.py:10: UserWarning: 3 steps\nsource.py:14: FutureWarning: shown\n"
        "source.py:17: RuntimeWarning: again\n3\n" + "two\nlines\n" * 3
    )
