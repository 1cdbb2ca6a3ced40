"""Running something in a child process, where it cannot hang, crash or change this one."""

import os
import pickle
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Time is processor time, so that a busy machine changes nothing. This stops what only waits.
WAITING_FACTOR = 100


class Limits(NamedTuple):
    seconds: float
    # In bytes, beyond what the process has already.
    memory: int

    def longer(self, factor: float) -> "Limits":
        return self._replace(seconds=self.seconds * factor)


class Stopped(NamedTuple):
    """Why there is no result. It completes "the call ..."."""

    reason: str


OUT_OF_TIME = Stopped("runs out of time")
OUT_OF_MEMORY = Stopped("runs out of memory")


def restart_clock(seconds: float) -> None:
    """The process ends if it takes longer than this from now on."""
    for timer, number, factor in [
        (signal.ITIMER_PROF, signal.SIGPROF, 1),
        (signal.ITIMER_REAL, signal.SIGALRM, WAITING_FACTOR),
    ]:
        signal.signal(number, signal.SIG_DFL)
        signal.setitimer(timer, seconds * factor)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """For work that has to be done in this process."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"this takes more than {seconds:g} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def each_within(seconds: float, items: Iterator[T]) -> Iterator[T]:
    while True:
        with deadline(seconds):
            item = next(items, None)
        if item is None:
            return
        yield item


def confine(limits: Limits) -> None:
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    most = pages * resource.getpagesize() + limits.memory
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    if ceiling == resource.RLIM_INFINITY or most < ceiling:
        resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    restart_clock(limits.seconds)


def answer(work: Callable[[], object], limits: Limits) -> bytes:
    try:
        confine(limits)
        return pickle.dumps(work())
    except MemoryError:
        return pickle.dumps(OUT_OF_MEMORY)
    except Exception as error:  # noqa: BLE001
        return pickle.dumps(Stopped(f"fails with {error!r}"))


def isolated(work: Callable[[], T], limits: Limits) -> T | Stopped:
    """The child is a fork, so each one finds the same arrays, sharing memory in the same way."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as pipe:
                pipe.write(answer(work, limits))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writer)
    with open(reader, "rb") as pipe:
        message = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 0 and message:
        result: T | Stopped = pickle.loads(message)
        return result
    if -status in (signal.SIGPROF, signal.SIGALRM):
        return OUT_OF_TIME
    return Stopped(f"crashes ({signal.strsignal(-status)})" if status < 0 else "ends its process")
