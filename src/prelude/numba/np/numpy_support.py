"""Between Numba's types and NumPy's dtypes."""

from typing import Any

from ...intrinsics import dtype_of
from ...protocols import plain
from ..typing import from_dtype

__all__ = ["as_dtype", "from_dtype"]


def as_dtype(nbtype: Any) -> Any:
    return dtype_of(plain(nbtype))
