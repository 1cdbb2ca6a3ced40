"""Whether compiled code did what the interpreter did."""

import builtins
import dataclasses
import enum
import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

CALL_SECONDS = 60


def identical(want: np.ndarray, got: np.ndarray) -> np.ndarray:
    """For each real number: equal and of one sign, or both NaN."""
    equal = (want == got) & (np.signbit(want) == np.signbit(got))
    return np.asarray(equal | (np.isnan(want) & np.isnan(got)))


def same_numbers(want: np.ndarray, got: np.ndarray, rtol: float, ulps: float) -> bool:
    """`rtol` is relative to the largest element, and `ulps` to each element's larger part."""
    if want.dtype.kind not in "fc":
        return bool(np.array_equal(want, got))
    if rtol:
        scale = float(np.abs(want[np.isfinite(want)]).max(initial=0))
        return bool(np.allclose(got, want, rtol=rtol, atol=rtol * scale, equal_nan=True))
    wanted, found = np.stack([want.real, want.imag]), np.stack([got.real, got.imag])
    with np.errstate(all="ignore"):
        size = np.where(np.isfinite(wanted), np.abs(wanted), 0).max(axis=0)
        ulp = np.spacing(np.minimum(size, np.finfo(size.dtype).max / 1.5))
        distance = np.abs(wanted - found)
        near = (distance > 0) & (distance <= ulps * ulp)
    return bool((identical(wanted, found) | near).all())


def same(want: Any, got: Any, rtol: float = 0, ulps: float = 0) -> bool:
    """Scalars may come back as Python scalars; arrays must keep dtype and shape."""
    if isinstance(want, np.ndarray):
        alike = isinstance(got, np.ndarray) and (want.dtype, want.shape) == (got.dtype, got.shape)
        return alike and same_numbers(want, got, rtol, ulps)
    precision = want.dtype if isinstance(want, np.inexact) else None
    want, got = (x.item() if isinstance(x, np.generic) else x for x in (want, got))
    # A module's class may be one that is like the source's.
    if hasattr(want, "_fields") and type(want).__name__ != type(got).__name__:
        return False
    if isinstance(want, enum.Enum):
        return isinstance(got, enum.Enum) and repr(want) == repr(got)
    if dataclasses.is_dataclass(want):
        names = [field.name for field in dataclasses.fields(want)]
        alike = type(want).__name__ == type(got).__name__
        return alike and all(same(getattr(want, it), getattr(got, it), rtol, ulps) for it in names)
    for sequence in (tuple, list):
        if isinstance(want, sequence):
            alike = isinstance(got, sequence) and len(want) == len(got)
            return alike and all(same(w, g, rtol, ulps) for w, g in zip(want, got, strict=True))
    if isinstance(want, dict):
        return isinstance(got, dict) and same(list(want.items()), list(got.items()), rtol, ulps)
    if type(want) is not type(got):
        return False
    if isinstance(want, set) and want != got:
        return len(want) == len(got) and all(any(same(w, g) for g in got) for w in want)
    if isinstance(want, float | complex):
        return same_numbers(np.array([want], precision), np.array([got]), rtol, ulps)
    return bool(want == got)


def same_error(want: Exception, got: Exception) -> bool:
    """An exception class of NumPy's own may be matched by one of its built-in bases."""
    if type(want).__module__ == "builtins":
        return type(got) is type(want)
    bases = [c for c in type(want).__mro__[:-3] if getattr(builtins, c.__name__, None) is c]
    return isinstance(got, tuple(bases))


def outcome(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    try:
        return function(*args)
    except Exception as error:  # noqa: BLE001 - whatever is raised is the outcome
        return error


def in_child(find_difference: Callable[[], str]) -> str:
    """Run a comparison in a forked process, where a crash or a hang is just one more difference."""

    def child(pipe: Connection) -> None:
        answer = outcome(find_difference, ())
        pipe.send(answer if isinstance(answer, str) else f"could not be called: {answer!r:.500}")

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child, args=(sender,))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(CALL_SECONDS) else f"no answer in {CALL_SECONDS} s"
    except EOFError:
        process.join()
        return f"crashed with status {process.exitcode}"
    finally:
        process.kill()
        process.join()
