"""How stacks of matrices are multiplied. Products agree with NumPy's to rounding, not to the bit.

There are three ways. *Dots* compute each element on its own, and fuse. *Rows* add multiples of the
right operand's rows to a row of the result. Large products of floats go to the numerics library,
which is linked only if it is mentioned, so shapes that are known to be small never mention it.
"""

from typing import Any

from ..intrinsics import (
    allocate,
    call_runtime,
    cast,
    dtype_of,
    fold,
    imag_part,
    is_constant,
    is_parallel,
    layout_of,
    load,
    make_complex,
    parallel_range,
    primitive,
    real_part,
    reinterpret,
    shape_of,
    store,
    tabulate,
    type_of,
)
from .broadcasting import stretch
from .dtypes import kind
from .reductions.walks import for_each
from .shapes import Shape, is_known, product, rank_of, unraveled
from .views import subarray

# A constant length up to this is unrolled.
SHORT = 8
# So many rows are added to the result in one pass over it.
GROUP = 4
# Up to this many multiplications, a loop takes less time than calling the library.
FEW_PRODUCTS = 125.0
# Threads share more multiplications than this, in bands of some rows or columns.
MANY_PRODUCTS = 100_000.0
NARROWEST_BAND = 96
MOST_BANDS = 16


def multiplied(a: Any, b: Any, batch: Shape) -> Any:
    """`a @ b`, for operands of one dtype and at least rank 2, whose stacks broadcast to `batch`."""
    m, k = shape_of(a)[-2:]
    n = shape_of(b)[-1]
    if _suits_dots(a, b):
        return _dots(stretch(a, (*batch, m, k)), stretch(b, (*batch, k, n)))
    if is_known(m, 1) or is_known(n, 1) or kind(a) not in ("f", "c"):
        return _rows(stretch(a, (*batch, m, k)), stretch(b, (*batch, k, n)))
    if rank_of(a) > 2 and rank_of(b) == 2 and layout_of(a) == "C":
        tall = reinterpret(a, dtype_of(a), (product((*batch, m)), k), None, 0)
        return reinterpret(multiplied(tall, b, ()), dtype_of(a), (*batch, m, n), None, 0)
    return _by_size(stretch(a, (*batch, m, k)), stretch(b, (*batch, k, n)))


def _is_short(length: int) -> bool:
    return is_constant(length) and length <= SHORT


def _suits_dots(a: Any, b: Any) -> bool:
    m, k = shape_of(a)[-2:]
    n = shape_of(b)[-1]
    if _is_short(k) or (_is_short(m) and _is_short(n)):
        return True
    if is_known(n, 1):
        return layout_of(a) != "F"
    return layout_of(b) == "F" and (is_known(m, 1) or kind(a) not in ("f", "c"))


def add_product(total: Any, x: Any, y: Any, loose: bool) -> Any:
    """`total + x * y`. If `loose`, a loop of them may add in any order, and so vectorise."""
    if kind(total) == "b":
        return total | (x & y)
    if kind(total) == "c":
        real = add_product(real_part(total), real_part(x), real_part(y), loose)
        imag = add_product(imag_part(total), real_part(x), imag_part(y), loose)
        return make_complex(
            add_product(real, -imag_part(x), imag_part(y), loose),
            add_product(imag, imag_part(x), real_part(y), loose),
        )
    if kind(total) != "f":
        return total + x * y
    return primitive("loose_add", total, x * y) if loose else primitive("mul_add", x, y, total)


def _dot(a: Any, b: Any, index: Shape, loose: bool) -> Any:
    """One element of the product."""

    def step(total: Any, k: Shape) -> Any:
        x, y = load(a, index[:-1] + k), load(b, index[:-2] + k + index[-1:])
        return add_product(total, x, y, loose)

    return fold(shape_of(a)[-1:], cast(0, type_of(a)), step)


def _product_shape(a: Any, b: Any) -> Shape:
    return (*shape_of(a)[:-1], shape_of(b)[-1])


def _dots(a: Any, b: Any) -> Any:
    loose = not _is_short(shape_of(a)[-1])
    return tabulate(_product_shape(a, b), lambda index: _dot(a, b, index, loose))


def _rows(a: Any, b: Any) -> Any:
    c = allocate(_product_shape(a, b), dtype_of(a), True)

    m, k = shape_of(a)[-2:]
    n = shape_of(b)[-1]

    def add(i: int, first: int, count: int, j: int, stack: Shape) -> None:
        def step(total: Any, at: Shape) -> Any:
            x, y = load(a, (*stack, i, first + at[0])), load(b, (*stack, first + at[0], j))
            return add_product(total, x, y, False)

        store(c, (*stack, i, j), fold((count,), load(c, (*stack, i, j)), step))

    def add_groups(first: int, groups: int, count: int, stack: Shape) -> None:
        if is_known(n, 1):
            for_each((groups, m), lambda at: add(at[1], first + at[0] * count, count, 0, stack))
        else:
            for_each(
                (m, groups, n), lambda at: add(at[0], first + at[1] * count, count, at[2], stack)
            )

    def multiply(stack: Shape) -> None:
        add_groups(0, k // GROUP, GROUP, stack)
        add_groups(k - k % GROUP, k % GROUP, 1, stack)

    for_each(shape_of(a)[:-2], multiply)
    return c


def _by_size(a: Any, b: Any) -> Any:
    c = allocate(_product_shape(a, b), dtype_of(a), False)
    m, k = shape_of(a)[-2:]
    products = cast(product((m, k)), float) * cast(shape_of(b)[-1], float)
    if products <= FEW_PRODUCTS:
        for_each(shape_of(c), lambda index: store(c, index, _dot(a, b, index, False)))
        return c
    routine = f"pycc_matmul_{kind(a)}{dtype_of(a).itemsize}"

    def multiply(stack: Shape) -> None:
        call_runtime(routine, subarray(c, stack), subarray(a, stack), subarray(b, stack))

    if is_parallel() and products * product(shape_of(c)[:-2]) > MANY_PRODUCTS:
        _in_bands(routine, a, b, c)
    else:
        for_each(shape_of(a)[:-2], multiply)
    return c


def _in_bands(routine: str, a: Any, b: Any, c: Any) -> None:
    """The bands follow from the shapes alone, so that the rounding is the same on any threads."""
    stacks, (m, n) = shape_of(c)[:-2], shape_of(c)[-2:]
    bands = 1
    while bands < MOST_BANDS and max(m, n) >= 2 * bands * NARROWEST_BAND:
        bands *= 2
    width = -(-max(m, n) // (8 * bands)) * 8
    for task in parallel_range(range(product(stacks) * bands)):
        stack, first = unraveled(task // bands, stacks), task % bands * width
        rows = slice(first if m >= n else 0, first + width if m >= n else m)
        columns = slice(0 if m >= n else first, n if m >= n else first + width)
        target = subarray(c, stack)[rows, columns]
        call_runtime(routine, target, subarray(a, stack)[rows], subarray(b, stack)[:, columns])
