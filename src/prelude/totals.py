"""What a chunk of a `prange` loop starts a total from, and how it is joined with the others.

`how` names an operator, a comparison that the winner passes, or a ufunc.
"""

from typing import Any

from . import numpy, operator
from .intrinsics import cast, category, dtype_of, get_attribute, make_complex, real_part, type_of


def _is_idempotent(how: str) -> bool:
    return how not in ("add", "mul", "xor")


def seed(how: str, total: Any) -> Any:
    return total.copy() if category(total) == "array" and _is_idempotent(how) else total


def neutral(how: str, seed: Any) -> Any:
    if _is_idempotent(how):
        return seed.copy() if category(seed) == "array" else seed
    number = cast(1 if how == "mul" else -0.0, type_of(seed))
    if how == "add" and dtype_of(seed).kind == "c":
        number = make_complex(real_part(number), real_part(number))
    return numpy.full_like(seed, number) if category(seed) == "array" else number


def joined(how: str, total: Any, part: Any, in_place: bool) -> Any:
    if how in ("lt", "le", "gt", "ge"):
        result = numpy.where(get_attribute(operator, how)(part, total), part, total)
    else:
        result = get_attribute(numpy, how)(total, part)
    if not in_place:
        return result
    total[...] = result
    return total
