"""`numba.extending`. Its ways to teach Numba's compiler have no meaning for another one."""

from typing import Any, NoReturn

from ..intrinsics import category, static_error
from .decorators import njit

__all__ = [
    "intrinsic", "lower_builtin", "overload", "overload_attribute", "overload_classmethod",
    "overload_method", "register_jitable", "type_callable",
]  # fmt: skip


def register_jitable(function: Any = None, /, **options: Any) -> Any:
    """Any function can be called from compiled code, and takes its caller's arithmetic."""
    if category(function) == "function":
        return function
    if "error_model" in options or "fastmath" in options:
        return njit(**options)
    return lambda function: function


def overload(*args: Any, **keywords: Any) -> NoReturn:
    static_error(
        "Numba's `overload` is not supported",
        "put the implementation in the function itself; tests such as `isinstance(x, np.ndarray)`, "
        "`x.ndim == 1` and `x is None` choose a branch at build time",
    )


def intrinsic(*args: Any, **keywords: Any) -> NoReturn:
    static_error(
        "Numba's `intrinsic` is not supported, since it builds code with llvmlite",
        "write the operation in Python: `x.bit_count()`, `x.bit_length()`, `math.fma` and "
        "`x.view(np.uint64)` compile to machine instructions",
    )


overload_attribute = overload_classmethod = overload_method = overload
lower_builtin = type_callable = intrinsic
