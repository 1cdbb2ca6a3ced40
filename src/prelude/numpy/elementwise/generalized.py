"""Gufuncs that are made of the user's functions, as compiled code calls them.

A *layout* has the cores of the inputs and those of the outputs, and a *core* a name or a length for
each axis. A *loop* has a type for each parameter: a class and None for a number, or a dtype and a
rank for an array. A gufunc without loops compiles the function for whatever it is given.
"""

from collections.abc import Callable
from typing import Any

from ...conversion import element
from ...intrinsics import (
    allocate,
    array_of,
    assign,
    cast,
    category,
    describe,
    dtype_of,
    fold,
    is_constant,
    is_parallel,
    length_of,
    load,
    overlaps,
    parallel_range,
    read_only,
    record,
    sealed,
    shape_of,
    static_error,
    static_range,
    unsealed,
)
from ..broadcasting import Shape, broadcast_shapes, shape_of_any, shape_text, stretch
from ..creation import asarray
from ..dtypes import can_cast, strong
from ..reductions.axes import converted
from ..shapes import checked_axes, other_axes, rank_of
from ..views import copied, inverse, permuted, placed, subarray
from .choice import chosen_loop
from .custom import parameter_class
from .driver import Kernel, Operands, operand, outputs_given

Core = tuple[Any, ...]
Layout = tuple[tuple[Core, ...], tuple[Core, ...]]


def each_shared(length: int, visit: Callable[[int], None]) -> None:
    """On threads if the export asks for them. No call may read or write what another writes."""
    for i in parallel_range(range(length)) if is_parallel() else range(length):
        visit(i)


def call_on_cores(function: Kernel, types: Operands, inputs: int, cores: Operands) -> None:
    function(*(_argument(cores[k], types[k], k < inputs) for k in static_range(length_of(cores))))


def _argument(core: Any, ty: Any, is_input: bool) -> Any:
    """An empty core may be passed as a number, or as an array of one element."""
    if ty[1] is None:
        return cast(load(core, ()), ty[0])
    if ty[1] == rank_of(core):
        return core
    # An output may be the same element.
    return array_of((load(core, ()),), (1,), ty[0]) if is_input else placed(core, (1,), ())


def gufunc(function: Kernel, name: str, layout: Layout, loops: Operands) -> Any:
    kept = sealed((layout, loops))

    def calling(
        *args: Any, out: Any = None, axes: Any = None, axis: Any = None, keepdims: bool = False
    ) -> Any:
        layout, loops = unsealed(kept)
        count = length_of(layout[0])
        if length_of(args) < count:
            static_error(f"`{name}` takes {count} inputs, but is given {length_of(args)}")
        given = tuple(operand(x) for x in args[:count])
        outs = outputs_given(args[count:], out, length_of(layout[1]))
        types = _loop_for(name, layout, loops, given, outs)
        present = _without_missing(layout, given + outs)

        def run(*cores: Any) -> None:
            whole = zip(cores, layout[0] + layout[1], present[0] + present[1], strict=True)
            call_on_cores(function, types, count, tuple(_completed(*it) for it in whole))

        places = _places(name, present, axes, axis, keepdims)
        results = _call(run, name, present, types, given, outs, places)
        return results if length_of(results) > 1 else results[0]

    return record(
        __name__=name,
        __call__=calling,
        __wrapped__=function,
        nin=length_of(layout[0]),
        nout=length_of(layout[1]),
    )


def _loop_for(
    name: str, layout: Layout, loops: Operands, given: Operands, outs: Operands
) -> Operands:
    for out in outs:
        if out is not None and category(out) != "array":
            static_error(f"an output of `{name}` must be an array, not {describe(out)}")
    if loops:
        return loops[chosen_loop(name, tuple(tuple(ty[0] for ty in it) for it in loops), given)]
    if any(out is None for out in outs):
        static_error(f"`{name}` has no signatures, so its outputs must be passed")
    inputs = tuple(
        (dtype_of(x), length_of(core)) if core else (parameter_class(x), None)
        for x, core in zip(given, layout[0], strict=True)
    )
    return inputs + tuple(
        (dtype_of(x), length_of(core) or 1) for x, core in zip(outs, layout[1], strict=True)
    )


def _without_missing(layout: Layout, operands: Operands) -> Layout:
    """An optional dimension is left out of all cores if an operand has too few axes for it."""
    for x, core in zip(operands, layout[0] + layout[1], strict=True):
        for axis in () if x is None or length_of(shape_of_any(x)) >= length_of(core) else core:
            if isinstance(axis, str) and axis[-1] == "?":
                inputs, outputs = (tuple(_without(axis, it) for it in side) for side in layout)
                return _without_missing((inputs, outputs), operands)
    return layout


def _without(axis: str, core: Core) -> Core:
    kept: Core = ()
    for other in core:
        kept += () if other == axis else (other,)
    return kept


def _completed(a: Any, core: Core, present: Core) -> Any:
    """With an axis of length 1 for each that is missing."""
    if length_of(core) == length_of(present):
        return a
    shape = tuple(shape_of(a)[present.index(it)] if it in present else 1 for it in core)
    return placed(a, shape, tuple(core.index(it) for it in present))


def _places(name: str, layout: Layout, axes: Any, axis: Any, keepdims: bool) -> tuple[Shape, ...]:
    """Where the core axes of each operand are. With `keepdims`, an output has the inputs' too."""
    cores, rank = (*layout[0], *layout[1]), length_of(layout[0][0])
    counts = tuple(length_of(core) for core in cores)
    if not is_constant(keepdims):
        static_error("`keepdims` must be a constant, since it decides the rank of the result")
    if keepdims:
        if any(layout[1]) or any(length_of(core) != rank for core in layout[0]):
            static_error("`keepdims` needs inputs with cores of one rank, and outputs with none")
        counts = (rank,) * length_of(cores)
    if axis is not None:
        names = tuple(it for core in cores for it in core)
        if axes is not None or not names or any(it != names[0] for it in names) or max(counts) > 1:
            static_error("`axis` needs a gufunc with one core dimension in all, and no `axes`")
        return tuple((axis,) * count for count in counts)
    last = tuple(tuple(k - count for k in static_range(count)) for count in counts)
    if axes is None:
        return last
    if category(axes) != "list":
        static_error("`axes` must be a list that is written out, with an entry for each operand")
    places = tuple(it if category(it) == "tuple" else (it,) for it in axes)
    if length_of(places) == length_of(layout[0]) and not any(layout[1]):
        places += last[length_of(places) :]
    if tuple(length_of(it) for it in places) != counts:
        static_error(f"`axes` must have the {counts} core axes of the operands of `{name}`")
    return places


def _order(places: Shape, rank: int) -> Shape:
    """The axes with the core's last."""
    core = checked_axes(places, rank)
    return other_axes(core, rank) + core


def _arranged(name: str, a: Any, places: Shape) -> Any:
    if rank_of(a) < length_of(places):
        static_error(
            f"`{name}` needs an operand with at least {length_of(places)} axes here, not "
            f"{describe(a)}"
        )
    return permuted(a, _order(places, rank_of(a)))


def _call(
    function: Kernel,
    name: str,
    layout: Layout,
    types: Operands,
    given: Operands,
    outs: Operands,
    places: tuple[Shape, ...],
) -> Operands:
    count, cores = length_of(given), (*layout[0], *layout[1])
    positions = static_range(length_of(cores))
    inputs = tuple(_input(given[k], types[k][0], outs) for k in positions[:count])
    arrays = tuple(
        None if x is None else _arranged(name, x, places[k]) for k, x in enumerate(inputs + outs)
    )
    shapes = tuple(tuple(_length(name, axis, cores, arrays) for axis in core) for core in cores)
    padded = tuple(shapes[k] or (1,) * length_of(places[k]) for k in positions)
    outer = _outer_shape(name, arrays, padded, count)
    targets = tuple(
        _target(name, arrays[k], outer + padded[k], types[k][0]) for k in positions[count:]
    )
    operands = tuple(read_only(stretch(arrays[k], outer + padded[k])) for k in positions[:count])
    operands += targets
    kept = tuple((0,) * (length_of(padded[k]) - length_of(shapes[k])) for k in positions)
    _each_index(
        outer, lambda at: function(*(subarray(operands[k], at + kept[k]) for k in positions))
    )
    return tuple(
        _result(targets[k - count], arrays[k], outs[k - count], places[k])
        for k in positions[count:]
    )


def _each_index(shape: Shape, visit: Callable[[Shape], None]) -> None:
    if length_of(shape) == 0:
        return visit(())
    each_shared(shape[0], lambda i: fold(shape[1:], None, lambda _, rest: visit((i, *rest))))


def _input(x: Any, to: Any, outs: Operands) -> Any:
    """An array of the loop's dtype that no output overlaps."""
    if category(x) != "array":
        return asarray(cast(x, strong(to)) if category(x) == "numpy" else element(x, to))
    clash = False
    for out in outs:
        clash |= out is not None and overlaps(x, out)
    x = converted(x, strong(to))
    return copied(x) if clash else x


def _length(name: str, axis: Any, cores: tuple[Core, ...], arrays: Operands) -> int:
    if not isinstance(axis, str):
        return axis
    if not cores:
        static_error(
            f"no input of `{name}` has the dimension `{axis}`, so its output must be passed"
        )
    if arrays[0] is not None and axis in cores[0]:
        return shape_of(arrays[0])[cores[0].index(axis) - length_of(cores[0])]
    return _length(name, axis, cores[1:], arrays[1:])


def _outer_shape(name: str, arrays: Operands, cores: tuple[Shape, ...], inputs: int) -> Shape:
    """Also checks the cores."""
    outers: tuple[Shape, ...] = ()
    for k in static_range(length_of(arrays)):
        if arrays[k] is not None:
            split = rank_of(arrays[k]) - length_of(cores[k])
            if shape_of(arrays[k])[split:] != cores[k]:
                role = f"Input operand {k}" if k < inputs else f"Output operand {k - inputs}"
                raise ValueError(
                    f"{name}: {role} has a mismatch in its core dimensions "
                    f"({shape_text(shape_of(arrays[k])[split:])} is different from "
                    f"{shape_text(cores[k])})"
                )
            outers += (shape_of(arrays[k])[:split],)
    return broadcast_shapes(*outers)


def _target(name: str, out: Any, shape: Shape, dtype: Any) -> Any:
    """What the function writes."""
    if out is None:
        return allocate(shape, dtype, False)
    if not can_cast(dtype, out, "same_kind"):
        static_error(
            f"cannot cast the {dtype_of(dtype).name} result of {name} to {dtype_of(out).name} "
            "with casting rule 'same_kind'"
        )
    if shape_of(out) != shape:
        raise ValueError(
            f"non-broadcastable output operand with shape {shape_text(shape_of(out))} "
            f"doesn't match the broadcast shape {shape_text(shape)}"
        )
    if rank_of(out) != length_of(shape):
        static_error(f"an output of `{name}` must have {length_of(shape)} axes here")
    return out if dtype_of(out) is dtype_of(dtype) else allocate(shape, dtype, False)


def _result(target: Any, arranged: Any, out: Any, places: Shape) -> Any:
    if out is None:
        rank = rank_of(target)
        return permuted(target, inverse(_order(places, rank))) if rank else load(target, ())
    if dtype_of(target) is not dtype_of(out):
        assign(arranged, converted(target, strong(out)))
    return out
