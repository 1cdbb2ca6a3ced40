"""`njit` and `jit`. They give the function itself, marked with their options."""

from typing import Any

from ..intrinsics import category, describe, jitted, record, static_error
from .signatures import declaration

__all__ = ["cfunc", "jit", "njit"]

# These say how Numba should go about compiling, and change no result.
_IGNORED = (
    "_dbg_extend_lifetimes", "_dbg_optnone", "_nrt", "cache", "debug", "forceinline", "inline",
    "looplift", "no_cfunc_wrapper", "no_cpython_wrapper", "no_rewrites", "nopython", "target",
)  # fmt: skip


def compiled(
    function: Any,
    signatures: Any = None,
    /,
    *,
    locals: Any = (),
    boundscheck: Any = None,
    error_model: Any = None,
    fastmath: Any = None,
    forceobj: Any = False,
    nogil: Any = None,
    parallel: Any = None,
    **others: Any,
) -> Any:
    """`njit(signatures, **options)(function)`."""
    for name in others:
        if name not in _IGNORED:
            static_error(f"Numba's option `{name}` is not supported", "remove it")
    if forceobj:
        static_error(
            "`forceobj=True` needs the interpreter, which compiled code cannot call",
            "call this function from Python, and pass its result in",
        )
    if error_model not in (None, "python", "numpy"):
        static_error('`error_model` must be "python" or "numpy"')
    if category(function) != "function":
        static_error(f"only a function can be jitted, not `{describe(function)}`")
    options = record(
        numpy_errors=None if error_model is None else error_model == "numpy",
        fast_math=_regroups(fastmath),
        bounds_check=boundscheck,
        nogil=nogil,
        parallel=parallel if parallel is None else parallel is not False,
        declared=declaration(signatures, locals),
    )
    return jitted(function, options)


def _regroups(fastmath: Any) -> Any:
    """Of LLVM's flags, which a set can name, only these two let sums be regrouped."""
    if category(fastmath) in ("tuple", "list"):
        return "fast" in fastmath or "reassoc" in fastmath
    return fastmath


def jit(signature_or_function: Any = None, **options: Any) -> Any:
    if category(signature_or_function) == "function":
        return compiled(signature_or_function, **options)
    return lambda function: compiled(function, signature_or_function, **options)


njit = cfunc = jit
