"""Values as text: for a report, and as a call that can be pasted."""

import inspect
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pycc_bytecode.classes import Description
from pycc_bytecode.signatures import Type

from .arguments import Leaves, Pool, pools
from .instances import Instance
from .isolation import Stopped
from .outcomes import RESULT, Outcome, Raised

LONGEST_DESCRIPTION = 200


def described(outcome: Outcome, name: str) -> str:
    if name not in outcome and RESULT not in outcome:
        return "gives something with other parts"
    fact = outcome.get(name, outcome.get(RESULT))
    if isinstance(fact, Raised):
        return f"raises {fact.text}"
    if isinstance(fact, Stopped):
        return fact.reason
    if isinstance(fact, np.ndarray) and fact.ndim:
        return f"gives an array of {fact.dtype} with the shape {fact.shape}"
    return f"gives {fact!r:.{LONGEST_DESCRIPTION}}"


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray | np.void):
        return array_literal(np.asarray(value)) + "[()]" * isinstance(value, np.void)
    if isinstance(value, Instance):
        return instance_literal(value)
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(key)}: {literal(it)}' for key, it in value.items())}}}"
    if isinstance(value, tuple | list | set) and value:
        items = ", ".join(map(literal, value)) + "," * (
            isinstance(value, tuple) and len(value) == 1
        )
        return {tuple: "({})", list: "[{}]", set: "{{{}}}"}[type(value)].format(items)
    if isinstance(value, np.generic):
        return f"np.{value.dtype.name}({literal(value.item())})"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("nan", "np.nan").replace("inf", "np.inf")
    return repr(value)


def instance_literal(value: Instance) -> str:
    def call(name: str, arguments: tuple[Any, ...]) -> str:
        return f"{name}({', '.join(map(literal, arguments))})"

    name = Description(value.ty.description).name
    if value.ty.form == "enum":
        return f"{name}.{value.parts[0]}"
    made = call(name, value.parts)
    steps = "".join(f"it.{call(*step)}, " for step in value.history)
    return f"(it := {made}, {steps.removesuffix(', ')})[0]" if steps else made


def array_literal(array: np.ndarray) -> str:
    if array.dtype.names:
        return f"np.ndarray({array.shape}, {array.dtype}, {bytearray(array.tobytes())})"
    dtype = "" if array.dtype == float else f", np.{array.dtype.name}"
    if not array.size:
        return f"np.zeros({array.shape}{dtype})"
    order = "" if array.flags.c_contiguous else ", order='F'"
    return f"np.array({literal(array.tolist())}{dtype}{order})"


def view_literal(view: np.ndarray, name: str, memory: np.ndarray) -> str:
    offset = view.ctypes.data - memory.ctypes.data
    is_whole = all(it % memory.itemsize == 0 for it in (offset, *view.strides))
    if view.ndim == 1 and view.dtype == memory.dtype and is_whole and view.strides[0]:
        start, step = offset // view.itemsize, view.strides[0] // view.itemsize
        stop = start + step * len(view)
        return f"{name}[{start}:{stop if stop >= 0 else ''}:{step}]".replace(":1]", "]")
    return f"np.ndarray({view.shape}, np.{view.dtype.name}, {name}, {offset}, {view.strides})"


def typed_memory(pool: Pool) -> np.ndarray:
    """In the dtype of its views, unless its bytes have to be spelt one by one."""
    views = list(pool.views.values())
    start, size = pool.memory.ctypes.data, views[0].itemsize
    is_regular = all(
        view.dtype == views[0].dtype
        and all(it % size == 0 for it in (view.ctypes.data - start, *view.strides))
        for view in views
    )
    return pool.memory.view(views[0].dtype) if is_regular else pool.memory


def grouped(types: Iterable[Type], texts: Iterator[str]) -> Iterator[str]:
    for ty in types:
        items = ", ".join(grouped(ty.items, texts)) + "," * (len(ty.items) == 1)
        yield f"({items})" if ty.form == "tuple" else next(texts)


def spelt_call(name: str, declaration: inspect.Signature, types: list[Type], leaves: Leaves) -> str:
    """One line of Python, which needs `np` and the function."""
    texts = list(map(literal, leaves))
    statements: list[str] = []
    for pool in pools(leaves):
        first, *others = pool.views.values()
        if others or not (first.flags.c_contiguous or first.flags.f_contiguous):
            variable, memory = f"memory{len(statements) or ''}", typed_memory(pool)
            statements.append(f"{variable} = {array_literal(memory)}")
            for position, view in pool.views.items():
                texts[position] = view_literal(view, variable, memory)
    pairs = zip(declaration.parameters.values(), grouped(types, iter(texts)), strict=False)
    arguments = (f"{it.name}={text}" if it.kind is it.KEYWORD_ONLY else text for it, text in pairs)
    return "; ".join([*statements, f"{name}({', '.join(arguments)})"])
