"""Numba's conversions between numbers, which never raise."""

from typing import Any

from ...conversion import unchecked
from ...intrinsics import cast, category
from ...numpy.dtypes import kind, uint64


def narrowed(x: Any, to: Any) -> Any:
    """Integers wrap, and so does a float that is a little out of an integer's range."""
    if category(x) == "wide":
        return cast(x if kind(to) in "fc" else cast(x, uint64), to)
    return unchecked(x, to)
