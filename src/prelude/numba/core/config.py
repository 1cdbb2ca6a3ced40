"""The settings that programs read."""

from ..threads import get_num_threads

__all__ = ["DISABLE_JIT", "NUMBA_DEFAULT_NUM_THREADS", "NUMBA_NUM_THREADS"]

DISABLE_JIT = False
NUMBA_NUM_THREADS = NUMBA_DEFAULT_NUM_THREADS = get_num_threads()
