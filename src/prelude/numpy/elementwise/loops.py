"""NumPy's rules for choosing a ufunc's loop. Each gives the classes that the operands take."""

from collections.abc import Callable
from typing import Any

from ...intrinsics import category, dtype_of, length_of, primitive, static_error
from ..dtypes import (
    bool_,
    complex128,
    float32,
    float64,
    greatest,
    int8,
    int32,
    int64,
    kind,
    result_class,
    strong,
    uint64,
)

Operands = tuple[Any, ...]
Rule = Callable[[str, Operands], Operands]


def _refuse(name: str, to: Any) -> None:
    message = f"np.{name} is not defined for {dtype_of(to).name}"
    if kind(to) == "b":
        static_error(message, "use ~, ^, & or |, or convert with .astype(int)")
    if name == "bitwise_xor":
        static_error(message, "a power is written `**`")
    if name in ("bitwise_and", "bitwise_or"):
        static_error(message, "put comparisons in parentheses: `(a > 0) & (b > 0)`")
    static_error(message)


def common(kinds: str) -> Rule:
    """The promoted class, if it is of one of these kinds."""

    def rule(name: str, operands: Operands) -> Operands:
        to = result_class(*operands)
        if kind(to) not in kinds:
            _refuse(name, to)
        return (to,) * length_of(operands)

    return rule


def numeric(kinds: str) -> Rule:
    """As `common`, with booleans taken as int8."""

    def rule(name: str, operands: Operands) -> Operands:
        if result_class(*operands) is bool_:
            return (int8,) * length_of(operands)
        return common(kinds)(name, operands)

    return rule


def inexact(kinds: str) -> Rule:
    """As `common`, with integers taken as the first float that holds each of them."""

    def rule(name: str, operands: Operands) -> Operands:
        to = result_class(*operands)
        if kind(to) in "fc":
            return common(kinds)(name, operands)
        size = 1
        for x in operands:
            own = dtype_of(x if category(x) in ("array", "numpy") else to).itemsize
            size = primitive("max", size, own)
        if size == 1 and name != "signbit":
            static_error(
                f"np.{name} of {dtype_of(to).name} gives float16, which is not supported",
                "convert the operand first, for instance with .astype(np.float32)",
            )
        return (float32 if size <= 2 else float64,) * length_of(operands)

    return rule


def true_division(name: str, operands: Operands) -> Operands:
    to = result_class(*operands)
    return (to, to) if kind(to) in "fc" else (float64, float64)


def double(name: str, operands: Operands) -> Operands:
    return (complex128, complex128) if kind(result_class(*operands)) == "c" else (float64, float64)


def logical(name: str, operands: Operands) -> Operands:
    return (bool_,) * length_of(operands)


def comparison(name: str, operands: Operands) -> Operands:
    """Integers are compared by value, whatever their signs and sizes."""
    x, y = operands
    if kind(x) in "ui" and kind(y) in "ui":
        return _exact_class(x, y), _exact_class(y, x)
    return (result_class(x, y),) * 2


def _exact_class(x: Any, other: Any) -> Any:
    if category(x) == "wide":
        return uint64 if 0 <= x <= greatest(uint64) else float
    return int if category(x) == "python" and category(other) != "python" else strong(x)


def scaling(name: str, operands: Operands) -> Operands:
    """A float and an exponent."""
    x, exponent = operands
    if kind(exponent) in "fc" or strong(exponent) is uint64:
        _refuse(name, exponent)
    return inexact("f")(name, (x,))[0], int32 if category(exponent) == "python" else int64
