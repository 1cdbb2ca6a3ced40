"""Ufuncs that are made of the user's functions, as compiled code calls them.

A *loop* is the classes of the function's parameters, and that of its result: a class, a tuple of
classes, or None to infer it. A ufunc without loops compiles the function for whatever it is given.
"""

from typing import Any

from ...conversion import element, unchecked
from ...intrinsics import (
    allocate,
    cast,
    category,
    declaration_of,
    describe,
    dtype_of,
    examined,
    fold,
    get_attribute,
    length_of,
    load,
    python_type,
    record,
    sealed,
    static_error,
    static_range,
    store,
    unsealed,
)
from ..broadcasting import broadcast_shapes, shape_of_any, stretch
from ..dtypes import strong
from ..reductions import ufuncs as reductions
from .choice import chosen_loop
from .driver import Kernel, Operands, bind, deliver_all, operand, outputs_given, selects_all
from .ufunc import definition, of_one_operand, of_two_operands


def parameter_class(x: Any) -> Any:
    """What a signature means by a dtype: `b1`, `i8`, `f8` and `c16` are Python's scalars."""
    return python_type(x) if dtype_of(python_type(x)) is dtype_of(x) else strong(x)


def results_of(function: Kernel, classes: Operands, result: Any, xs: Operands) -> Operands:
    """The elements of the outputs."""
    value = function(*(cast(xs[k], classes[k]) for k in static_range(length_of(classes))))
    if category(result) != "tuple":
        return (_stored(function, value, result),)
    if category(value) != "tuple" or length_of(value) != length_of(result):
        static_error(f"the function returns {describe(value)}, not {length_of(result)} numbers")
    return tuple(_stored(function, value[k], result[k]) for k in static_range(length_of(result)))


def _stored(function: Kernel, value: Any, to: Any) -> Any:
    """Under Numba's arithmetic, a result that is out of range wraps."""
    if value is None:
        raise TypeError(f"the function returned None, not {dtype_of(to).name}")
    is_jitted = get_attribute(function, "py_func", lambda: None) is not None
    return unchecked(value, strong(to)) if is_jitted else element(value, to)


def identity_of(function: Any) -> Any:
    """That which a decorator has given to the function of an export."""
    return unsealed(get_attribute(function, "_identity", lambda: sealed(None)))


def ufunc(function: Kernel, name: str, loops: Operands, identity: Any) -> Any:
    """`identity` is a number, None or "reorderable"."""
    kept = sealed(identity)
    inputs = sealed(length_of(loops[0][0]) if loops else declaration_of(function)[1])

    def calling(
        *args: Any,
        out: Any = None,
        where: Any = True,
        casting: str = "same_kind",
        dtype: Any = None,
    ) -> Any:
        count = unsealed(inputs)
        if length_of(args) < count:
            static_error(f"`{name}` takes {count} inputs, but is given {length_of(args)}")
        given = tuple(operand(x) for x in args[:count])
        loop = _loop_for(function, name, _giving(function, name, loops, dtype), given)
        return _call(function, name, loop, given, args[count:], out, where, casting)

    def reducible() -> Any:
        return _reducible(function, name, loops, unsealed(kept))

    def method(word: str) -> Any:
        def run(*args: Any, **keywords: Any) -> Any:
            count = unsealed(inputs)
            if count != 2 and (count != 1 or word != "at"):
                static_error(f"`{word}` needs a ufunc with two inputs, and `{name}` has {count}")
            methods = of_one_operand(reducible()) if count == 1 else of_two_operands(reducible())
            return get_attribute(methods, word)(*args, **keywords)

        return run

    def reduceat(
        array: Any, indices: Any, axis: Any = 0, dtype: Any = None, out: Any = None
    ) -> Any:
        if unsealed(inputs) != 2:
            static_error(f"`reduceat` needs a ufunc with two inputs, unlike `{name}`")
        return reductions.reduceat(reducible(), array, indices, axis, dtype, out)

    return record(
        __name__=name,
        __call__=calling,
        __wrapped__=function,
        _identity=kept,
        nin=unsealed(inputs),
        identity=None if category(identity) == "str" else identity,
        reduce=method("reduce"),
        accumulate=method("accumulate"),
        reduceat=reduceat,
        outer=method("outer"),
        at=method("at"),
    )


def _loop_for(function: Kernel, name: str, loops: Operands, operands: Operands) -> Operands:
    """The classes, the result, and whether the function has no effects."""
    if loops:
        classes, declared = loops[chosen_loop(name, tuple(it[0] for it in loops), operands)]
    else:
        classes, declared = tuple(parameter_class(x) for x in operands), None
    inferred, text, is_isolated, _ = examined(function, *classes)
    if declared is None and inferred is None:
        static_error(f"`{name}` returns {text}, but a ufunc returns a number or a tuple of numbers")
    return classes, inferred if declared is None else declared, is_isolated


def _giving(function: Kernel, name: str, loops: Operands, dtype: Any) -> Operands:
    """The loops whose outputs all have a dtype."""
    if dtype is None:
        return loops
    found: Operands = ()
    for loop in loops:
        result = _loop_for(function, name, (loop,), tuple(strong(it) for it in loop[0]))[1]
        if all(strong(it) is strong(dtype) for it in _as_tuple(result)):
            found += (loop,)
    if not found:
        static_error(f"`{name}` has no signature that gives dtype={dtype_of(dtype).name}")
    return found


def _as_tuple(result: Any) -> Operands:
    return result if category(result) == "tuple" else (result,)


def _call(
    function: Kernel,
    name: str,
    loop: Operands,
    given: Operands,
    positional: Operands,
    out: Any,
    where: Any,
    casting: str,
) -> Any:
    classes, result, is_isolated = loop
    outs = outputs_given(positional, out, length_of(_as_tuple(result)))
    core = definition(
        name,
        lambda _, __: tuple(strong(it) for it in classes),
        lambda *xs: results_of(function, classes, result, xs),
        role="",
    )
    kernel, operands = bind(core, given, None)
    if is_isolated:
        results = deliver_all(name, kernel, operands, outs, where, casting)
    else:
        if not selects_all(where):
            static_error(f"`where` is not supported, since `{name}` prints or changes something")
        computed = in_order(kernel, operands, _as_tuple(result))
        results = deliver_all(name, lambda *xs: xs, computed, outs, where, casting)
    return results if length_of(results) > 1 else results[0]


def in_order(kernel: Kernel, operands: Operands, classes: Operands) -> Operands:
    """The outputs, from one call for each element in C order. Scalars alone give scalars."""
    shape = broadcast_shapes(*(shape_of_any(x) for x in operands))
    if length_of(shape) == 0:
        return kernel(*operands)
    stretched = tuple(stretch(x, shape) if category(x) == "array" else x for x in operands)
    results = tuple(allocate(shape, dtype_of(it), False) for it in classes)

    def visit(_: None, index: tuple[int, ...]) -> None:
        values = kernel(*(load(x, index) if category(x) == "array" else x for x in stretched))
        for k in static_range(length_of(results)):
            store(results[k], index, values[k])

    fold(shape, None, visit)
    return results


def _reducible(function: Kernel, name: str, loops: Operands, identity: Any) -> Any:
    """The definition for the methods, which choose a loop by themselves."""

    def loop_of(operands: Operands) -> Operands:
        classes, result, is_isolated = _loop_for(function, name, loops, operands)
        if category(result) == "tuple":
            static_error(f"this method needs a ufunc with one output, unlike `{name}`")
        if not is_isolated:
            static_error(
                f"this method is not supported, since `{name}` prints or changes something"
            )
        return classes, result

    return definition(
        name,
        lambda _, operands: tuple(strong(it) for it in loop_of(operands)[0]),
        lambda *xs: results_of(function, loop_of(xs)[0], loop_of(xs)[1], xs)[0],
        identity=None if category(identity) == "str" else identity,
        reorderable=identity is not None,
        role="",
        gives=lambda *classes: strong(loop_of(classes)[1]),
    )
