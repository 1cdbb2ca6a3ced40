"""NumPy's rule for combining shapes: align the last axes, and repeat those of length 1."""

from typing import Any

from ..intrinsics import cast, category, is_constant, length_of, shape_of, static_range, view

Shape = tuple[int, ...]


def shape_of_any(x: Any) -> Shape:
    return shape_of(x) if category(x) == "array" else ()


def broadcast_shapes(*shapes: Shape) -> Shape:
    result, clash = merge_shapes(shapes)
    if clash:
        listed = ""
        for shape in shapes:
            listed = f"{listed}{shape_text(shape)} "
        raise ValueError(f"operands could not be broadcast together with shapes {listed}")
    return result


def merge_shapes(shapes: tuple[Shape, ...]) -> tuple[Shape, bool]:
    """The common shape, and whether there is none."""
    result: Shape = ()
    clash = False
    for shape in shapes:
        result, differ = _merge(result, shape)
        clash |= differ
    return result, clash


def _merge(first: Shape, second: Shape) -> tuple[Shape, bool]:
    extra = length_of(first) - length_of(second)
    if extra < 0:
        return _merge(second, first)
    merged, clash = first[:extra], False
    for axis in static_range(length_of(second)):
        n, m = first[extra + axis], second[axis]
        if is_constant(m):  # a constant decides at build time, so it goes first
            n, m = m, n
        length = m if n == 1 else n
        merged += (length,)
        if not (is_constant(n) and n == 1):
            clash |= (m != length) & (m != 1)
    return merged, clash


def shape_text(shape: Shape) -> str:
    """As NumPy's messages have it: (2,3) and (4,)."""
    text = ""
    for axis in static_range(length_of(shape)):
        text = f"{text},{shape[axis]}" if axis else f"{shape[axis]}"
    return f"({text},)" if length_of(shape) == 1 else f"({text})"


def fits(shape: Shape, target: Shape) -> bool:
    """Whether `shape` broadcasts to `target`."""
    extra = length_of(target) - length_of(shape)
    if extra < 0:
        return False
    agree = True
    for axis in static_range(length_of(shape)):
        n = shape[axis]
        if not (is_constant(n) and n == 1):
            agree &= (n == target[extra + axis]) | (n == 1)
    return agree


def stretch(a: Any, shape: Shape) -> Any:
    """A view of `a` with a shape that it fits."""
    own = shape_of(a)
    extra = length_of(shape) - length_of(own)
    axes = tuple(
        (0, extra + axis, _step(own[axis], shape[extra + axis]))
        for axis in static_range(length_of(own))
    )
    return view(a, shape, axes)


def _step(n: int, length: int) -> int:
    if is_constant(n):
        return 0 if n == 1 else 1
    return cast(n == length, int)
