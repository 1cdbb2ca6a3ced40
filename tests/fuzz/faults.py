"""Builds programs, and says how each differs from CPython."""

import shutil
from functools import partial

from conformance.comparison import in_child
from harness import difference
from harness.agreement import show
from harness.tables import build_all

from .objects import PREAMBLE
from .reference import Exhausted, Reference

ORDINARY_CALLS, MOST_TOLERATED = 2, 8
REFUSED = "refused"


def disagreement(reference, compiled, arguments, live_allocations):
    """The difference from a reference that raises at its first overflow, if a later will not do."""
    found = []
    for reference.tolerated in range(MOST_TOLERATED):
        found.append(difference(reference, compiled, arguments, live_allocations))
        if not found[-1] or reference.overflows <= reference.tolerated:
            return found[-1] and found[0]
    raise Exhausted


def describe(argument):
    if not hasattr(argument, "strides"):
        return show(argument)
    offset = argument.ctypes.data - argument.base.ctypes.data
    place = f"strides {argument.strides}, at byte {offset} of buffer {id(argument.base):x}"
    return f"{show(argument)}  # {place}"


def first_difference(program, function, module, bytecode):
    reference = Reference(function.symbol, function.text, most_steps=program.steps)
    compiled = getattr(module.bytecode if bytecode else module.native, function.symbol)
    live_allocations = module.native._pycc_live_allocations
    for number in range(program.trials):
        arguments = program.inputs(program.parameters, number, odd=number >= ORDINARY_CALLS)
        try:
            found = disagreement(reference, compiled, arguments, live_allocations)
        except Exhausted:
            continue
        if found:
            return "\n    ".join([f"{found}\n  for the arguments", *map(describe, arguments)])
    return ""


def faults(cases, bytecode=False):
    """For each program and its function: what is wrong, if anything. They share one module."""
    options = {"emit": ["extension", "bytecode"]} if bytecode else {}
    built = build_all(PREAMBLE, [function for _, function in cases], options)
    found = []
    for program, function in cases:
        module = built[function.symbol]
        if not isinstance(module, str):
            found.append(in_child(partial(first_difference, program, function, module, bytecode)))
        elif not module.startswith("status") and "internal error" not in module:
            found.append(f"{REFUSED}\n{module}")
        elif len(cases) == 1:
            found.append(f"the compiler failed\n{module}")
        else:
            found += faults([(program, function)], bytecode)
    for folder in {module.folder for module in built.values() if not isinstance(module, str)}:
        shutil.rmtree(folder)
    return found
