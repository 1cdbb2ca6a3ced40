"""Comparing one call of a compiled function with the same call of its source."""

import contextlib
import copy
import dataclasses
import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from conformance.comparison import outcome, same, same_error


class Observation(NamedTuple):
    """All that can be seen of a call. It holds on to nothing that the call allocated."""

    result: Any
    memory: list[Any]
    aliases: list[str]
    printed: str


def parts_of(value):
    """A value, and all that it holds."""
    if dataclasses.is_dataclass(value):
        inside = [getattr(value, field.name) for field in dataclasses.fields(value)]
    else:
        inside = value.values() if isinstance(value, dict) else value
        inside = inside if isinstance(value, tuple | list | dict) else ()
    return [value, *(part for item in inside for part in parts_of(item))]


def arrays_in(value):
    return [part for part in parts_of(value) if isinstance(part, np.ndarray)]


def containers_in(value):
    parts = parts_of(value)
    return [it for it in parts if isinstance(it, list | dict | set) or dataclasses.is_dataclass(it)]


def as_parameter(value):
    """A signature has no way to ask for NumPy's own bool, int64, float64 or complex128."""
    if type(value) is tuple:
        return tuple(map(as_parameter, value))
    is_python_width = isinstance(value, np.bool_ | np.int64 | np.float64 | np.complex128)
    return value.item() if is_python_width else value


def aliases(result, arguments):
    found = []
    results = arrays_in(result)
    for i, array in enumerate(results):
        access = "writable" if array.flags.writeable else "read-only"
        for j, argument in enumerate(arrays_in(arguments)):
            if np.shares_memory(array, argument):
                found.append(f"result array {i} is a {access} view of argument array {j}")
        for j, earlier in enumerate(results[:i]):
            if np.shares_memory(array, earlier):
                found.append(f"result arrays {j} and {i} share memory")
    first = {}
    for i, container in enumerate(containers_in((arguments, result))):
        if (j := first.setdefault(id(container), i)) != i:
            found.append(f"containers {j} and {i} are one")
    return found


def observe(function, arguments):
    """Make a call, then put back what it wrote, so that the next sees the very same arrays.

    Each call gets its own containers, and an iterator that it returns is run to its end.
    """
    memory = arrays_in(arguments)
    arguments = copy.deepcopy(arguments, {id(array): array for array in memory})
    containers = containers_in(arguments)
    memory += [array.base for array in memory if isinstance(array.base, np.ndarray)]
    before = [array.copy() for array in memory]
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()) as printed:
        warnings.simplefilter("ignore")
        result = outcome(function, arguments)
        if isinstance(result, Iterator):
            result = outcome(lambda items: ("an iterator", *items), (result,))
    observation = Observation(
        result.with_traceback(None) if isinstance(result, Exception) else copy.deepcopy(result),
        [array.copy() for array in memory] + copy.deepcopy(containers),
        aliases(result, arguments),
        printed.getvalue(),
    )
    for array, old in zip(memory, before, strict=True):
        if array.flags.writeable:
            array[...] = old
    return observation


def show(value):
    with np.printoptions(floatmode="unique", threshold=40):
        return f"{value!r:.600}"


def contrast(want, got, rtol, ulps):
    """Both values, and for arrays the first place where they differ."""
    text = f"\n  expected {show(want)}\n  got      {show(got)}"
    if isinstance(want, np.ndarray) and isinstance(got, np.ndarray):
        if (want.dtype, want.shape) != (got.dtype, got.shape):
            return f"{text}\n  {want.dtype} {want.shape} against {got.dtype} {got.shape}"
        for at in np.ndindex(want.shape):
            if not same(want[at], got[at], rtol, ulps):
                return f"{text}\n  at {at}: {want[at]!r} against {got[at]!r}"
    return text


def lineage(value):
    """The source is loaded apart from the extension, so its classes are known by their names."""
    return [kind.__name__ for kind in type(value).__mro__]


def difference(
    reference,
    compiled,
    arguments,
    live_allocations,
    *,
    rtol=0,
    ulps=0,
    aliasing=True,
    message=False,
    raises=None,
):
    """Say how the two calls differ; nothing if they agree.

    Numbers must be identical unless `rtol` or `ulps` is given. With `aliasing=False` a result may
    be a view in one call and a copy in the other. `message=True` also compares the text of an
    exception. `raises` is for a documented deviation: the exception that only compiled code raises.
    """
    arguments = as_parameter(arguments)
    # Where only compiled code raises, CPython may take very long to find its answer.
    want, live = None if raises else observe(reference, arguments), live_allocations()
    got = observe(compiled, arguments)
    if leaked := live_allocations() - live:
        return f"live allocations changed by {leaked}, with the result {show(got.result)}"
    if raises:
        return "" if type(got.result) is raises else f"expected {raises}, got {show(got.result)}"
    if isinstance(want.result, Exception):
        agrees = isinstance(got.result, Exception) and same_error(want.result, got.result)
        agrees |= lineage(want.result) == lineage(got.result)
        agrees &= not message or str(want.result) == str(got.result)
    else:
        agrees = same(want.result, got.result, rtol, ulps)
    if not agrees:
        return "the results differ" + contrast(want.result, got.result, rtol, ulps)
    for wanted, found in zip(want.memory, got.memory, strict=True):
        if not same(wanted, found, rtol, ulps):
            return "an argument ends differently" + contrast(wanted, found, rtol, ulps)
    if aliasing and want.aliases != got.aliases:
        return "the aliasing differs" + contrast(want.aliases, got.aliases, 0, 0)
    if want.printed != got.printed:
        return "the printed text differs" + contrast(want.printed, got.printed, 0, 0)
    return ""
