"""The rare paths of an extension module: messages, signatures and tracebacks."""

import os
import sys

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType, ModuleType, TracebackType
    from typing import Any

frames: "dict[tuple[str, str, int], FrameType]" = {}


def is_same(value: object, default: object) -> bool:
    return type(value) is type(default) and repr(value) == repr(default)


def is_special_array(value: object) -> bool:
    """These subclasses of ndarray give other results than their data would."""
    masked = getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())
    return isinstance(value, (masked, sys.modules["numpy"].matrix))


def describe(value: "Any") -> str:
    name = type(value).__name__
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray):
        if is_special_array(value):
            return "a numpy.matrix" if isinstance(value, numpy.matrix) else "a masked array"
        order = "" if value.dtype.isnative else " in non-native byte order"
        return f"a {value.ndim}-dimensional {value.dtype.name} array{order}"
    if numpy and isinstance(value, numpy.generic):
        return f"numpy.{name}"
    if isinstance(value, tuple):
        items = ", ".join(describe(item) for item in value[:8])
        return f"a tuple of {len(value)} ({items}{', ...' * (len(value) > 8)})"
    try:
        with memoryview(value) as view:
            return f"a {view.ndim}-dimensional {name} of format {view.format!r}"
    except (TypeError, ValueError, BufferError):
        return "None" if value is None else name


def describe_number(value: "Any") -> str:
    bits = value.__index__().bit_length()
    return str(value) if bits < 200 else f"an int of {bits} bits"


def declare(name: str, declaration: str) -> "Callable[..., None]":
    function: Callable[..., None] = eval(f"lambda {declaration}: None", {})
    function.__name__ = function.__qualname__ = name
    return function


def binding_error(
    name: str, declaration: str, keywords: "tuple[str, ...] | None", values: "tuple[Any, ...]"
) -> str:
    """What Python itself says of this call to a function with these parameters."""
    count = len(values) - len(keywords or ())
    named = dict(zip(keywords or (), values[count:], strict=True))
    try:
        declare(name, declaration)(*values[:count], **named)
    except TypeError as error:
        return str(error)
    return f"{name}() got an argument twice"


def wrap(name: str, declaration: str, module: "ModuleType") -> None:
    """Give a function a signature that `__text_signature__` cannot spell."""
    import functools

    compiled = getattr(module, name)
    declared = declare(name, declaration)
    declared.__module__, declared.__doc__ = module.__name__, compiled.__doc__
    setattr(module, name, functools.wraps(declared)(lambda *args, **kw: compiled(*args, **kw)))


def locate(file: str, module: "ModuleType") -> str:
    """Find a source file, named from the manifest's folder, near the module or on the path."""
    folders = [os.path.dirname(os.path.abspath(getattr(module, "__file__", None) or "_"))]
    while os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    depth = min(module.__name__.count("."), len(folders) - 1)
    parts = file.split("/")
    # An installed package has lost any leading folders, such as src.
    installed = [os.path.join(folders[depth], *parts[start:]) for start in range(len(parts))]
    elsewhere = [os.path.join(str(folder), file) for folder in (*folders, *sys.path)]
    return next(filter(os.path.isfile, installed + elsewhere), file)


def suspended() -> "Iterator[None]":
    """Its first instruction has a line but no columns, so a traceback underlines nothing."""
    yield


def add_frame(
    file: str, function: str, line: int, module: "ModuleType", inner: "TracebackType | None"
) -> "TracebackType":
    import types

    if (file, function, line) not in frames:
        code = suspended.__code__.replace(
            co_filename=locate(file, module),
            co_name=function,
            co_qualname=function,
            co_firstlineno=line,
        )
        generator = types.FunctionType(code, {"__name__": module.__name__})()
        frames[file, function, line] = generator.gi_frame
    return types.TracebackType(inner, frames[file, function, line], 0, line)
