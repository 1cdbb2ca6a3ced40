"""What goes on around a running call: tracebacks, printing, signals and the stack."""

import contextlib
import io
import select
import shutil
import signal
import subprocess
import sys
import textwrap
import traceback

import numpy as np
import pytest
from harness import build
from harness.operands import DTYPES

SOURCE = """
import numpy as np
from parts.pick import pick

def outer(x, i):
    scratch = np.zeros(len(x))
    scratch[0] = 1
    return pick(x, i) + scratch[i]

def bare(x):
    if x:
        raise ValueError
    assert x, "needs ü"

def descend(n):
    if n == 0:
        raise KeyError("bottom")
    return descend(n - 1) + 1

def start(n):
    return descend(n)

def endless(n):
    kept = np.zeros(n % 7 + 1)
    return endless(n + 1) * 0.5 + kept[n % len(kept)]

def show(x):
    for value in x:
        print(value)

def report(x):
    print("at", x, end="", flush=x > 0)

def spin(n):
    kept = np.zeros(n)
    print("started")
    state = 1
    while state:
        state = state * 5 % 1000003
        kept[state % n] += 1
    return kept
"""
PICK = """
def pick(x, i):
    return x[i]
"""


@pytest.fixture(scope="module")
def module():
    exports = dict.fromkeys(["start", "endless", "spin", "bare", "report"], "(i8)")
    exports["narrow"] = {"function": "pick", "signature": "i1(f8[:], i8)"}
    exports["outer"] = "(f8[:], i8)"
    exports["show"] = [f"({np.dtype(dtype).name}[::1])" for dtype in DTYPES]
    files = {"parts/__init__.py": "", "parts/pick.py": PICK}
    return build(SOURCE, exports, files=files)


def frames(function, *arguments):
    with pytest.raises(Exception) as caught:
        function(*arguments)
    found = traceback.extract_tb(caught.tb)[1:]
    return repr(caught.value), [(it.filename, it.lineno, it.name, it.line) for it in found]


def script(module, text, interpreter=sys.executable, folder=None):
    """The command that runs some code, with the module as `m`."""
    path = f"import sys; sys.path.insert(0, {str(folder or module.folder)!r})"
    code = f"{path}\nimport {module.native.__name__} as m\n{textwrap.dedent(text)}"
    return [interpreter, "-u", "-c", code]


def run(command):
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)


@pytest.mark.parametrize(
    "call", [("outer", np.ones(2), 5), ("bare", 1), ("bare", 0), ("start", 5)], ids=str
)
def test_a_traceback_is_the_one_that_python_gives(module, call):
    name, *arguments = call
    want = frames(getattr(module.python, name), *arguments)
    assert frames(getattr(module.native, name), *arguments) == want
    assert module.native._pycc_live_allocations() == 0


def test_a_result_that_does_not_fit_its_type_names_the_function(module):
    error, [(file, *place)] = frames(module.native.narrow, np.array([np.nan]), 0)
    assert error.startswith("ValueError") and file.endswith("parts/pick.py")
    assert place == [2, "pick", "def pick(x, i):"]


def test_a_deep_traceback_keeps_both_ends(module):
    error, found = frames(module.native.start, 5000)
    want_error, want = frames(module.python.start, 5)
    assert (error, found[:2], found[-2:]) == (want_error, want[:2], want[-2:])
    assert len(found) < 100


def test_an_error_is_chained_to_the_one_being_handled(module):
    with pytest.raises(ValueError) as caught:
        try:
            raise OSError
        except OSError:
            module.native.bare(1)
    assert isinstance(caught.value.__context__, OSError)


def test_an_uncaught_error_shows_the_source(module, interpreter):
    said = run(script(module, "import numpy; m.outer(numpy.ones(2), 5)", interpreter)).stderr
    assert said.splitlines()[-3:] == [
        f'  File "{module.folder}/parts/pick.py", line 3, in pick',
        "    return x[i]",
        "IndexError: index 5 is out of bounds for axis 0 with size 2",
    ]


def test_without_the_source_a_traceback_still_names_it(module, tmp_path):
    shutil.copy(module.path, tmp_path)
    said = run(script(module, "m.bare(1)", folder=tmp_path)).stderr
    assert said.splitlines()[-2:] == ['  File "source.py", line 12, in bare', "ValueError"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_numbers_are_printed_as_numpy_prints_them(module, dtype):
    random, dtype = np.random.default_rng(0), np.dtype(dtype)
    values = np.frombuffer(random.bytes(16_000), dtype) if dtype != "?" else np.array([True, False])
    if dtype.kind in "fc":
        edges = [0.0, -0.0, np.nan, -np.inf, 1e-4, 9.9e-5, 999999.0, 1e6, 1e15, 1e16, 2.0**-25, 0.3]
        pairs = [complex(a, b) for a in edges for b in edges]
        moderate = random.normal(size=500) * 10.0 ** random.integers(-6, 18, 500)
        extra = np.array(pairs if dtype.kind == "c" else edges, dtype)
        values = np.concatenate([values, extra, moderate.astype(dtype)])
    module.check("show", values)


def test_print_follows_sys_stdout(module):
    with contextlib.redirect_stdout(None):
        module.native.show(np.ones(1))
    with contextlib.redirect_stdout(io.StringIO()) as closed:
        closed.close()
        want = frames(module.python.spin, 3)
        assert frames(module.native.spin, 3) == want
    assert module.native._pycc_live_allocations() == 0


def test_print_flushes_when_asked(module):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())) as stream:
        module.native.report(0)
        assert stream.buffer.getvalue() == b""
        module.native.report(1)
        assert stream.buffer.getvalue() == b"at 0at 1"


def test_ctrl_c_stops_a_call_and_frees_its_arrays(module):
    command = script(
        module,
        """
        import signal, traceback
        signal.signal(signal.SIGINT, signal.default_int_handler)
        import io
        class Announce(io.StringIO):
            def write(self, text):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        signal.signal(signal.SIGVTALRM, lambda *_: print("running", file=sys.__stdout__))
        sys.stdout = Announce()
        try:
            m.spin(10)
        except KeyboardInterrupt as error:
            names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
            print(names[1], m._pycc_live_allocations(), file=sys.__stdout__)
        """,
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            # A handler that does not raise lets the call go on.
            assert select.select([child.stdout], [], [], 60)[0]
            assert child.stdout.readline() == "running\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "spin 0\n"
        finally:
            child.kill()


def test_recursion_stops_before_the_stack_does(module):
    command = script(
        module,
        """
        import threading
        def attempt():
            try:
                m.endless(0)
            except RecursionError:
                print("stopped", m._pycc_live_allocations())
        attempt()
        for size in (1 << 16, 1 << 18, 1 << 24):
            threading.stack_size(size)
            thread = threading.Thread(target=attempt)
            thread.start()
            thread.join()
        """,
    )
    done = run(command)
    assert (done.stdout, done.stderr) == ("stopped 0\n" * 4, "")
