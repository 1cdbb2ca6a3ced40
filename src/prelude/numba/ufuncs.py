"""`vectorize` and `guvectorize`."""

from typing import Any

from ..intrinsics import (
    category,
    declaration_of,
    describe,
    dtype_of,
    is_constant,
    length_of,
    parsed_layout,
    static_error,
)
from ..numpy.elementwise.custom import parameter_class, ufunc
from ..numpy.elementwise.generalized import gufunc
from . import types
from .decorators import compiled
from .signatures import signature
from .types import Signature

__all__ = ["guvectorize", "vectorize"]


def _signatures(given: Any) -> tuple[Signature, ...]:
    return tuple(signature(it) for it in ((given,) if category(given) == "str" else given))


def _kernel(function: Any, target: str = "cpu", **options: Any) -> Any:
    """In Numba's ufuncs a division by zero does not raise."""
    if target not in ("cpu", "parallel"):
        static_error(f'`target="{target}"` is not supported', 'use "cpu" or "parallel"')
    return compiled(function, error_model="numpy", parallel=target == "parallel" or None, **options)


def _class(ty: Any) -> Any:
    if not isinstance(ty, types.Number):
        static_error(f"a ufunc works on numbers, not `{ty._name()}`")
    return parameter_class(ty._class)


def vectorize(ftylist_or_function: Any = (), *, identity: Any = None, **options: Any) -> Any:
    if category(ftylist_or_function) == "function":
        return vectorize(identity=identity, **options)(ftylist_or_function)
    is_number = category(identity) == "python" and is_constant(identity)
    if not is_number and identity not in (None, "reorderable"):
        static_error(f'`identity` must be a constant or "reorderable", not {describe(identity)}')

    def decorate(function: Any) -> Any:
        loops = tuple(
            (tuple(_class(ty) for ty in it.args), it.return_type and _class(it.return_type))
            for it in _signatures(ftylist_or_function)
        )
        return ufunc(_kernel(function, **options), declaration_of(function)[0], loops, identity)

    return decorate


def _core_type(ty: Any, core: tuple[Any, ...]) -> tuple[Any, int | None]:
    is_array = isinstance(ty, types.Array)
    rank = ty.ndim if is_array else 0
    if rank != length_of(core) and (rank != 1 or core):
        static_error(f"`{ty._name()}` does not suit a core of {length_of(core)} axes")
    return (dtype_of(_class(ty.dtype)), rank) if is_array else (_class(ty), None)


def guvectorize(*args: Any, identity: Any = None, writable_args: Any = (), **options: Any) -> Any:
    if length_of(args) not in (1, 2) or category(args[-1]) != "str":
        static_error("`guvectorize` takes a list of signatures and a layout, or a layout alone")
    if length_of(writable_args) > 0:
        static_error("`writable_args` is not supported", "make those arguments outputs")

    def loop(given: Signature) -> tuple[Any, ...]:
        inputs, outputs = parsed_layout(args[-1])
        cores = (*inputs, *outputs)
        if length_of(given.args) != length_of(cores):
            static_error(f"a signature needs a type for each operand of `{args[-1]}`")
        return tuple(_core_type(ty, core) for ty, core in zip(given.args, cores, strict=True))

    def decorate(function: Any) -> Any:
        loops = tuple(loop(it) for it in _signatures(args[0] if length_of(args) == 2 else ()))
        name, layout = declaration_of(function)[0], parsed_layout(args[-1])
        return gufunc(_kernel(function, **options), name, layout, loops)

    return decorate
