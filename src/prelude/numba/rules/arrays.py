"""Operators and ufuncs on arrays, as Numba has them. No scalar is weak.

An *unfinished* part of an array expression is a record: `_wide_` is what the rules for scalars give for
each element, and `_class_` what its dtype would be if the expression ended there.
"""

from typing import Any

from ... import operator
from ...intrinsics import (
    cast,
    category,
    class_of,
    dtype_of,
    get_attribute,
    jitted,
    length_of,
    record,
)
from ...numpy.dtypes import int8, int16, int32, kind, real_class, strong
from ...numpy.elementwise import kernels, loops, table
from ...numpy.elementwise.driver import Operands, apply, call, map_elements, operand
from ...numpy.elementwise.ufunc import definition
from ...protocols import plain
from .casts import is_number, narrowed
from .scalars import integer_power

_UFUNC_NAMES = record(
    add="add", sub="subtract", mul="multiply", truediv="divide", floordiv="floor_divide",
    mod="remainder", pow="power", lshift="left_shift", rshift="right_shift", and_="bitwise_and",
    or_="bitwise_or", xor="bitwise_xor", neg="negative", pos="positive", invert="invert",
    lt="less", le="less_equal", gt="greater", ge="greater_equal", eq="equal", ne="not_equal",
)  # fmt: skip

_WITHOUT_BOOLEANS = ("gcd", "lcm", "negative", "positive", "sign", "subtract")


def _ufunc_of(name: str) -> Any:
    return get_attribute(table, get_attribute(_UFUNC_NAMES, name))


def _loop(core: Any, given: Operands) -> Operands:
    """The first of NumPy's loops that takes these classes. Beside a float, any integer will do."""
    name, first, last = core.__name__, given[0], given[-1]
    if name != "ldexp" and kind(first) in "ui" and kind(last) in "fc":
        given = last, last
    elif name != "ldexp" and kind(first) in "fc" and kind(last) in "ui":
        given = first, first
    elif name in _WITHOUT_BOOLEANS and kind(first) == kind(last) == "b":
        given = (int8,) * length_of(given)
    if kind(core.loop(*(cast(1, int32) for _ in given))[0]) != "f":
        return core.loop(*(cast(1, it) for it in given))
    # There is no float16.
    ones = tuple(cast(1, int16 if dtype_of(it).itemsize == 1 else it) for it in given)
    return loops.inexact("fc")(name, ones) if name == "divide" else core.loop(*ones)


def _result_class(core: Any, operands: Operands) -> Any:
    to = _loop(core, tuple(_class(x) for x in operands))[0]
    if core.result is not None:
        return core.result
    return real_class(to) if core.__name__ == "absolute" else to


def _power(x: Any, y: Any) -> Any:
    return integer_power(x, y, False) if kind(x) in "ui" else kernels.power(x, y)


def _adapted(core: Any) -> Any:
    def rule(_: str, operands: Operands) -> Operands:
        return _loop(core, tuple(strong(x) for x in operands))

    if core.__name__ != "power":
        return definition(core.__name__, rule, core.kernel, core.result, core.uniform_kernel)
    return definition(
        "power",
        rule,
        _power,
        uniform=lambda x, y: kernels.uniform_power(x, y) if kind(x) == "f" else _power(x, y),
    )


def _is_unfinished(x: Any) -> bool:
    return category(x) == "other" and class_of(x) is None and hasattr(x, "_wide_")


def _wide(x: Any) -> Any:
    return x._wide_ if _is_unfinished(x) else operand(plain(x))


def _class(x: Any) -> Any:
    return x._class_ if _is_unfinished(x) else strong(_wide(x))


def _unfinished(wide: Any, to: Any) -> Any:
    if category(wide) != "array":
        return narrowed(wide, to)
    return wide if strong(wide) is to else record(_wide_=wide, _class_=to)


def finished(x: Any) -> Any:
    if not _is_unfinished(x):
        return x
    to = x._class_
    return map_elements(lambda element: narrowed(element, to), x._wide_)


def operated(name: str, *operands: Any) -> Any:
    """An operator, by its name in `operator`."""
    ufunc = _ufunc_of(name)
    to, wide = _result_class(ufunc.core, operands), tuple(_wide(x) for x in operands)
    if name == "pow" and kind(wide[1]) == "f":
        # Unlike the C library's, this one vectorises.
        return applied(ufunc, *operands)
    function = jitted(get_attribute(operator, name), record(numpy_errors=True))
    return _unfinished(map_elements(lambda *xs: _strong(function(*xs)), *wide), to)


def _strong(x: Any) -> Any:
    return cast(x, strong(x))


def applied(ufunc: Any, *operands: Any) -> Any:
    """A call with inputs alone."""
    result = apply(_adapted(ufunc.core), tuple(_wide(x) for x in operands))
    if True not in tuple(_is_unfinished(x) for x in operands):
        return result
    return _unfinished(result, _result_class(ufunc.core, operands))


def called(ufunc: Any, *args: Any, out: Any = None, **keywords: Any) -> Any:
    """Any other call."""
    inputs, outputs = args[: ufunc.nin], args[ufunc.nin :]
    if length_of(inputs) < ufunc.nin or length_of(outputs) > (out is None):
        return ufunc(*args, out=out, **keywords)
    out = outputs[0] if outputs else out
    return call(_adapted(ufunc.core), tuple(plain(x) for x in inputs), out, **keywords)


def called_strongly(ufunc: Any, *args: Any, **keywords: Any) -> Any:
    """A ufunc with loops of its own, such as a user's. Only an int beside a float stays weak."""
    has_floats = True in tuple(
        (category(x) == "array" or is_number(x)) and kind(x) in "fc" for x in args
    )
    return ufunc(
        *(_strong(x) if is_number(x) and not (has_floats and kind(x) == "i") else x for x in args),
        **keywords,
    )


def updated(name: str, a: Any, b: Any) -> Any:
    """An operator in place. Integers wrap, whatever their signs."""
    core, operands = _ufunc_of(name).core, (a, _wide(b))
    wraps = kind(a) in "ui" and kind(_result_class(core, operands)) in "ui"
    return call(_adapted(core), operands, a, casting="unsafe" if wraps else "same_kind")
