"""Ufuncs whose inner loops are Python functions.

NumPy makes each, through ctypes, so that it broadcasts, casts and reduces as it does for machine
code. No exception gets through ctypes, so a loop leaves it for the wrapper that called NumPy.
"""

import ctypes
import importlib
import threading
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_ssize_t, c_void_p, py_object
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

# Takes an array for each operand, whose first axis is the loop's and whose others are its core.
Loop = Callable[[list[np.ndarray]], object]

# These are as in runtime/python/src/ufuncs.rs.
CONSTRUCTOR_POSITION = 42
OP_FLAGS_WORD = 22
CORE_OUTPUT_FLAGS = 0xB940000
NO_IDENTITY, IDENTITY_VALUE = {None: -1, "reorderable": -2}, -3

WORDS = POINTER(c_ssize_t)
LOOP = ctypes.CFUNCTYPE(None, WORDS, WORDS, WORDS, c_void_p)
CONSTRUCTOR = ctypes.PYFUNCTYPE(
    py_object, *[c_void_p] * 3, *[c_int] * 4, c_char_p, c_char_p, c_int, c_char_p, py_object
)


class Operands(NamedTuple):
    """The compiler's description of a ufunc."""

    names: list[str]
    inputs: int
    # For each core axis of each operand, its position in `dimensions`.
    cores: list[list[int]]
    dimensions: list[str]
    layout: str | None
    # Python source.
    identity: str
    # For each signature, the rank of each array that the function takes, or None for a number.
    ranks: list[list[int | None]]


class Running(threading.local):
    # Inside a wrapper, the exception that a loop has raised, if any.
    errors: list[BaseException] | None = None


RUNNING = Running()


def constructor() -> Callable[..., np.ufunc]:
    package = "core" if np.__version__.startswith("1.") else "_core"
    capsule = importlib.import_module(f"numpy.{package}._multiarray_umath")._UFUNC_API
    prototype = ctypes.PYFUNCTYPE(POINTER(c_void_p), py_object, c_char_p)
    table = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, None)
    made: Callable[..., np.ufunc] = CONSTRUCTOR(table[CONSTRUCTOR_POSITION])
    return made


def arrays_at(
    operands: Operands, dtypes: list[str], args: Any, lengths: Any, steps: Any
) -> list[np.ndarray]:
    arrays, next_step = [], len(dtypes)
    for at, (dtype, core) in enumerate(zip(dtypes, operands.cores, strict=True)):
        interface = {
            "version": 3,
            "typestr": np.dtype(dtype).str,
            "data": (args[at], at < operands.inputs),
            "shape": (lengths[0], *(lengths[1 + axis] for axis in core)),
            "strides": (steps[at], *steps[next_step : next_step + len(core)]),
        }
        arrays.append(np.asarray(SimpleNamespace(__array_interface__=interface)))
        next_step += len(core)
    return arrays


def run_loop(loop: Loop, arrays: Callable[..., list[np.ndarray]], *parameters: Any) -> None:
    errors = RUNNING.errors
    try:
        if not errors:
            loop(arrays(*parameters[:3]))
    except BaseException as error:
        if errors is None:
            raise
        errors.append(error)
    # NumPy would warn of these.
    ctypes.pythonapi.feclearexcept(-1)


def guarded(call: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    outer, errors = RUNNING.errors, list[BaseException]()
    RUNNING.errors = errors
    try:
        result = call(*args, **keywords)
    finally:
        RUNNING.errors = outer
    if errors:
        raise errors.pop()
    return result


class Ufunc:
    """It has a loop for each overload of the export that is described."""

    def __init__(self, description: dict[str, Any], loops: Sequence[Loop], module: str) -> None:
        operands = Operands(**description["ufunc"])
        dtypes = [[ty["dtype"] for ty in it["params"]] for it in description["overloads"]]
        callbacks = (
            LOOP(partial(run_loop, loop, partial(arrays_at, operands, own)))
            for loop, own in zip(loops, dtypes, strict=True)
        )
        name, doc, layout = (
            text and text.encode()
            for text in (description["symbol"], description["doc"], operands.layout)
        )
        identity = eval(operands.identity)
        arguments = (
            (LOOP * len(loops))(*callbacks),
            (c_void_p * len(loops))(),
            bytes(np.dtype(dtype).num for own in dtypes for dtype in own),
            *(len(loops), operands.inputs, len(operands.cores) - operands.inputs),
            *(NO_IDENTITY.get(identity, IDENTITY_VALUE), name, doc, 0, layout, identity),
        )
        # NumPy keeps pointers into them.
        ctypes.pythonapi.Py_IncRef(py_object(arguments))
        self.ufunc = constructor()(*arguments)
        flags = POINTER(c_int).from_address(id(self.ufunc) + 8 * OP_FLAGS_WORD)
        for output in range(operands.inputs, len(operands.cores)) if operands.dimensions else ():
            flags[output] = CORE_OUTPUT_FLAGS
        self.__module__, self.__doc__ = module, self.ufunc.__doc__

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return guarded(self.ufunc, *args, **keywords)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.ufunc, name)
        return partial(guarded, found) if callable(found) else found

    def __reduce__(self) -> str:
        return self.ufunc.__name__

    def __repr__(self) -> str:
        return repr(self.ufunc)
