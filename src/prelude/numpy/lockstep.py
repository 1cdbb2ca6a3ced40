"""`nditer`, which walks over broadcast arrays together, in the order of their memory.

It is the only iterator with state. A `for` still makes nested loops of it, and notes each index
for the attributes to read. The end of such a loop goes unnoticed, so nothing can go on from there.
"""

from typing import Any

from ..intrinsics import (
    attribute,
    cast,
    category,
    describe,
    layout_of,
    load,
    nested,
    primitive,
    read_only,
    record,
    shape_of,
    static_error,
    static_range,
    store,
    strides_of,
    type_of,
)
from .broadcasting import broadcast_shapes, stretch
from .creation import asarray, overwrite, zeros
from .shapes import Shape, checked_shape, inserted, is_sequence, pick, product, raveled, removed
from .views import flipped, inverse, permuted, subarray

__all__ = ["nditer"]

FLAGS = ("multi_index", "c_index", "f_index", "zerosize_ok")

# What last moved a cursor.
NOTHING, STEP, LAST_STEP, LOOP = 0, 1, 2, 3


def nditer(op: Any, flags: Any = None, op_flags: Any = None, *, order: str = "K") -> Any:
    """Yields views of rank 0, as NumPy does."""
    given = tuple(op) if is_sequence(op) else (op,)
    if len(given) == 0:
        static_error("`nditer` needs at least one operand")
    if any(a is None for a in given):
        static_error("`nditer` cannot allocate an operand", "pass an array from `np.empty`")
    names, writable = _checked_flags(flags), _writable(op_flags, len(given))
    operands = tuple(asarray(a) for a in given)
    shape = checked_shape(broadcast_shapes(*(shape_of(a) for a in operands)), bool)
    for a, is_written in zip(given, writable, strict=True):
        if is_written:
            _check_output(a, shape)
    if "zerosize_ok" not in names and product(shape) == 0:
        raise ValueError("Iteration of zero-sized operands is not enabled")
    axes, backwards = _route(operands, shape, order)
    arranged = tuple(
        permuted(flipped(stretch(a if is_written else read_only(a), shape), backwards), axes)
        for a, is_written in zip(operands, writable, strict=True)
    )
    cursor = _cursor(shape_of(arranged[0]))

    def cells(index: Shape) -> tuple[Any, ...]:
        return tuple(subarray(a, index) for a in arranged)

    def item(index: Shape) -> Any:
        return cells(index)[0] if len(arranged) == 1 else cells(index)

    def place() -> Shape:
        """The index in the operands' own axes."""
        index = tuple(pick(cursor.index(), k) for k in inverse(axes))
        return tuple(
            n - 1 - i if back else i for i, n, back in zip(index, shape, backwards, strict=True)
        )

    def multi_index() -> Shape:
        if "multi_index" not in names:
            static_error('`multi_index` needs the flag "multi_index"')
        return place()

    def flat_index() -> int:
        if "c_index" not in names and "f_index" not in names:
            static_error('`index` needs the flag "c_index" or "f_index"')
        return (
            raveled(place(), shape) if "c_index" in names else raveled(place()[::-1], shape[::-1])
        )

    def iterator(enter: Any) -> Any:
        return record(
            __enter__=enter,
            __iter__=lambda: cursor.loop(item),
            __getitem__=lambda k: cells(cursor.index())[k],
            __setitem__=lambda k, value: overwrite(cells(cursor.index())[k], value),
            close=lambda: None,
            finished=attribute(cursor.is_finished),
            index=attribute(flat_index),
            iternext=cursor.step,
            itersize=product(shape),
            multi_index=attribute(multi_index),
            operands=operands,
            reset=cursor.reset,
            value=attribute(lambda: item(cursor.index())),
        )

    return iterator(lambda: iterator(lambda: static_error("this iterator is already in a `with`")))


def _cursor(shape: Shape) -> Any:
    """An index that moves through a shape in C order."""
    axes, size = static_range(len(shape)), product(shape)
    state = zeros(len(shape) + 1, int)

    def move(to: Shape, mover: int) -> None:
        for k, value in enumerate((*to, mover)):
            store(state, (k,), cast(value, type_of(state)))

    def last_mover() -> int:
        return cast(load(state, (len(shape),)), int)

    def index() -> Shape:
        if size == 0 or last_mover() == LAST_STEP:
            raise ValueError("Iterator is past the end")
        return tuple(cast(load(state, (k,)), int) for k in axes)

    def is_finished() -> bool:
        if last_mover() == LOOP:
            raise NotImplementedError("after a `for` over an nditer, call reset() first")
        return size == 0 or last_mover() == LAST_STEP

    def step() -> bool:
        if is_finished():
            return False
        following: Shape = ()
        carries = True
        for i, length in zip(index()[::-1], shape[::-1], strict=True):
            moved = primitive("add", i, cast(carries, int))
            carries = moved == length
            following = (0 if carries else moved, *following)
        move(following, LAST_STEP if carries else STEP)
        return not carries

    def loop(item: Any) -> Any:
        if last_mover() != NOTHING:
            raise NotImplementedError("a `for` cannot resume an nditer; call reset() first")

        def visit(at: Shape) -> Any:
            move(at, LOOP)
            return item(at)

        return nested(shape, visit)

    def reset() -> None:
        move((0,) * len(shape), NOTHING)

    return record(index=index, is_finished=is_finished, step=step, loop=loop, reset=reset)


def _checked_flags(flags: Any) -> tuple[str, ...]:
    names = () if flags is None else tuple(flags)
    for name in names:
        if name not in FLAGS:
            static_error(
                f'the flag "{name}" of `nditer` is not supported',
                'it supports "multi_index", "c_index", "f_index" and "zerosize_ok"',
            )
    if "c_index" in names and "f_index" in names:
        static_error('the flags "c_index" and "f_index" exclude each other')
    return names


def _writable(op_flags: Any, count: int) -> tuple[bool, ...]:
    if op_flags is None:
        return (False,) * count
    groups = tuple(op_flags)
    if len(groups) > 0 and category(groups[0]) == "str":
        groups = (groups,) * count
    if len(groups) != count:
        static_error("`op_flags` must have one list for each operand")
    for group in groups:
        if len(group) != 1 or group[0] not in ("readonly", "readwrite", "writeonly"):
            static_error('an operand takes one flag: "readonly", "readwrite" or "writeonly"')
    return tuple(group[0] != "readonly" for group in groups)


def _check_output(a: Any, shape: Shape) -> None:
    if category(a) != "array":
        static_error(f"`nditer` can only write to an array, not to {describe(a)}")
    if (1,) * (len(shape) - len(shape_of(a))) + shape_of(a) != shape:
        raise ValueError(
            f"non-broadcastable output operand with shape {shape_of(a)} doesn't match the "
            f"broadcast shape {shape}"
        )


def _route(operands: tuple[Any, ...], shape: Shape, order: str) -> tuple[Shape, tuple[bool, ...]]:
    """The axes from the outermost loop to the innermost, and which axes are walked backwards."""
    if order not in ("K", "C", "F"):
        static_error('`order` must be "K", "C" or "F"')
    axes = static_range(len(shape))
    if order != "K" or all(layout_of(a) == "C" for a in operands):
        return axes[::-1] if order == "F" else axes, (False,) * len(shape)
    stretched = tuple(stretch(a, shape) for a in operands)
    strides = tuple(
        tuple(0 if shape[k] == 1 else strides_of(a)[k] for k in axes) for a in stretched
    )
    backwards = tuple(_runs_backwards(strides, k) for k in axes)
    return _fastest_first(strides, len(shape))[::-1], backwards


def _runs_backwards(strides: tuple[Shape, ...], axis: int) -> bool:
    return any(s[axis] < 0 for s in strides) and not any(s[axis] > 0 for s in strides)


def _fastest_first(strides: tuple[Shape, ...], rank: int) -> Shape:
    """The axes by increasing stride, in the order of NumPy's insertion sort.

    An axis passes another if all the operands that move along both agree that it should, and
    looks beyond it if none moves along both.
    """
    axes = static_range(rank)[::-1]
    for k in static_range(rank)[1:]:
        place, is_blocked = k, False
        for earlier in static_range(k)[::-1]:
            is_compared = False
            for s in strides:
                own = primitive("abs", pick(s, axes[k]))
                other = primitive("abs", pick(s, axes[earlier]))
                if own != 0 and other != 0:
                    is_compared, is_blocked = True, is_blocked | (other <= own)
            if is_compared and not is_blocked:
                place = earlier
        axes = inserted(removed(axes, k), place, axes[k])
    return axes
