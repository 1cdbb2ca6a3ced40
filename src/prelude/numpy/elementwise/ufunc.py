"""The ufunc object: a loop rule and a kernel, with NumPy's call signature and methods."""

from typing import Any

from ...conversion import unchecked
from ...intrinsics import (
    cast,
    category,
    describe,
    fold,
    length_of,
    load,
    record,
    shape_of,
    static_error,
    static_range,
    store,
    type_of,
)
from .. import indexing
from ..broadcasting import fits, shape_of_any, stretch
from ..dtypes import strong
from ..reductions import ufuncs as reductions
from ..views import copied, placed
from .driver import Kernel, Operands, apply, call, call_for_pair, outputs_given, strong_operand
from .loops import Rule


def definition(
    name: str,
    rule: Rule,
    kernel: Kernel,
    result: Any = None,
    uniform: Kernel | None = None,
    identity: Any = None,
    reorderable: bool = False,
    role: str | None = None,
    gives: Kernel | None = None,
) -> Any:
    """What the driver and the reductions need.

    `result` is the class of the result, if it is the same for all operands. `uniform` stands in
    for the kernel when the last operand is a scalar. A reduction starts from `identity`, and may
    run over several axes if there is one or if the ufunc is `reorderable`.

    A user's ufunc has an empty `role`, so that none of NumPy's is taken for it by its name, and
    `gives` the class of its result for those of its operands without running the kernel.
    """
    return record(
        __name__=name,
        role=name if role is None else role,
        title=f"np.{name}" if role is None else name,
        gives=(lambda *to: type_of(kernel(*(cast(1, it) for it in to))))
        if gives is None
        else gives,
        loop=lambda *operands: rule(name, operands),
        kernel=kernel,
        uniform_kernel=kernel if uniform is None else uniform,
        result=result,
        identity=identity,
        reorderable=reorderable or identity is not None,
    )


def unary(name: str, rule: Rule, kernel: Kernel, result: Any = None) -> Any:
    return of_one_operand(definition(name, rule, kernel, result))


def of_one_operand(core: Any) -> Any:
    def function(
        x: Any,
        /,
        out: Any = None,
        *,
        where: Any = True,
        casting: str = "same_kind",
        dtype: Any = None,
    ) -> Any:
        return call(core, (x,), out, where, dtype, casting)

    def at(a: Any, indices: Any, /) -> None:
        _update_at(core, a, indices, ())

    return record(__name__=core.__name__, __call__=function, core=core, nin=1, nout=1, at=at)


def binary(
    name: str,
    rule: Rule,
    kernel: Kernel,
    result: Any = None,
    uniform: Kernel | None = None,
    identity: Any = None,
    reorderable: bool = False,
) -> Any:
    return of_two_operands(definition(name, rule, kernel, result, uniform, identity, reorderable))


def of_two_operands(core: Any) -> Any:
    def function(
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        where: Any = True,
        casting: str = "same_kind",
        dtype: Any = None,
    ) -> Any:
        return call(core, (x1, x2), out, where, dtype, casting)

    def outer(A: Any, B: Any, /, *, out: Any = None, dtype: Any = None) -> Any:
        first, second = strong_operand(A), strong_operand(B)
        return call(
            core, (_padded(first, length_of(shape_of_any(second))), second), out, True, dtype
        )

    def at(a: Any, indices: Any, b: Any, /) -> None:
        _update_at(core, a, indices, (strong_operand(b),))

    def reduce(
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        return reductions.reduce(core, array, axis, dtype, out, keepdims, initial, where)

    def accumulate(array: Any, axis: Any = 0, dtype: Any = None, out: Any = None) -> Any:
        return reductions.accumulate(core, array, axis, dtype, out)

    def reduceat(
        array: Any, /, indices: Any, axis: Any = 0, dtype: Any = None, out: Any = None
    ) -> Any:
        return reductions.reduceat(core, array, indices, axis, dtype, out)

    return record(
        __name__=core.__name__,
        role=core.role,
        gives=core.gives,
        __call__=function,
        core=core,
        nin=2,
        nout=1,
        loop=core.loop,
        kernel=core.kernel,
        identity=core.identity,
        reorderable=core.reorderable,
        outer=outer,
        at=at,
        reduce=reduce,
        accumulate=accumulate,
        reduceat=reduceat,
    )


def splitting(name: str, rule: Rule, kernel: Kernel) -> Any:
    """One operand and two results."""
    core = definition(name, rule, kernel)

    def function(
        x: Any, out1: Any = None, out2: Any = None, /, *, out: Any = None, where: Any = True
    ) -> Any:
        return call_for_pair(core, (x,), outputs_given((out1, out2), out, 2), where, None)

    return record(__name__=name, __call__=function, nin=1, nout=2)


def dividing(name: str, rule: Rule, kernel: Kernel) -> Any:
    """Two operands and two results."""
    core = definition(name, rule, kernel)

    def function(
        x1: Any,
        x2: Any,
        out1: Any = None,
        out2: Any = None,
        /,
        *,
        out: Any = None,
        where: Any = True,
        dtype: Any = None,
    ) -> Any:
        return call_for_pair(core, (x1, x2), outputs_given((out1, out2), out, 2), where, dtype)

    return record(__name__=name, __call__=function, nin=2, nout=2)


def _padded(x: Any, count: int) -> Any:
    """With `count` more axes of length 1 at the end."""
    if category(x) != "array":
        return x
    return placed(x, shape_of(x) + (1,) * count, static_range(length_of(shape_of(x))))


def _update_at(core: Any, a: Any, indices: Any, others: Operands) -> None:
    """`a[indices] = ufunc(a[indices], *others)` an element at a time, so that repeats add up."""
    if category(a) != "array":
        static_error(f"{core.title}.at() needs an array, not {describe(a)}")
    chosen = indexing.targets(a, indices)
    for x in others:
        if not fits(shape_of_any(x), chosen.shape):
            raise ValueError("array is not broadcastable to correct shape")
    # The stores must not change an operand that is a view of `a`.
    values = tuple(
        stretch(copied(x), chosen.shape) if category(x) == "array" else x for x in others
    )

    def update(_: None, index: tuple[int, ...]) -> None:
        place = chosen.locate(index)
        operands = tuple(load(x, index) if category(x) == "array" else x for x in values)
        result = apply(core, (load(chosen.source, place), *operands))
        store(chosen.source, place, unchecked(result, strong(a)))

    fold(chosen.shape, None, update)
