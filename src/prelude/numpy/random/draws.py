"""From a method's arguments to a sampler's parameters, and from its samples to the result."""

from collections.abc import Callable
from typing import Any

from ...arithmetic.floats import is_nan, sign_bit
from ...intrinsics import (
    allocate,
    cast,
    category,
    describe,
    dtype_of,
    fold,
    load,
    python_type,
    shape_of,
    static_error,
    store,
)
from ...sampling.streams import stream_of
from ..broadcasting import broadcast_shapes, fits, shape_of_any, stretch
from ..creation import asarray
from ..dtypes import float32, float64, kind, strong
from ..elementwise.driver import map_elements, operand
from ..reductions.walks import for_each
from ..shapes import Shape, checked_shape
from ..views import is_contiguous, transposed

LARGEST_POISSON_MEAN = 9.223372006484771e18


def holds(test: Callable[..., Any], *values: Any) -> bool:
    """Whether it does for all the elements of some scalars and arrays."""
    verdicts = map_elements(test, *values)
    if category(verdicts) != "array":
        return bool(verdicts)
    return fold(shape_of(verdicts), True, lambda held, at: held & bool(load(verdicts, at)))


def parameter(value: Any, cls: Any = float64) -> Any:
    """A NumPy scalar, or an array with some axes."""
    given = operand(value)
    if kind(given) == "c" or (
        kind(given) == "f" and kind(cls) != "f" and category(given) == "array"
    ):
        static_error(f"a parameter of {dtype_of(cls).name} cannot be given as {describe(value)}")
    return asarray(given, cls) if category(given) == "array" else cls(given)


def checked(value: Any, test: Callable[[Any], Any], fault: str, cls: Any = float64) -> Any:
    values = parameter(value, cls)
    if not holds(test, values):
        raise ValueError(fault)
    return values


def not_negative(value: Any, name: str, cls: Any = float64) -> Any:
    if kind(cls) == "i":
        return checked(value, lambda n: n >= 0, f"{name} < 0", cls)
    return checked(value, lambda x: is_nan(x) or not sign_bit(x), f"{name} < 0", cls)


def positive(value: Any, name: str) -> Any:
    return checked(value, lambda x: not x <= 0, f"{name} <= 0")


def probability(value: Any, name: str) -> Any:
    return checked(value, lambda p: 0 <= p <= 1, f"{name} < 0, {name} > 1 or {name} is NaN")


def precision(dtype: Any) -> Any:
    if strong(dtype) not in (float32, float64):
        static_error(f"`dtype` must be float32 or float64, not {dtype_of(dtype).name}")
    return strong(dtype)


def result_shape(size: Any, cls: Any, parameters: tuple[Any, ...]) -> Shape:
    common = broadcast_shapes(*(shape_of_any(x) for x in parameters))
    shape = common if size is None else checked_shape(size, cls)
    if not fits(common, shape):
        raise ValueError(f"parameters of shape {common} cannot be broadcast to the size {shape}")
    return shape


def element(values: Any, shape: Shape, index: Shape) -> Any:
    return load(stretch(values, shape), index) if category(values) == "array" else values


def drawn(
    generator: Any,
    sampler: Callable[..., Any],
    size: Any,
    *parameters: Any,
    cls: Any = float64,
    out: Any = None,
) -> Any:
    """A sample for each element of the broadcast parameters. A lone one is a Python number."""
    stream = stream_of(generator)
    shape = result_shape(size if out is None else _size_of(out, size, cls), cls, parameters)
    if size is None and out is None and len(shape) == 0:
        return cast(sampler(stream, *parameters), python_type(cls))
    result = allocate(shape, cls, False) if out is None else out
    # Without parameters that vary, NumPy fills an array in the order of its memory.
    is_turned = out is not None and len(shape) > 1 and not is_contiguous(out)
    if is_turned and any(category(x) == "array" for x in parameters):
        raise ValueError("Supplied output array must be C-contiguous")

    def fill(target: Any) -> None:
        def visit(index: Shape) -> None:
            store(target, index, sampler(stream, *(element(x, shape, index) for x in parameters)))

        for_each(shape_of(target), visit)

    fill(transposed(result) if is_turned else result)
    return result


def _size_of(out: Any, size: Any, cls: Any) -> Shape:
    if category(out) != "array" or strong(out) is not cls:
        static_error(f"`out` must be an array of {dtype_of(cls).name}, not {describe(out)}")
    if not is_contiguous(out) and not is_contiguous(transposed(out)):
        raise ValueError("Supplied output array must be contiguous")
    if size is not None and checked_shape(size, cls) != shape_of(out):
        raise ValueError("size must match out.shape when used together")
    return shape_of(out)
