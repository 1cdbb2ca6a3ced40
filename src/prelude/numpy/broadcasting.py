"""NumPy's rule for combining shapes: align the last axes, and repeat those of length 1."""

from typing import Any

from ..intrinsics import broadcast, broadcast_length, category, length_of, shape_of, static_range

Shape = tuple[int, ...]

# A view of an array with a shape that it fits.
stretch = broadcast


def shape_of_any(x: Any) -> Shape:
    return shape_of(x) if category(x) == "array" else ()


def broadcast_shapes(*shapes: Shape) -> Shape:
    message = "operands could not be broadcast together with shapes "
    for shape in shapes:
        message = f"{message}{shape_text(shape)} "
    result: Shape = ()
    for shape in shapes:
        result = _merged(result, shape, message)
    return result


def _merged(first: Shape, second: Shape, message: str) -> Shape:
    extra = length_of(first) - length_of(second)
    if extra < 0:
        return second[:-extra] + _merged(first, second[-extra:], message)
    return first[:extra] + tuple(
        broadcast_length(first[extra + axis], second[axis], message)
        for axis in static_range(length_of(second))
    )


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
        agree &= (shape[axis] == target[extra + axis]) | (shape[axis] == 1)
    return agree
