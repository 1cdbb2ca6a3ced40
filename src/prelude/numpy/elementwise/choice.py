"""Which of the loops of a user's ufunc NumPy takes for some operands."""

from typing import Any

from ...intrinsics import category, dtype_of, length_of, primitive, static_error, static_range
from ..dtypes import can_cast, kind, strong
from .driver import Operands


def chosen_loop(name: str, loops: tuple[Operands, ...], operands: Operands) -> int:
    """The position of the loop that has the operands' dtypes, or else of the first that is safe.

    A loop starts with the classes of its inputs.
    """
    are_weak = _are_weak(operands)
    positions = static_range(length_of(operands))
    for number in () if are_weak else static_range(length_of(loops)):
        if all(strong(operands[k]) is strong(loops[number][k]) for k in positions):
            return number
    for number in static_range(length_of(loops)):
        if all(_is_safe(operands[k], loops[number][k], are_weak) for k in positions):
            return number
    offered = ""
    for loop in loops:
        offered = f"{offered}{' or ' if offered else ''}{_listed(loop[: length_of(operands)])}"
    static_error(
        f"no signature of `{name}` takes {_listed(operands)} without an unsafe cast",
        f"it takes {offered}: add a signature, or convert with .astype() first",
    )


def _listed(operands: Operands) -> str:
    text = ""
    for x in operands:
        text = f"{text}{', ' if text else ''}{dtype_of(x).name}"
    return f"({text})"


def _is_weak(x: Any) -> bool:
    return category(x) in ("python", "wide") and kind(x) != "b"


def _are_weak(operands: Operands) -> bool:
    """Python's numbers take on narrower dtypes only beside an operand of at least their kind."""
    weak, other = -1, -1
    for x in operands:
        floor = 0 if kind(x) == "b" else 1 if kind(x) in "ui" else 2
        if _is_weak(x):
            weak = primitive("max", weak, floor)
        else:
            other = primitive("max", other, floor)
    return 0 <= weak <= other


def _is_safe(x: Any, to: Any, are_weak: bool) -> bool:
    if not (are_weak and _is_weak(x)):
        return can_cast(strong(x), to)
    return kind(to) in ("uifc" if kind(x) == "i" else "fc" if kind(x) == "f" else "c")
