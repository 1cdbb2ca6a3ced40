import pytest
from harness import PYCC
from interpreters import VERSIONS, interpreter_path


def pytest_sessionstart():
    if not PYCC.is_file():
        raise pytest.UsageError(f"there is no {PYCC}: run `cargo build`, or set PYCC")


@pytest.fixture(scope="session", params=VERSIONS, ids="python{0[0]}-numpy{0[1]}".format)
def interpreter(request):
    """The path of each supported CPython, with each supported NumPy."""
    path = interpreter_path(*request.param)
    assert path.exists(), f"there is no {path}: run `python tests/interpreters.py`"
    return path
