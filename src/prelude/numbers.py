"""The abstract classes of numbers, for `isinstance`."""

from typing import Any

from .intrinsics import category, record
from .numpy.dtypes import kind

__all__ = ["Complex", "Integral", "Number", "Real"]


def _abstract_class(kinds: str) -> Any:
    """Python's bool is an int, but NumPy's is no number."""

    def holds(x: Any) -> bool:
        if category(x) not in ("python", "wide", "numpy"):
            return False
        return kind(x) in kinds or (category(x) == "python" and kind(x) == "b")

    return record(holds=holds)


Integral = _abstract_class("ui")
Real = _abstract_class("uif")
Complex = _abstract_class("uifc")
Number = Complex
