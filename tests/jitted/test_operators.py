"""Every operator on every pair of scalar types, against the installed Numba.

Numba's typing context says to which types it converts each pair of operands, and what type the result
has. The values come from one jitted function for each pair of converted types.
"""

import itertools
import operator
from collections import defaultdict
from functools import cache

import numba
import numpy as np
import pytest
from conformance.comparison import same
from harness import build
from numba.core.registry import cpu_target
from numba.np.numpy_support import as_dtype

TYPES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "c8", "c16"]
NAMES = tuple(np.dtype(code).name for code in TYPES)
BINARY = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**",
    "lshift": "<<", "rshift": ">>", "and_": "&", "or_": "|", "xor": "^",
    "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=",
}  # fmt: skip
UNARY = {"neg": "-", "pos": "+", "invert": "~"}
OPERATORS = [*BINARY, *UNARY]


def written(name, operands):
    return f" {BINARY[name]} ".join(operands) if name in BINARY else UNARY[name] + operands[0]


@cache
def signatures(name):
    """For each tuple of types that Numba takes."""
    cpu_target.target_context.refresh()
    context, found = cpu_target.typing_context, {}
    function = context.resolve_value_type(getattr(operator, name))
    # Its other templates are for arrays, strings and so on, and are slow to say so.
    templates = [it(context) for it in function.templates if hasattr(it, "cases")]
    for codes in itertools.product(TYPES, repeat=2 if name in BINARY else 1):
        types = tuple(getattr(numba, code) for code in codes)
        if signature := next(filter(None, (it.apply(types, {}) for it in templates)), None):
            found[codes] = signature
    return found


@cache
def batch(types):
    """The operators that convert their operands to these types, and a function for all of them."""
    names = [n for n in OPERATORS if any(it.args == types for it in signatures(n).values())]
    operands = "ab"[: len(types)]
    results = "".join(f"{written(name, operands)}, " for name in names)
    function = eval(f"lambda {', '.join(operands)}: ({results})")
    return names, numba.njit(types, error_model="numpy")(function)


def in_numba(name, signature, operands):
    names, function = batch(signature.args)
    converted = (x.astype(as_dtype(ty)) for x, ty in zip(operands, signature.args, strict=True))
    return function(*converted)[names.index(name)]


@pytest.fixture(scope="module")
def module():
    source = ["from numba import njit, typeof", f"NAMES = {NAMES}"]
    for name in OPERATORS:
        cases = [
            written(name, [f"{side}[{TYPES.index(it)}]" for side, it in zip("ab", codes)])
            for codes in signatures(name)
        ]
        source += [
            '@njit(error_model="numpy")',
            f"def {name}(a, b):",
            f"    results = {', '.join(cases)}",
            "    return results, tuple(NAMES.index(typeof(x).name) for x in results)",
        ]
    operands = f"Tuple(({', '.join(TYPES)}))"
    exports = dict.fromkeys(OPERATORS, f"({operands}, {operands})")
    return build("\n".join(source), exports, arithmetic="numba", emit=["extension", "bytecode"])


def numbers(random, small, largest_float):
    """One of each type. A small one suits an exponent or a count of bits."""
    for code in TYPES:
        dtype = np.dtype(code)
        if dtype.kind in "fc":
            parts = random.choice([-2.5, -1, 0.1, 2, 3, 7.25, largest_float], 2)
            yield dtype.type(complex(*parts) if dtype.kind == "c" else parts[0])
        elif dtype.kind == "b":
            yield np.True_ if small else np.bool_(random.integers(2))
        else:
            low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
            usual = [1, 2, 3, 7, max(low, -3)]
            choices = usual if small else [*usual, 0, low + 1, high, high // 3, 2**24 + 1 & high]
            yield dtype.type(choices[random.integers(len(choices))])


@pytest.mark.parametrize("name", OPERATORS)
def test_types(module, name):
    ones = tuple(np.dtype(code).type(1) for code in TYPES)
    got = [NAMES[position] for position in getattr(module.native, name)(ones, ones)[1]]
    want = {codes: it.return_type.name for codes, it in signatures(name).items()}
    assert dict(zip(want, got, strict=True)) == want


@pytest.mark.parametrize("name", OPERATORS)
def test_values(module, name):
    random, wrong = np.random.default_rng(0), defaultdict(list)
    largest = 5.0 if name == "pow" else 2.0**24
    for _ in range(25):
        a = tuple(numbers(random, False, largest))
        b = tuple(numbers(random, name in ("pow", "lshift", "rshift"), largest))
        if ("c8", "c8") in signatures(name):
            b = tuple(x or x.dtype.type(1) for x in b)  # A complex quotient by zero always raises.
        if name == "pow":
            a = np.True_, *a[1:]  # So does a float of zero to a negative power.
        natively, in_bytecode = (
            getattr(it, name)(a, b)[0] for it in (module.native, module.bytecode)
        )
        assert same(natively, in_bytecode)
        for (codes, signature), got in zip(signatures(name).items(), natively, strict=True):
            operands = [side[TYPES.index(code)] for side, code in zip((a, b), codes)]
            if name.endswith("shift") and operands[1] < 0:
                continue  # Numba leaves this undefined.
            want = in_numba(name, signature, operands)
            if not same(want, got):
                wrong[codes].append((operands, want, got))
    assert not {codes: found[0] for codes, found in wrong.items()}
