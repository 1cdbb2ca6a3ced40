"""Comparing a compiled ufunc with one of NumPy's, in any use of it."""

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import difference

BOTH = ["extension", "bytecode"]


def ufunc(*signatures, **keys):
    return {"kind": "ufunc", "signature": list(signatures), **keys}


def gufunc(layout, *signatures, **keys):
    return {"kind": "gufunc", "layout": layout, "signature": list(signatures), **keys}


def numbers(*shape, dtype="f8"):
    """Whole ones, so that no order of adding them rounds."""
    return np.random.default_rng(shape).integers(-40, 40, shape).astype(dtype)


def agree(module, symbol, reference, uses, *arguments, **comparison):
    """Each use is an expression of the ufunc `f` and the arguments, `a`, `b` and so on."""
    __tracebackhide__ = True
    names = ", ".join(["f", *"abcde"[: len(arguments)]])
    live = module.native._pycc_live_allocations

    def first_difference():
        for built in filter(None, [module.native, module.bytecode]):
            for use in uses:
                call = eval(f"lambda {names}: {use}", {"np": np})
                want, got = (call.__get__(it) for it in (reference, getattr(built, symbol)))
                if found := difference(want, got, arguments, live, **comparison):
                    return f"{use} in {built.__name__}: {found}"
        return ""

    if found := in_child(first_difference):
        pytest.fail(found)
