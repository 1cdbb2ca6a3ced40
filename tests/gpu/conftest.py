import os
import traceback

import pytest
from conformance.comparison import in_child
from gpu.programs import CLASSICS, exports_of
from gpu.toolkits import VENDORS
from harness import build


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Each test has a process of its own, since a driver brings threads and signal handlers."""
    assert VENDORS.exists(), f"there is no {VENDORS}: run `python tests/gpu/toolkits.py`"
    arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}

    def failure():
        os.environ.update(PYCC_GPU="opencl", OCL_ICD_VENDORS=str(VENDORS))
        try:
            pyfuncitem.obj(**arguments)
        except (Exception, pytest.fail.Exception):  # noqa: BLE001
            return traceback.format_exc()
        return ""

    if found := in_child(failure):
        pytest.fail(found, pytrace=False)
    return True


@pytest.fixture(scope="session")
def classics():
    """The benchmark's kernels, in every form."""
    forms = ["extension", "shared", "static", "spirv", "ptx", "hsaco"]
    return build(CLASSICS / "classics.py", exports_of(CLASSICS), name="classics", emit=forms)
