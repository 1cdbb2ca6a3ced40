"""The ufunc object: a loop rule and a kernel, with NumPy's call signature and methods."""

from typing import Any

from ...conversion import index, unchecked
from ...intrinsics import (
    cast,
    category,
    checked_index,
    describe,
    fold,
    length_of,
    load,
    record,
    shape_of,
    static_error,
    static_range,
    store,
    tabulate,
    view,
)
from .. import gathering, masks
from ..broadcasting import fits, shape_of_any, stretch
from ..dtypes import int64, kind, strong
from ..reductions import ufuncs as reductions
from .driver import Kernel, Operands, apply, call, call_for_pair, operand, strong_operand
from .loops import Rule


def definition(
    name: str,
    rule: Rule,
    kernel: Kernel,
    result: Any = None,
    uniform: Kernel | None = None,
    identity: Any = None,
    reorderable: bool = False,
) -> Any:
    """What the driver and the reductions need.

    `result` is the class of the result, if it is the same for all operands. `uniform` stands in
    for the kernel when the last operand is a scalar. A reduction starts from `identity`, and may
    run over several axes if there is one or if the ufunc is `reorderable`.
    """
    return record(
        __name__=name,
        loop=lambda *operands: rule(name, operands),
        kernel=kernel,
        uniform_kernel=kernel if uniform is None else uniform,
        result=result,
        identity=identity,
        reorderable=reorderable or identity is not None,
    )


def unary(name: str, rule: Rule, kernel: Kernel, result: Any = None) -> Any:
    core = definition(name, rule, kernel, result)

    def function(x: Any, /, out: Any = None, *, where: Any = True, dtype: Any = None) -> Any:
        return call(core, (x,), out, where, dtype)

    def at(a: Any, indices: Any, /) -> None:
        _update_at(core, a, indices, ())

    return record(__name__=name, __call__=function, core=core, nin=1, nout=1, at=at)


def binary(
    name: str,
    rule: Rule,
    kernel: Kernel,
    result: Any = None,
    uniform: Kernel | None = None,
    identity: Any = None,
    reorderable: bool = False,
) -> Any:
    core = definition(name, rule, kernel, result, uniform, identity, reorderable)

    def function(
        x1: Any, x2: Any, /, out: Any = None, *, where: Any = True, dtype: Any = None
    ) -> Any:
        return call(core, (x1, x2), out, where, dtype)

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
    ) -> Any:
        return reductions.reduce(core, array, axis, dtype, out, keepdims, initial)

    def accumulate(array: Any, axis: Any = 0, dtype: Any = None, out: Any = None) -> Any:
        return reductions.accumulate(core, array, axis, dtype, out)

    return record(
        __name__=name,
        __call__=function,
        core=core,
        nin=2,
        nout=1,
        loop=core.loop,
        kernel=kernel,
        identity=identity,
        reorderable=core.reorderable,
        outer=outer,
        at=at,
        reduce=reduce,
        accumulate=accumulate,
    )


def splitting(name: str, rule: Rule, kernel: Kernel) -> Any:
    """One operand and two results."""
    core = definition(name, rule, kernel)

    def function(
        x: Any, out1: Any = None, out2: Any = None, /, *, out: Any = None, where: Any = True
    ) -> Any:
        return call_for_pair(core, (x,), _outputs(out1, out2, out), where, None)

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
        return call_for_pair(core, (x1, x2), _outputs(out1, out2, out), where, dtype)

    return record(__name__=name, __call__=function, nin=2, nout=2)


def _outputs(out1: Any, out2: Any, out: Any) -> Operands:
    if out is None:
        return out1, out2
    if out1 is not None or out2 is not None or category(out) != "tuple" or length_of(out) != 2:
        static_error("give two outputs by position, or as one tuple in `out`")
    return out


def _padded(x: Any, count: int) -> Any:
    """With `count` more axes of length 1 at the end."""
    if category(x) != "array":
        return x
    axes = tuple((0, axis, 1) for axis in static_range(length_of(shape_of(x))))
    return view(x, shape_of(x) + (1,) * count, axes)


def _update_at(core: Any, a: Any, indices: Any, others: Operands) -> None:
    """`a[indices] = ufunc(a[indices], *others)` an element at a time, so that repeats add up."""
    if category(a) != "array":
        static_error(f"np.{core.__name__}.at() needs an array, not {describe(a)}")
    keys = _keys(a, indices if category(indices) == "tuple" else (indices,))
    picked = gathering.block_shape(tuple(shape_of_any(key) for key in keys))
    shape = picked + shape_of(a)[length_of(keys) :]
    for x in others:
        if not fits(shape_of_any(x), shape):
            raise ValueError("array is not broadcastable to correct shape")
    # NumPy checks every index, and sets aside the operands, before it writes anything.
    places = tuple(
        _places(keys[axis], picked, shape_of(a)[axis], axis)
        for axis in static_range(length_of(keys))
    )
    values = tuple(stretch(_copy(x), shape) if category(x) == "array" else x for x in others)

    def update(state: int, i: tuple[int, ...]) -> int:
        head, tail = i[: length_of(picked)], i[length_of(picked) :]
        place = tuple(cast(load(axis, head), int) for axis in places) + tail
        operands = tuple(load(x, i) if category(x) == "array" else x for x in values)
        store(a, place, unchecked(apply(core, (load(a, place), *operands)), strong(a)))
        return state

    fold(shape, 0, update)


def _copy(a: Any) -> Any:
    return tabulate(shape_of(a), lambda i: load(a, i))


def _keys(a: Any, indices: Operands) -> Operands:
    """An integer or an array of them for each leading axis of `a`."""
    keys: Operands = ()
    for given in indices:
        if category(given) in ("slice", "ellipsis", "none"):
            static_error("ufunc.at() takes only integers and arrays as indices", "slice `a` first")
        key = operand(given)
        if category(key) == "array" and kind(key) == "b":
            if shape_of(key) != shape_of(a)[length_of(keys) :][: length_of(shape_of(key))]:
                raise IndexError("boolean index did not match indexed array")
            keys += masks.nonzero(key)
        elif kind(key) in "ui":
            keys += (key,)
        else:
            static_error(f"cannot index with {describe(key)}")
    if length_of(keys) > length_of(shape_of(a)):
        static_error(f"too many indices for {describe(a)}")
    return keys


def _places(key: Any, shape: tuple[int, ...], length: int, axis: int) -> Any:
    if category(key) != "array":
        place = checked_index(index(key), length, axis)
        return tabulate(shape, lambda i: cast(place, int64))
    source = stretch(key, shape)
    return tabulate(
        shape, lambda i: cast(checked_index(cast(load(source, i), int), length, axis), int64)
    )
