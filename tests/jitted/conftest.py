import pytest
from numba.core.config import reload_config


@pytest.fixture(autouse=True, scope="module")
def unoptimized_numba():
    """Numba then compiles in half the time, and gives the same results."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_OPT", "0")
        reload_config()
        yield
    reload_config()
