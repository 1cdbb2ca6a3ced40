"""The functions and classes of a module."""

import inspect
import threading
from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import arrays, classes, numbers, numerics, strings, support
from .arrays import Array
from .calls import Call
from .crossing import Crossing, Guest, Handle
from .objects import NO_OBJECT, Object
from .signatures import COPIED, Overload, Signatures, Type, all_parts
from .tracebacks import INTERNAL, relocated, tidy_traceback
from .ufuncs import Ufunc


class Code:
    """The functions of the IR, and the variables that they share."""

    def __init__(self, module: ModuleType, program: dict[str, Any]) -> None:
        self.module, self.guest = module, Guest(module)
        self.counts_references: bool = program["counts_references"]
        self.names: dict[str, Any] = vars(numbers) | vars(arrays) | vars(strings) | numerics.NAMES
        self.names.update(__name__=module.__name__, variables={}, NO_OBJECT=NO_OBJECT)
        # Only one call at a time may use handles.
        self.turn, self.is_running = threading.RLock(), False
        for code in program["definitions"]:
            file = code.co_filename
            path = file if file.startswith(INTERNAL) else support.locate(file, module)
            exec(relocated(code, path), self.names)  # noqa: S102

    def run(self, entry: str, values: list[Any], result: Type, crossing: Crossing) -> object:
        call = Call(self.module)

        def renew(node: Object) -> object:
            return self.names[entry](call, *values[:-1], node)

        try:
            results = self.names[entry](call, *values)
        except BaseException as error:
            crossing.write_back(renew)
            if error is call.raised:
                self.settle(call, crossing, values)
            raise
        crossing.write_back(renew)
        outcome = crossing.outward(result, iter(results))
        self.settle(call, crossing, [*values, *results])
        return outcome

    def run_alone(self, run: Callable[[], object], refusal: Exception) -> object:
        with self.turn:
            if self.is_running:
                raise refusal
            self.is_running = True
            try:
                return run()
            finally:
                self.is_running = False

    def settle(self, call: Call, crossing: Crossing, held: list[Any]) -> None:
        call.raised = None
        call.attach(0, NO_OBJECT)
        reached = (it for shared in crossing.shared for it in shared.reached())
        kept = {it.memory if isinstance(it, Array) else it for it in reached}
        lent = {it.array.memory: it for it in crossing.arguments}
        self.guest.kept = {
            memory: it for memory, it in self.guest.kept.items() if memory.references
        }
        self.guest.kept |= {memory: it for memory, it in lent.items() if memory in kept}
        if self.counts_references and not call.is_disturbed:
            for value in [*held, *(it.node for it in crossing.copies.values())]:
                if isinstance(value, Array | Object):
                    value.release()
            call.settle(lent, kept)


class Export:
    def __init__(self, description: dict[str, Any], front: FunctionType, code: Code) -> None:
        self.signatures, self.code = Signatures(description, inspect.signature(front)), code
        self.is_operator: bool = description["is_operator"]

    def __call__(self, *given: object) -> object:
        objects = [
            eval(default, {"module": self.code.module}) if default and value is ... else value
            for value, default in zip(given, self.signatures.defaults, strict=True)
        ]
        try:
            match = self.signatures.choose(objects)
        except TypeError:
            if self.is_operator:
                return NotImplemented
            raise
        overload, crossing = match.overload, Crossing(self.code.guest, match.contiguous)
        arguments = zip(overload.params, objects, strict=False)
        values = [value for argument in arguments for value in crossing.inward(*argument)]
        values += [NO_OBJECT] * any(it.form in COPIED for it in all_parts(overload.params))
        entry = overload.contiguous if match.contiguous else overload.strided

        def run() -> object:
            return self.code.run(entry or overload.contiguous, values, overload.result, crossing)

        if not crossing.shared:
            return run()
        if NO_OBJECT in crossing.shared:
            raise StopIteration
        if self.signatures.symbol.endswith(".__next__"):
            return self.code.run_alone(run, ValueError("generator already executing"))
        text = "the objects of this module are in use by a call that has not returned"
        return self.code.run_alone(run, RuntimeError(text))


def inner_loop(code: Code, overload: Overload, operands: list[np.ndarray]) -> None:
    crossing = Crossing(code.guest, contiguous=False)
    values = [crossing.lent(array, "Strided", array) for array in operands]
    is_dense = all(array[:1].flags.c_contiguous for array in operands)
    entry = overload.contiguous if is_dense else overload.strided
    code.run(entry or overload.contiguous, values, overload.result, crossing)


def exported_ufunc(description: dict[str, Any], code: Code) -> Ufunc:
    loops = [partial(inner_loop, code, Overload.read(it)) for it in description["overloads"]]
    return Ufunc(description, loops, code.module.__name__)


def exported_class(description: str, members: list[tuple[str, Any]], code: Code) -> None:
    def let_go(handle: Handle) -> None:
        held, handle._pycc_object = handle._pycc_object, NO_OBJECT
        if code.counts_references:
            held.release()

    name = classes.Description(description).name
    names = {"__slots__": (), "__module__": code.module.__name__, "__del__": let_go}
    names["_pycc_description"] = description
    if constructor := dict(members).get("constructor"):
        names["__new__"] = lambda _, /, *args, **keywords: constructor(*args, **keywords)
        names["__doc__"] = constructor.__doc__
    else:
        name += " generator"
        names |= {"__iter__": lambda generator: generator, "close": let_go}
    made = code.guest.classes[description] = type(name, (Handle,), names)
    classes.furnish(code.module, made, (it for it in members if it[0] != "constructor"))


def populate(names: dict[str, Any], program: dict[str, Any]) -> None:
    """Give the globals of a bytecode module its docstring, functions and classes."""
    # Sources are looked for from the module's name and file, and it may not be in sys.modules.
    module = ModuleType(names["__name__"], program["doc"])
    vars(module).update(__file__=names.get("__file__"), __all__=[])
    code = Code(module, program)
    if program["initializer"]:
        code.run(program["initializer"], [], Type("none", "None"), Crossing(code.guest))
    exports: list[Export] = []
    members: dict[str, list[tuple[str, Any]]] = {}
    code.names.update(_pycc_exports=exports, _pycc_tidy_traceback=tidy_traceback)
    for position, description in enumerate(program["exports"]):
        front = code.names[f"export{position}"]
        front.__doc__ = description["doc"]
        exports.append(Export(description, front, code))
        if description["member"]:
            owner, role = description["member"]
            members.setdefault(owner, []).append((role, front))
        else:
            made = exported_ufunc(description, code) if description["ufunc"] else front
            setattr(module, description["symbol"], made)
            module.__all__.append(description["symbol"])
    for description in program["classes"]:
        classes.expose(description, module)
    if program["errors"]:
        support.expose_errors(program["errors"], module)
    for owner, own in members.items():
        exported_class(owner, own, code)
    shown = [*module.__all__, "__all__", "__doc__", "__getattr__"]
    names.update({name: value for name, value in vars(module).items() if name in shown})
