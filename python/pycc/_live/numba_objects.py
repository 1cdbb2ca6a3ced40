"""Recipes for Numba's objects. Only a program that has imported Numba can have any."""

import sys
from types import FunctionType
from typing import Any

from .spelling import Unspellable, type_text
from .steps import Body, Call, Prelude

# The others say how Numba should go about compiling.
OPTIONS = "boundscheck", "error_model", "fastmath", "forceobj", "nogil", "parallel"


def is_a(value: object, module: str, name: str) -> bool:
    cls = getattr(sys.modules.get(f"numba.{module}"), name, None)
    return cls is not None and issubclass(type(value), cls)


def numba_recipe(value: Any) -> object:
    """None if there is none."""
    if "numba.core.types" not in sys.modules:
        return None
    if type(value) is FunctionType:
        return registered(value)
    if is_a(value, "core.dispatcher", "Dispatcher"):
        signatures = None if value._can_compile else value.nopython_signatures
        return jitted(value.py_func, signatures, value.targetoptions, value.locals)
    if is_a(value, "core.ccallback", "CFunc"):
        return jitted(value._pyfunc, [value._sig], value._compiler.targetoptions, {})
    if is_a(value, "np.ufunc.dufunc", "DUFunc"):
        identity = "reorderable" if value.identity is None and value.reorderable else value.identity
        loops = [spelt(it) for it in value._dispatcher.overloads] if value._frozen else []
        return ufunc("vectorize", value, loops, identity=identity)
    if is_a(value, "np.ufunc.gufunc", "GUFunc"):
        builder = value.gufunc_builder
        loops = [Prelude("numba.types", "none")(*it) for it in builder._sigs if value._frozen]
        return ufunc("guvectorize", value, loops, builder.signature)
    if is_a(value, "experimental.jitclass.base", "JitClassType"):
        spec = tuple(value.class_type.struct.items())
        return Prelude("numba.experimental", "jitclass")(value.__bases__[0], spec)
    if is_a(value, "core.extending", "_Intrinsic"):
        return Prelude("numba.extending", "intrinsic")(Body(value._defn))
    if is_a(value, "core.types", "Type"):
        return type_recipe(value)
    return None


def options_of(given: dict[str, Any]) -> dict[str, object]:
    options = {name: given[name] for name in OPTIONS if given.get(name) is not None}
    flags = getattr(options.get("fastmath"), "flags", options.get("fastmath"))
    if isinstance(flags, set | dict):
        on = (it for it in flags if isinstance(flags, set) or flags[it])
        options["fastmath"] = tuple(sorted(on))
    if "parallel" in options:
        options["parallel"] = options["parallel"] is not False
    return options


def jitted(function: Any, signatures: Any, options: dict[str, Any], locals: Any) -> Call:
    listed = signatures and [spelt(it) for it in signatures]
    compiled = Prelude("numba.decorators", "compiled")
    return compiled(Body(function), listed, locals=tuple(locals.items()), **options_of(options))


def spelt(signature: Any) -> Call:
    return Prelude("numba.types", "Signature")(signature.return_type, tuple(signature.args))


def ufunc(decorator: str, value: Any, *args: object, **keywords: object) -> Call:
    kernel = value._dispatcher
    options = options_of(kernel.targetoptions)
    decorate = Prelude("numba.ufuncs", decorator)(*args, **keywords, **options)
    return Call(decorate, (Body(kernel.py_func),))


def registered(function: FunctionType) -> object:
    """Numba compiles another function in place of one that has an `overload`."""
    registry = sys.modules["numba.core.typing.templates"].builtin_registry
    for ty in [ty for known, ty in registry.globals if known is function]:
        for template in getattr(ty, "templates", ()):
            chooser = getattr(template, "_overload_func", None)
            if getattr(chooser, "__module__", None) != "numba.core.extending":
                return Call(Prelude("numba.extending", "overload")(Body(function)), (chooser,))
            if options_of(template._jit_options):  # It is from `register_jitable`.
                return jitted(function, None, template._jit_options, {})
    return None


def type_recipe(ty: Any) -> object:
    if is_a(ty, "core.types", "Record"):
        return ty.dtype
    try:
        text = type_text(ty, lambda _: "pyobject")
    except Unspellable:
        text = "pyobject"
    return Prelude("numba.signatures", "type_named")(text)
