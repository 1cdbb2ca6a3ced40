"""Runs a kernel over operands: conversion, broadcasting, and the result or `out`.

A ufunc's `loop` picks a class for each operand, as NumPy picks one of its loops, and its `kernel`
takes scalars of those classes. Every array operator in a program is evaluated through here.
"""

from collections.abc import Callable
from typing import Any

from ...arithmetic.floats import INF
from ...conversion import NUMBERS, element, unchecked
from ...intrinsics import (
    assign,
    cast,
    category,
    describe,
    dtype_of,
    layout_of,
    length_of,
    load,
    shape_of,
    static_error,
    static_range,
    tabulate,
    view,
)
from .. import creation
from ..broadcasting import Shape, broadcast_shapes, shape_of_any, shape_text, stretch
from ..dtypes import can_cast, kind, strong
from ..shapes import is_collection

Operands = tuple[Any, ...]
Kernel = Callable[..., Any]


def operand(x: Any) -> Any:
    """A scalar, or an array with at least one axis."""
    if category(x) == "array":
        return x if length_of(shape_of(x)) else load(x, ())
    if category(x) in NUMBERS:
        return x
    if not is_collection(x):
        static_error(f"expected a number or an array, not {describe(x)}")
    return creation.asarray(x)


def strong_operand(x: Any) -> Any:
    """As after `np.asarray`: a Python number has its default dtype and is no longer weak."""
    x = operand(x)
    return x if category(x) == "array" else element(x, strong(x))


def apply(ufunc: Any, inputs: Operands, dtype: Any = None) -> Any:
    kernel, operands = bind(ufunc, inputs, dtype)
    return map_elements(kernel, *operands)


def bind(
    ufunc: Any, inputs: Operands, dtype: Any, casting: str = "same_kind"
) -> tuple[Kernel, Operands]:
    """The operands, and a function of their elements that includes the casts."""
    given = tuple(operand(x) for x in inputs)
    classes = ufunc.loop(*given) if dtype is None else _forced_loop(ufunc, given, dtype, casting)
    positions = static_range(length_of(given))
    kernel = ufunc.kernel if category(given[-1]) == "array" else ufunc.uniform_kernel
    operands = tuple(
        given[k] if category(given[k]) == "array" else _converted(given[k], classes[k])
        for k in positions
    )
    return lambda *xs: kernel(*(cast(xs[k], classes[k]) for k in positions)), operands


def _converted(x: Any, to: Any) -> Any:
    if category(x) == "numpy" or to is int:
        return cast(x, to)
    if to is float:  # an int beyond every integer dtype, which a comparison accepts
        return INF if x > 0 else -INF
    return element(x, to)


def _forced_loop(ufunc: Any, operands: Operands, dtype: Any, casting: str) -> Operands:
    to, fixed = strong(dtype), ufunc.result is not None
    classes = ufunc.loop(*(x if fixed else to for x in operands))
    gives = ufunc.result if fixed else classes[0] if ufunc.role else ufunc.gives(*classes)
    if gives is not to:
        static_error(f"{ufunc.title} cannot give dtype={dtype_of(to).name}")
    for x in () if fixed else operands:
        weak_integer = category(x) != "array" and category(x) != "numpy" and kind(x) == "i"
        if not can_cast(strong(x), to, casting) and not (weak_integer and kind(to) == "u"):
            static_error(
                f"{ufunc.title} cannot cast an input from {dtype_of(x).name} to "
                f"{dtype_of(to).name} with casting rule 'same_kind'",
                "convert it with .astype() first",
            )
    return classes


def map_elements(function: Kernel, *operands: Any) -> Any:
    """`function` of the broadcast elements. Scalars alone give a scalar."""
    arrays: Operands = ()
    for x in operands:
        if category(x) == "array":
            arrays += (x,)
    if length_of(arrays) == 0:
        return function(*operands)
    shape = shape_of(arrays[0])
    if length_of(arrays) > 1:
        shape = broadcast_shapes(*(shape_of_any(x) for x in operands))
        operands = _stretched(operands, shape)
    if length_of(shape) > 1 and _follows_fortran_order(arrays, length_of(shape)):
        flipped = tuple(_transposed(x) if category(x) == "array" else x for x in operands)
        return _transposed(_tabulated(function, flipped, shape[::-1]))
    return _tabulated(function, operands, shape)


def _stretched(operands: Operands, shape: Shape) -> Operands:
    return tuple(stretch(x, shape) if category(x) == "array" else x for x in operands)


def _tabulated(function: Kernel, operands: Operands, shape: Shape) -> Any:
    return tabulate(
        shape,
        lambda index: function(
            *(load(x, index) if category(x) == "array" else x for x in operands)
        ),
    )


def _follows_fortran_order(arrays: Operands, rank: int) -> bool:
    """NumPy keeps its operands' memory order, which decides the order of a later sum."""
    found = False
    for a in arrays:
        if length_of(shape_of(a)) > 1:
            if layout_of(a) != "F" or length_of(shape_of(a)) < rank:
                return False
            found = True
    return found


def _transposed(a: Any) -> Any:
    last = length_of(shape_of(a)) - 1
    axes = tuple((0, last - axis, 1) for axis in static_range(last + 1))
    return view(a, shape_of(a)[::-1], axes)


def results_for(
    name: str,
    function: Kernel,
    operands: Operands,
    out: Any,
    where: Any,
    casting: str = "same_kind",
) -> Any:
    """The array to assign to `out`, which keeps its old elements outside `where`."""
    if category(out) != "array":
        static_error(f"`out` must be an array, not {describe(out)}")

    def stored(*xs: Any) -> Any:
        value = function(*xs)
        if not can_cast(value, out, casting):
            static_error(
                f"cannot cast the {dtype_of(value).name} result of {name} to "
                f"{dtype_of(out).name} with casting rule 'same_kind'",
                "assign to a new name, or convert with .astype() and store with [...] =",
            )
        return unchecked(value, strong(out))

    if selects_all(where):
        return _tabulated(stored, _fitted(operands, shape_of(out)), shape_of(out))
    return _tabulated(
        lambda old, chosen, *xs: stored(*xs) if chosen else old,
        (out, *_fitted((mask(where), *operands), shape_of(out))),
        shape_of(out),
    )


def selects_all(where: Any) -> bool:
    return where is True


def mask(where: Any) -> Any:
    where = operand(where)
    if category(where) == "array" and kind(where) != "b":
        static_error(f"`where` must be boolean, not {describe(where)}")
    return where


def _fitted(operands: Operands, shape: Shape) -> Operands:
    common = broadcast_shapes(*(shape_of_any(x) for x in operands), shape)
    agree = length_of(common) == length_of(shape)
    for axis in static_range(length_of(shape)):
        agree &= common[axis] == shape[axis]
    if not agree:
        raise ValueError(
            f"non-broadcastable output operand with shape {shape_text(shape)} "
            f"doesn't match the broadcast shape {shape_text(common)}"
        )
    return _stretched(operands, shape)


def deliver(
    name: str,
    function: Kernel,
    operands: Operands,
    out: Any,
    where: Any = True,
    casting: str = "same_kind",
) -> Any:
    """`function` of the elements, as a new array or written to `out`."""
    if out is None:
        if not selects_all(where):
            static_error("`where` without `out` leaves elements uninitialised", "pass `out` too")
        return map_elements(function, *operands)
    if category(out) == "tuple" and length_of(out) == 1:
        return deliver(name, function, operands, out[0], where, casting)
    assign(out, results_for(name, function, operands, out, where, casting))
    return out


def call(
    ufunc: Any,
    inputs: Operands,
    out: Any,
    where: Any = True,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Any:
    _check_casting(casting)
    kernel, operands = bind(ufunc, inputs, dtype, casting)
    return deliver(ufunc.title, kernel, operands, out, where, casting)


def _check_casting(casting: str) -> None:
    if casting not in ("same_kind", "unsafe"):
        static_error('the `casting` of a ufunc must be "same_kind" or "unsafe"')


def outputs_given(positional: Operands, out: Any, count: int) -> Operands:
    """An array or None for each output."""
    if out is None and length_of(positional) <= count:
        return positional + (None,) * (count - length_of(positional))
    outs = out if category(out) == "tuple" else (out,)
    if out is None or length_of(outs) != count or any(it is not None for it in positional):
        wanted = "one output" if count == 1 else f"{count} outputs"
        static_error(f"give {wanted} by position, or as one tuple in `out`")
    return outs


def deliver_all(
    name: str,
    function: Kernel,
    operands: Operands,
    outs: Operands,
    where: Any,
    casting: str = "same_kind",
) -> Operands:
    """`deliver` for a function that gives a tuple. All results are found before any is written."""
    _check_casting(casting)

    def result(k: int) -> Any:
        if outs[k] is None:
            return deliver(name, lambda *xs: function(*xs)[k], operands, None, where)
        return results_for(name, lambda *xs: function(*xs)[k], operands, outs[k], where, casting)

    positions = static_range(length_of(outs))
    results = tuple(result(k) for k in positions)
    for k in positions:
        if outs[k] is not None:
            assign(outs[k], results[k])
    return tuple(results[k] if outs[k] is None else outs[k] for k in positions)


def call_for_pair(ufunc: Any, inputs: Operands, outs: Operands, where: Any, dtype: Any) -> Any:
    """A ufunc with two results."""
    kernel, operands = bind(ufunc, inputs, dtype)
    return deliver_all(ufunc.title, kernel, operands, outs, where)
