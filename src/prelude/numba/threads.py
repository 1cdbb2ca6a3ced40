"""`prange`, and the questions about threads."""

from typing import Any

from ..intrinsics import caller_dialect, cast, libm, load, parallel_range, thread_local
from ..numpy.dtypes import int64
from .rules.builtins import counting

__all__ = [
    "get_num_threads", "get_parallel_chunksize", "get_thread_id", "prange", "set_num_threads",
    "set_parallel_chunksize",
]  # fmt: skip


def prange(*bounds: Any) -> range:
    return parallel_range(counting(*bounds)) if caller_dialect().parallel else counting(*bounds)


def get_num_threads() -> int:
    return libm("pycc_thread_count", 0)


def get_thread_id() -> int:
    """Zero. A loop that asks stays on the calling thread, so that no result depends on timing."""
    return cast(load(thread_local("thread_id", 1, int64), (0,)), int)


def set_num_threads(n: Any) -> None:
    """The pool keeps its size."""
    if n < 1:
        raise ValueError("The number of threads must be at least 1")


def get_parallel_chunksize() -> int:
    """Numba's default, which leaves the size of chunks to the scheduler."""
    return 0


def set_parallel_chunksize(n: Any) -> int:
    if n < 0:
        raise ValueError("chunksize must be greater than or equal to zero")
    return get_parallel_chunksize()
