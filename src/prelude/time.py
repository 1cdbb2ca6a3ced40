"""The clocks of the `time` module."""

from .intrinsics import clock

__all__ = [
    "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "process_time",
    "process_time_ns", "time", "time_ns",
]  # fmt: skip

# Linux's numbers for them.
_REALTIME, _MONOTONIC, _PROCESS = 0, 1, 2


def time_ns() -> int:
    return clock(_REALTIME)


def monotonic_ns() -> int:
    return clock(_MONOTONIC)


def process_time_ns() -> int:
    return clock(_PROCESS)


def time() -> float:
    return time_ns() / 1e9


def monotonic() -> float:
    return monotonic_ns() / 1e9


def process_time() -> float:
    return process_time_ns() / 1e9


perf_counter = monotonic
perf_counter_ns = monotonic_ns
