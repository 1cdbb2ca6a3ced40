"""Looking for what many calls leave behind."""

import contextlib
import os
import sys
from pathlib import Path

# The allocators may keep this many bytes more. A leak takes at least 16 for each call.
SLACK = 500_000


def assert_flat(native, calls, watched, count=1_000_000):
    """Make `count` calls, which may raise. Memory, and the references to some objects, must stay."""

    def state_after(rounds):
        for _ in range(rounds):
            for call in calls:
                with contextlib.suppress(TypeError, ArithmeticError):
                    call()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        references = [sys.getrefcount(it) for it in (native, *watched)]
        return pages * os.sysconf("SC_PAGE_SIZE"), references, native._pycc_live_allocations()

    memory, *before = state_after(2000)
    later, *after = state_after(count // len(calls))
    assert after == before
    assert later - memory < SLACK
