"""Exported classes and generators."""

import gc
import inspect
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import assert_flat, build, pycc, refusal, run

HERE = Path(__file__).parent / "c"
METHODS = {
    "push": "void(f8)",
    "mean": "f8()",
    "merged": "(Stats)",
    "reset": "()",
    "label": "(str, optional(i8))",
    "of": "(f8[:])",
    "recent": "()",
    "__len__": "()",
    "__eq__": "(Stats)",
}
EXPORTS = {
    "Stats": {"kind": "class", "signature": "(i8)", "methods": METHODS},
    "Window": {"kind": "class", "signature": "(f8[:])", "methods": {"fill": "(f8)"}},
    "larger": "Stats(Stats, optional(Stats))",
    "pairs": "(f8[:], i8)",
    "countdown": "f8(i8)",
}


@pytest.fixture(scope="module")
def built():
    emit = ["extension", "bytecode", "shared"]
    exports = EXPORTS | {"report": "(Stats, i8)"}
    return build(HERE / "stats.py", exports, name="stats", emit=emit, cpu="portable")


@pytest.fixture(params=["native", "bytecode"])
def module(built, request):
    yield getattr(built, request.param)
    gc.collect()
    assert built.native._pycc_live_allocations() == 0


def story(module):
    """What a user sees of the classes, which the source must show too."""
    first, second = module.Stats(2), module.Stats(capacity=3)
    for x in 1.0, 2, 6.0:
        first.push(x)
    second.push(x=4.0)
    yield (
        first.count,
        first.mean(),
        first.is_full,
        first.history[:],
        len(first),
        first.values.tolist(),
    )
    yield first.merged(second).count, list(first.recent()), module.Stats.of(np.ones(3)).count
    yield module.larger(second, first) is first, module.larger(second, None) is second
    yield (
        first == first.merged(module.Stats(1)),
        first == second,
        first == 3,
        first.label("n"),
        first.label("\xe9", 1),
    )
    first.count, first.scale = 7, 2.0
    yield first.count, first.scale, first.reset() is first, first.count
    data = np.zeros(4)
    window = module.Window(data)
    window.fill(2.0)
    yield window.data is data, window.inner.base is data, data.tolist()
    yield list(module.pairs(np.arange(4.0), 2)), [int(it) for it in module.countdown(3)]


def test_classes_and_generators_behave_as_in_the_source(built, module):
    assert list(story(module)) == list(story(built.python))


def test_numpy_does_not_reuse_an_attribute(module):
    """It writes over temporaries of 256 KiB or more."""
    stats = module.Stats(40_000)
    total = stats.values + 1
    assert total.all() and not stats.values.any()


def test_a_class_describes_itself(built):
    stats = built.native.Stats
    assert (stats.__doc__, stats.__module__) == ("Running statistics.", "stats")
    assert str(inspect.signature(stats)) == "(capacity)"
    assert str(inspect.signature(stats(1).label)) == "(prefix, digits=None)"
    assert {"Stats", "pairs"} <= set(built.native.__all__)


def test_misuse_raises(module):
    stats, window = module.Stats(1), module.Window(np.zeros(1))
    for kind, said, call in [
        (TypeError, "Stats() argument 'capacity' must be an int", lambda: module.Stats("1")),
        (TypeError, "Stats.push() argument 'x' must be a float", lambda: stats.push(None)),
        (TypeError, "takes 2 positional arguments but 3", lambda: stats.push(1, 2)),
        (TypeError, "must be an instance of Stats, not Window", lambda: stats.merged(window)),
        (TypeError, "argument 'value' must be an int", lambda: setattr(stats, "count", 1.5)),
        (TypeError, "unhashable", lambda: hash(stats)),
        (ValueError, "is read-only", lambda: module.Window(np.broadcast_to(1.0, 1))),
        (AttributeError, "setter", lambda: setattr(stats, "is_full", True)),
        (AttributeError, "_total", lambda: stats._total),
        (ZeroDivisionError, "division", stats.mean),
    ]:
        with pytest.raises(kind, match=said.replace("(", r"\(").replace(")", r"\)")):
            call()


@pytest.mark.parametrize("end", ["dropped", "closed", "raising"])
def test_a_generator_keeps_its_arguments_until_it_ends(built, end):
    data = np.arange(4.0)
    alive, items = weakref.ref(data), built.native.pairs(data, 9)
    del data
    assert (iter(items) is items, next(items), alive() is None) == (True, (0, 0.0), False)
    if end == "raising":
        with pytest.raises(IndexError):
            list(items)
    if end == "closed":
        items.close()
    assert end == "dropped" or list(items) == []
    del items
    assert alive() is None and built.native._pycc_live_allocations() == 0


class Stream:
    def __init__(self, write):
        self.write = write


def test_a_running_call_cannot_be_entered_again(module, monkeypatch):
    stats, raised = module.Stats(2), []
    lines = module.report(stats, 2)

    def write(_):
        for call in lines.__next__, stats.reset:
            with pytest.raises((ValueError, RuntimeError)) as error:
                call()
            raised.append(error.type)

    monkeypatch.setattr(sys, "stdout", Stream(write))
    assert list(lines) == [0, 1]
    assert set(raised) == {ValueError, RuntimeError}


def test_a_signal_handler_cannot_enter_a_running_call(built, monkeypatch):
    def interrupted():
        stats = built.native.Stats(2)
        signal.signal(signal.SIGALRM, lambda *_: stats.reset())
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        with pytest.raises(RuntimeError, match="in use"):
            next(built.native.report(stats, -1))
        return "" if stats.count else "nothing was pushed"

    assert not in_child(interrupted)


def test_threads_take_turns(built, monkeypatch):
    monkeypatch.setattr(sys, "stdout", Stream(lambda _: threading.Event().wait(1e-4)))
    stats = built.native.Stats(2)
    with ThreadPoolExecutor(3) as pool:
        totals = pool.map(lambda n: sum(built.native.report(stats, n)), [20] * 3)
    assert (list(totals), stats.count) == ([190] * 3, 60)


def test_a_million_calls_leave_memory_and_references_flat(built):
    native, data, text = built.native, np.arange(3.0), str(10**30)
    stats = native.Stats(2)
    calls = [
        lambda: stats.reset().push(1.0),
        lambda: (stats.label(text), stats.history),
        lambda: native.Window(data).data,
        lambda: next(native.pairs(data, 2)),
        lambda: native.larger(stats, text),
        lambda: native.Stats(1).mean(),
    ]
    assert_flat(native, calls, [data, text, stats, native.Stats])


def test_c_has_handles(built):
    out = built.folder / "build"
    flags = ["-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{out}", f"-Wl,-rpath,{out}"]
    for compiler in ["c++", "-std=c++11", "-xc++"], ["cc", "-std=c99"]:
        run(*compiler, HERE / "handles.c", *flags, f"-L{out}", "-lstats", "-o", out / "use")
    checks = ["--leak-check=full", "--show-leak-kinds=all", "--errors-for-leak-kinds=all"]
    assert run("valgrind", "-q", *checks, out / "use") == "\xe9: 3.5\n"


def test_the_stub_has_the_classes(built):
    (built.folder / "use.py").write_text((HERE / "typed.py").read_text())
    run(sys.executable, "-m", "mypy", "--strict", "use.py", cwd=built.folder)


def test_verify_calls_constructors_and_methods(built):
    done = pycc("verify", "--count", "6", "Stats", "larger", "pairs", cwd=built.folder)
    assert done.returncode == 0 and "Stats.merged(Stats, Stats) on" in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("exports", "said"),
    [
        ({"Stats": "(i8)"}, 'a class is exported with `kind = "class"`'),
        ({"larger": "(Stats, Stats)"}, "instances of `Stats` cannot cross"),
        ({"pairs": {"kind": "class", "signature": "()"}}, "not a class of this project"),
        ({"Stats": EXPORTS["Stats"] | {"kind": "function"}}, "only a class has `methods`"),
        ({"Stats": EXPORTS["Stats"] | {"methods": {"psh": "(f8)"}}}, "did you mean `push`"),
        ({"Stats": EXPORTS["Stats"] | {"methods": {"push": "()"}}}, "1 parameter besides `self`"),
        ({"larger": "(Iterator[i8])"}, "only be the whole of a result"),
    ],
)
def test_refusals(exports, said):
    assert said in refusal(HERE / "stats.py", exports)
