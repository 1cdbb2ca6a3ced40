"""The inner loops of exported ufuncs and gufuncs. Each array's first axis is the loop's.

A loop gives what a walk through its elements in order would, however its arrays overlap: NumPy
reduces by passing the output as an input, and accumulates by passing it one element behind.
"""

from collections.abc import Callable
from typing import Any

from ...intrinsics import (
    allocate,
    dtype_of,
    each_in_turn,
    each_independently,
    examined,
    fold,
    is_disturbed,
    is_parallel,
    length_of,
    load,
    on_device,
    overlaps,
    primitive,
    reinterpret,
    shape_of,
    static_range,
    store,
    strides_of,
)
from .custom import results_of
from .driver import Kernel, Operands
from .generalized import Core, Layout, call_on_cores, each_shared

# Fewer elements are not worth the preparations for the vector loop.
FEWEST = 16

# One vector loop, over contiguous blocks, serves all strides. A broadcast scalar is repeated over a
# buffer of this many bytes, and other operands that are not contiguous are copied through one.
BUFFER = 1024

# How many elements are taken at a time where there are no buffers.
LONGEST_BLOCK = 1 << 11

# Slow calls are cut into 2 to this power of blocks, for threads to share.
MOST_BLOCKS_BITS = 8


def over_elements(function: Kernel, arrays: Operands, classes: Operands, result: Any) -> None:
    """`classes` are those of the parameters. `result` is a class, or a tuple of them."""
    count = length_of(classes)
    inputs, outputs, length = arrays[:count], arrays[count:], shape_of(arrays[0])[0]

    def compute(*xs: Any) -> Operands:
        return results_of(function, classes, result, xs)

    def visit(sources: Operands, targets: Operands, i: int) -> None:
        results = compute(*(load(x, (i,)) for x in sources))
        for k in static_range(length_of(targets)):
            store(targets[k], (i,), results[k])

    _, _, is_isolated, has_loops = examined(function, *classes)
    # A single call of a function with loops may be worth a thread.
    is_slow = has_loops and is_parallel()
    if is_isolated and length >= (2 if is_slow else FEWEST) and _are_independent(inputs, outputs):
        longest = primitive("shr", length, MOST_BLOCKS_BITS) + 1 if is_slow else LONGEST_BLOCK
        _in_blocks(visit, inputs, outputs, length, longest)
    elif _is_reduction(inputs, outputs, length):
        items = inputs[1]
        total = fold(
            (length,), load(inputs[0], (0,)), lambda so_far, i: compute(so_far, load(items, i))[0]
        )
        store(outputs[0], (0,), total)
    else:
        each_in_turn(length, lambda i: visit(inputs, outputs, i))


def over_work_items(function: Kernel, arrays: Operands, classes: Operands, result: Any) -> None:
    """The same on a GPU. Where the order matters, the launch has one work item."""
    count = length_of(classes)
    inputs, outputs, length = arrays[:count], arrays[count:], shape_of(arrays[0])[0]
    i = on_device("global_id", 0)
    while i < length:
        results = results_of(function, classes, result, tuple(load(x, (i,)) for x in inputs))
        for k in static_range(length_of(outputs)):
            store(outputs[k], (i,), results[k])
        i = primitive("add", i, on_device("global_size", 0))


def _step(a: Any) -> int:
    return strides_of(a)[0]


def _is_dense(a: Any) -> bool:
    return _step(a) == dtype_of(a).itemsize


def _are_independent(inputs: Operands, outputs: Operands) -> bool:
    """Whether each element of the outputs is one that no other iteration reads or writes."""
    clash = False
    for k in static_range(length_of(outputs)):
        clash |= primitive("abs", _step(outputs[k])) < dtype_of(outputs[k]).itemsize
        for x in inputs:
            clash |= is_disturbed(x, outputs[k])
        for other in outputs[:k]:
            clash |= overlaps(other, outputs[k])
    return not clash


def _is_reduction(inputs: Operands, outputs: Operands, length: int) -> bool:
    """Whether one element is both the first input and the output, so that it can be a variable."""
    if length_of(inputs) != 2 or length_of(outputs) != 1:
        return False
    total, items, out = inputs[0], inputs[1], outputs[0]
    if dtype_of(total) is not dtype_of(out):
        return False
    is_same = (_step(out) == 0) & overlaps(total, out) & (not is_disturbed(total, out))
    return is_same & (length > 0) & (not overlaps(items, out))


def _in_blocks(
    visit: Callable[[Operands, Operands, int], None],
    inputs: Operands,
    outputs: Operands,
    length: int,
    longest: int,
) -> None:
    room, are_dense = BUFFER, True
    for a in inputs + outputs:
        room = primitive("min", room, BUFFER // dtype_of(a).itemsize)
        are_dense &= _is_dense(a)
    spread = tuple(_spread(x, room) for x in inputs)
    block = primitive("min", longest, LONGEST_BLOCK if are_dense else room)

    def visit_block(number: int) -> None:
        start = primitive("mul", number, block)
        count = primitive("min", block, primitive("sub", length, start))

        def part(a: Any, memory: Any, strides: Any) -> Any:
            offset = primitive("mul", start, _step(a))
            return reinterpret(memory, dtype_of(a), (count,), strides, offset)

        def buffer(a: Any) -> Any:
            return reinterpret(
                allocate((room,), dtype_of(a), False), dtype_of(a), (count,), None, 0
            )

        def source(x: Any, row: Any) -> Any:
            if _is_dense(x) | (_step(x) == 0):
                return part(x, row, None)
            return _copy(part(x, x, strides_of(x)), buffer(x))

        sources = tuple(source(inputs[k], spread[k]) for k in static_range(length_of(inputs)))
        targets = tuple(part(it, it, None) if _is_dense(it) else buffer(it) for it in outputs)
        each_independently(count, lambda i: visit(sources, targets, i))
        for k in static_range(length_of(outputs)):
            if not _is_dense(outputs[k]):
                _copy(targets[k], part(outputs[k], outputs[k], strides_of(outputs[k])))

    each_shared(primitive("floordiv", length - 1, block) + 1, visit_block)


def _spread(x: Any, room: int) -> Any:
    """Copies of a broadcast scalar, or else the array itself."""
    if _step(x) != 0:
        return x
    copies, value = allocate((room,), dtype_of(x), False), load(x, (0,))
    each_independently(room, lambda i: store(copies, (i,), value))
    return copies


def _copy(source: Any, target: Any) -> Any:
    each_in_turn(shape_of(source)[0], lambda i: store(target, (i,), load(source, (i,))))
    return target


def over_cores(
    function: Kernel, arrays: Operands, layout: Layout, types: Operands, is_dense: bool
) -> None:
    """`types` has the class and the rank of each parameter. `is_dense` says that every core is in
    C order.
    """
    cores, count = (*layout[0], *layout[1]), length_of(layout[0])
    positions = static_range(length_of(arrays))
    shapes = tuple(tuple(_length(axis, cores, arrays) for axis in core) for core in cores)
    for k in positions:
        for axis in static_range(length_of(cores[k])):
            if (
                not isinstance(cores[k][axis], str)
                and shape_of(arrays[k])[1 + axis] != shapes[k][axis]
            ):
                raise ValueError(f"a core dimension must have the length {shapes[k][axis]}")

    def core_at(k: int, i: int) -> Any:
        a = arrays[k]
        strides = None if is_dense else strides_of(a)[1:]
        return reinterpret(a, dtype_of(a), shapes[k], strides, primitive("mul", i, _step(a)))

    def visit(i: int) -> None:
        call_on_cores(function, types, count, tuple(core_at(k, i) for k in positions))

    length = shape_of(arrays[0])[0]
    if is_parallel() and length > 1 and _are_apart(arrays[:count], arrays[count:]):
        each_shared(length, visit)
    else:
        fold((length,), None, lambda _, index: visit(index[0]))


def _are_apart(inputs: Operands, outputs: Operands) -> bool:
    clash = False
    for k in static_range(length_of(outputs)):
        clash |= _step(outputs[k]) == 0
        for other in inputs + outputs[:k]:
            clash |= overlaps(other, outputs[k])
    return not clash


def _length(axis: Any, cores: tuple[Core, ...], arrays: Operands) -> int:
    """One value for all axes with a name, which lets a loop over one index another unchecked."""
    if not isinstance(axis, str):
        return axis
    if axis in cores[0]:
        return shape_of(arrays[0])[1 + cores[0].index(axis)]
    return _length(axis, cores[1:], arrays[1:])
