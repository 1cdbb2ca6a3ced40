"""Running pycc within bounds, so that a runaway cannot take the machine with it."""

import os
import resource
import subprocess
import tempfile
from typing import NamedTuple

from harness import PYCC

# Besides the stacks that pycc reserves for itself and for two workers.
MEMORY = 4 << 30


class Run(NamedTuple):
    """`seconds` are of CPU time, and `megabytes` the most that were resident."""

    status: int
    stderr: str
    seconds: float
    megabytes: float


def bounded(*arguments, cwd, seconds=120):
    """A run that takes more CPU time, or too much memory, ends with a signal."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY + (2 << 30),) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    env = os.environ | {"RAYON_NUM_THREADS": "2"}
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        options = {"stdout": subprocess.DEVNULL, "stderr": said, "preexec_fn": limit}
        process = subprocess.Popen([PYCC, *arguments], cwd=cwd, env=env, **options)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        said.seek(0)
        spent = usage.ru_utime + usage.ru_stime
        return Run(process.returncode, said.read(), spent, usage.ru_maxrss / 1024)
