"""The functions of a module: from Python's objects to the values of the IR, and back."""

from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from . import arrays, numbers, strings, support
from .arrays import Array
from .calls import Call
from .signatures import Signatures, Type
from .tracebacks import INTERNAL, relocated, tidy_traceback


class Known(NamedTuple):
    """An array that has an object: an argument, or an earlier result."""

    array: Array
    writable: bool
    object: object


def elements(array: Array) -> object:
    """Equal for two arrays if every index names the same element in both."""
    moving = zip(array.shape, array.strides, strict=True)
    strides = [stride for length, stride in moving if length != 1 and 0 not in array.shape]
    return array.memory, array.dtype, array.address, array.shape, strides


class Crossing:
    """The values of one call that cross the boundary."""

    def __init__(self) -> None:
        self.arguments: list[Known] = []
        self.results: list[Known] = []

    def inward(self, declared: Type, value: Any, given: Any, contiguous: bool) -> Iterator[Any]:
        """`value` is what the caller's object, `given`, was converted to."""
        if declared.form == "scalar":
            yield from (value.real, value.imag) if isinstance(value, complex) else (value,)
        elif declared.form == "array":
            is_dense = contiguous and declared.layout == "Strided"
            array = Array.of(value, 1).laid_out("C" if is_dense else declared.layout)
            self.arguments.append(Known(array, array.memory.writable, given))
            yield array
        for position, item in enumerate(declared.items):
            yield from self.inward(item, value[position], given[position], contiguous)

    def outward(self, declared: Type, values: Iterator[Any]) -> object:
        if declared.form == "scalar":
            return complex(next(values), next(values)) if "c" in declared.dtype else next(values)
        if declared.form == "array":
            array = next(values)
            writable = declared.writes and array.memory.writable and bool(array.memory.references)
            self.results.append(Known(array, writable, self.object_of(array, writable)))
            return self.results[-1].object
        items = tuple(self.outward(item, values) for item in declared.items)
        return items if declared.form == "tuple" else None

    def object_of(self, array: Array, writable: bool) -> object:
        owner = array.memory.alive()
        known = self.arguments + self.results
        if owner.flags.owndata:
            whole = Array.of(owner, None)
            whole.memory = array.memory
            known.append(Known(whole, owner.flags.writeable, owner))
        for other in known:
            if (elements(other.array), other.writable) == (elements(array), writable):
                return other.object
        axes = zip(array.shape, array.strides, strict=True)
        repeats = 0 not in array.shape and any(length > 1 and not step for length, step in axes)
        view: np.ndarray = array.ndarray(writable and not repeats)
        return view


class Code:
    """The functions of the IR, and the variables that they share."""

    def __init__(self, module: ModuleType, program: dict[str, Any]) -> None:
        self.module = module
        self.counts_references: bool = program["counts_references"]
        self.names: dict[str, Any] = vars(numbers) | vars(arrays) | vars(strings)
        self.names.update(__name__=module.__name__, variables={})
        for code in program["definitions"]:
            file = code.co_filename
            path = file if file.startswith(INTERNAL) else support.locate(file, module)
            exec(relocated(code, path), self.names)  # noqa: S102

    def run(self, entry: str, values: list[Any], result: Type, crossing: Crossing) -> object:
        call = Call(self.module)
        try:
            outcome = crossing.outward(result, iter(self.names[entry](call, *values)))
        except Exception as error:
            if error is call.raised:
                self.settle(call, crossing)
            raise
        self.settle(call, crossing)
        return outcome

    def settle(self, call: Call, crossing: Crossing) -> None:
        call.raised = None
        if self.counts_references:
            for known in crossing.results:
                known.array.release()
            call.settle(known.array.memory for known in crossing.arguments)


class Export:
    def __init__(self, description: dict[str, Any], front: FunctionType, code: Code) -> None:
        self.signatures, self.code = Signatures(description, front), code

    def __call__(self, *objects: object) -> object:
        match, crossing = self.signatures.choose(objects), Crossing()
        overload = match.overload
        values = [
            value
            for argument in zip(overload.params, match.values, objects, strict=False)
            for value in crossing.inward(*argument, match.contiguous)
        ]
        entry = overload.contiguous if match.contiguous else overload.strided
        return self.code.run(entry or overload.contiguous, values, overload.result, crossing)


def populate(names: dict[str, Any], program: dict[str, Any]) -> None:
    """Give the globals of a bytecode module its docstring and functions."""
    # Sources are looked for from the module's name and file, and it may not be in sys.modules.
    module = ModuleType(names["__name__"])
    module.__file__ = names.get("__file__")
    code = Code(module, program)
    if program["initializer"]:
        code.run(program["initializer"], [], Type("none", "None"), Crossing())
    exports: list[Export] = []
    code.names.update(_pycc_exports=exports, _pycc_tidy_traceback=tidy_traceback)
    for position, description in enumerate(program["exports"]):
        front = names[description["symbol"]] = code.names[f"export{position}"]
        front.__doc__ = description["doc"]
        exports.append(Export(description, front, code))
    names.update(__doc__=program["doc"], __all__=[it.signatures.symbol for it in exports])
