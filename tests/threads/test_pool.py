"""The threads behind parallel loops, and callers on many threads."""

import contextlib
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import assert_flat, build, project, pycc, run
from harness.operands import noise

HERE = Path(__file__).parent
IN_C = {"shared_objects": "f8(i8)", "late_failure": "void(i8, i8)"}
EXPORTS = IN_C | {
    "totals": {"signature": "(f8[::1])", "nogil": True},
    "expressions": {"signature": "(f8[::1])", "parallel": True},
    "meet": "(i8[::1], i8[::1], i8[::1])",
    "endless": "(i8)",
    "endless_unlocked": {"function": "endless", "signature": "(i8)", "nogil": True},
    "wait_for_answer": {"signature": "(i8[::1])", "nogil": True},
    "chatty": {"signature": "(f8[::1], i8)", "nogil": True},
    "Tally": {"kind": "class", "signature": "(f8[::1])", "methods": {"add": "(i8)"}, "nogil": True},
}
LARGE = noise(400_000)


@pytest.fixture(scope="module")
def module():
    return build(HERE / "programs.py", EXPORTS)


def helpers():
    return [it.read_text() for it in Path("/proc/self/task").glob("*/comm")].count("pycc\n")


def with_threads(count, action):
    """The text of what an action gives in a child process, which has a pool of its own."""

    def child():
        os.environ["PYCC_NUM_THREADS"] = str(count)
        return str(action())

    return in_child(child)


def test_results_do_not_depend_on_the_number_of_threads(module):
    def results():
        return {
            pickle.dumps((module.native.totals(LARGE), module.native.expressions(LARGE)))
            for _ in range(5)
        }

    [found] = {with_threads(count, results) for count in (1, 2, 3, 8)}
    assert found.startswith("{b")
    module.check("totals", LARGE, rtol=1e-9)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_environment_sets_the_number_of_threads(module, count):
    assert with_threads(count, lambda: (module.native.totals(LARGE), helpers())[1]) == str(
        count - 1
    )


@pytest.mark.parametrize("setting", ["", "0", "many"])
@pytest.mark.parametrize("most", [1, 2])
def test_otherwise_the_affinity_does(module, capfd, setting, most):
    cpus = sorted(os.sched_getaffinity(0))[:most]

    def count():
        os.sched_setaffinity(0, cpus)
        module.native.totals(LARGE)
        return helpers()

    assert with_threads(setting, count) == str(len(cpus) - 1)
    assert ("PYCC_NUM_THREADS is ignored" in capfd.readouterr().err) == bool(setting)


def test_a_small_input_starts_no_thread(module):
    assert with_threads(4, lambda: (module.native.totals(LARGE[:100]), helpers())[1]) == "0"


def test_iterations_run_at_once_and_do_so_again_after_a_fork(module):
    def meet():
        module.native.meet(np.zeros(2, "i8"), np.array([0, 1]), np.array([1, 0]))
        return str(helpers())

    assert with_threads(2, lambda: [meet(), in_child(meet), meet()]) == "['1', '1', '1']"


def test_the_lowest_iteration_raises_and_later_ones_are_stopped(module):
    def fail():
        with pytest.raises(ValueError) as caught:
            module.native.late_failure(4, 20_000_000)
        frame = traceback.extract_tb(caught.tb)[-1]
        return f"{caught.value}, {frame.line}, {module.native._pycc_live_allocations()}"

    assert with_threads(4, fail) == 'iteration 0, raise ValueError(f"iteration {i}"), 0'


@pytest.mark.parametrize("name", ["endless", "endless_unlocked"])
def test_ctrl_c_stops_every_thread(module, name):
    def interrupt():
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            getattr(module.native, name)(6)
        return helpers(), module.native._pycc_live_allocations()

    assert with_threads(3, interrupt) == "(2, 0)"


def test_threads_share_objects_and_leave_nothing_behind(module):
    native, want = module.native, module.python.shared_objects(30_000)

    def repeat():
        assert {native.shared_objects(30_000) for _ in range(50)} == {want}
        assert_flat(native, [lambda: native.totals(LARGE[:20_000])], [LARGE], count=2000)
        return native._pycc_live_allocations()

    assert with_threads(4, repeat) == "0"


def test_python_runs_during_a_nogil_call(module):
    def converse():
        flags = np.zeros(2, "i8")
        thread = threading.Thread(target=module.native.wait_for_answer, args=(flags,))
        thread.start()
        while not flags[0]:
            os.sched_yield()
        flags[1] = 1
        thread.join()
        return "done"

    assert in_child(converse) == "done"


def test_many_python_threads_call_at_once(module):
    native, ones = module.native, np.ones(3)

    def call_all():
        want, tally = pickle.dumps(native.totals(LARGE)), native.Tally(ones)
        references = sys.getrefcount(ones)

        def call(k):
            assert pickle.dumps(native.totals(LARGE)) == want
            assert list(native.chatty(ones, k % 5)) == [k % 5] * 3
            with pytest.raises(KeyError):
                native.chatty(ones, 7)
            assert native.Tally(ones).add(1000) == 1000
            return tally.add(5000)

        with ThreadPoolExecutor(6) as pool, contextlib.redirect_stdout(io.StringIO()) as printed:
            counts = sorted(pool.map(call, range(60)))
        assert counts == [5000 * k for k in range(1, 61)]
        return printed.getvalue().count("\n"), references - sys.getrefcount(ones)

    assert with_threads(3, call_all) == "(120, 1)"


def test_an_export_runs_in_the_workers_of_multiprocessing(module, monkeypatch):
    monkeypatch.syspath_prepend(module.folder)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(module.native.shared_objects, [9]) == [module.python.shared_objects(9)]


def test_many_c_threads_call_at_once(module):
    folder = project(HERE / "programs.py", IN_C, name="threaded", emit=["shared"], cpu="portable")
    assert pycc("build", cwd=folder).returncode == 0
    out = folder / "build"
    libraries = [f"-I{out}", f"-L{out}", f"-Wl,-rpath,{out}", "-lthreaded", "-pthread"]
    run("cc", HERE / "use.c", *libraries, "-o", out / "use")
    want = " ".join([f"{module.python.shared_objects(3000):.1f}"] * 3) + "\n"
    checks = [
        "--fair-sched=yes",
        "--leak-check=full",
        "--show-leak-kinds=all",
        "--errors-for-leak-kinds=all",
    ]
    for command in [[], ["valgrind", "-q", *checks]]:
        assert run(*command, out / "use", env={"PYCC_NUM_THREADS": 3}) == want
