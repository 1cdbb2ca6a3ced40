"""A driver brings threads and signal handlers, and a kernel may hang, so these tests run in a child.

Those of a file share one, since PoCL takes a second to start, unless it sets `ALONE`.
"""

import copyreg
import functools
import inspect
import multiprocessing
import os
import signal
import traceback
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

import pytest
from conformance.comparison import CALL_SECONDS
from gpu.programs import CLASSICS, exports_of
from gpu.toolkits import VENDORS
from harness import Module, build


@functools.cache
def loaded(folder):
    return Module(folder)


copyreg.pickle(Module, lambda module: (loaded, (module.folder,)))


def failure(test, arguments):
    os.environ.update(PYCC_GPU="opencl", OCL_ICD_VENDORS=str(VENDORS))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(CALL_SECONDS)
    try:
        test(**arguments)
    except (Exception, pytest.fail.Exception):  # noqa: BLE001
        return traceback.format_exc()
    finally:
        signal.alarm(0)
    return ""


def new_child():
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"))


shared_child = functools.cache(new_child)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    assert VENDORS.exists(), f"there is no {VENDORS}: run `python tests/gpu/toolkits.py`"
    names = inspect.signature(pyfuncitem.obj).parameters
    child = new_child() if hasattr(pyfuncitem.module, "ALONE") else shared_child()
    try:
        arguments = {name: pyfuncitem.funcargs[name] for name in names}
        found = child.submit(failure, pyfuncitem.obj, arguments).result()
    except BrokenExecutor:
        shared_child.cache_clear()
        found = f"it crashed, or took more than {CALL_SECONDS} s"
    if found:
        pytest.fail(found, pytrace=False)
    return True


@pytest.fixture(scope="module", autouse=True)
def no_threads_left():
    """The executor has one, and the tests of other folders fork."""
    yield
    shared_child().shutdown()
    shared_child.cache_clear()


@pytest.fixture(scope="session")
def classics():
    """The benchmark's kernels, in every form."""
    forms = ["extension", "shared", "static", "spirv", "ptx", "hsaco"]
    return build(CLASSICS / "classics.py", exports_of(CLASSICS), name="classics", emit=forms)
