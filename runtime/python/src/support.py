"""The rare paths of an extension module: messages, signatures and tracebacks."""

import os
import sys

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType, ModuleType, TracebackType
    from typing import Any

frames: "dict[tuple[str, str, int], FrameType]" = {}
classes: "dict[tuple[str, str], type[BaseException]]" = {}
warned: "dict[str, dict[Any, Any]]" = {}


def is_same(value: object, default: object) -> bool:
    return type(value) is type(default) and repr(value) == repr(default)


def is_masked(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ()))


def is_special_array(value: object) -> bool:
    """These subclasses of ndarray give other results than their data would."""
    return is_masked(value) or isinstance(value, sys.modules["numpy"].matrix)


def describe(value: "Any") -> str:
    name = type(value).__name__
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray):
        if is_special_array(value):
            return "a numpy.matrix" if isinstance(value, numpy.matrix) else "a masked array"
        order = "" if value.dtype.isnative else " in non-native byte order"
        return f"a {value.ndim}-dimensional {value.dtype if value.dtype.names else value.dtype.name} array{order}"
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


def error_class(
    home: str, name: str, bases: "tuple[type, ...]", module: "ModuleType"
) -> "type[BaseException]":
    """The class that a module defines, or one like it where that module cannot be imported."""
    import contextlib
    import importlib

    if (home, name) not in classes:
        found, script = None, getattr(sys.modules.get("__main__"), "__file__", None) or ""
        is_script = home not in sys.modules and script.endswith(
            os.path.join(os.sep, *home.split(".")) + ".py"
        )
        if home != module.__name__:
            with contextlib.suppress(Exception):
                found = getattr(importlib.import_module("__main__" if is_script else home), name)
        if not (isinstance(found, type) and issubclass(found, bases or BaseException)):
            found = type(name, bases, {"__module__": module.__name__, "__str__": told})
        classes[home, name] = found
    exception: type[BaseException] = classes[home, name]
    return exception


def expose_errors(description: str, module: "ModuleType") -> None:
    """Give the module its exception classes. Each is looked for only when it is first used."""
    import ast

    described = {it[1]: it for it in ast.literal_eval(description)}
    earlier = vars(module).get("__getattr__")

    def found(home: str, name: str, bases: "Any") -> "type[BaseException]":
        return error_class(home, name, tuple(found(*base) for base in bases), module)

    def attribute(name: str) -> object:
        if name in described:
            return found(*described[name])
        if earlier is None:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return earlier(name)

    vars(module)["__getattr__"] = attribute


def told(error: BaseException) -> str:
    """What the source's class would have said of an exception that compiled code raised."""
    return str(vars(error).get("_pycc_message", BaseException.__str__(error)))


def literal(node: "Any") -> object:
    """A value from its `repr`. `_(text)` is that of something which may have no literal."""
    import ast

    if isinstance(node, ast.Tuple):
        return tuple(map(literal, node.elts))
    text = ast.unparse(node)
    if text.startswith("_("):
        text = node.args[0].value
        try:
            return literal(ast.parse(text, mode="eval").body)
        except (SyntaxError, ValueError):
            return text
    if text.startswith("np.") and isinstance(node, ast.Call):
        number = literal(node.args[0])
        kind = text[3:].partition("(")[0]
        return getattr(sys.modules["numpy"], kind)(number) if "numpy" in sys.modules else number
    return float(text) if text in ("nan", "inf", "-inf") else ast.literal_eval(node)


def rebuilt(message: str, arguments: str, kind: "type[BaseException]") -> BaseException:
    """`arguments` is like those of a call, and its keywords are the exception's attributes."""
    import ast

    error = kind.__new__(kind)
    call: Any = ast.parse(f"_({arguments})", mode="eval").body
    error.args = tuple(map(literal, call.args))
    attributes = {keyword.arg: literal(keyword.value) for keyword in call.keywords}
    vars(error).update(item for item in attributes.items() if item[1] is not ...)
    if isinstance(error, (UnicodeEncodeError, UnicodeDecodeError)):
        # Its text comes from attributes, which only this sets.
        kind.__init__(error, *error.args)
    if isinstance(error, SystemExit):
        SystemExit.__init__(error, *error.args)
    if kind.__str__ is told and str(error) != message:
        vars(error)["_pycc_message"] = message
    return error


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


def report(
    text: str, file: str, function: str, line: int, kind: "type[Warning]", module: "ModuleType"
) -> None:
    """The first line of the text is `stderr`, `warning`, or a level and the name of a logger."""
    channel, _, text = text.partition("\n")
    if channel == "warning":
        import warnings

        shown = warned.setdefault(file, {})
        warnings.warn_explicit(text, kind, locate(file, module), line, module.__name__, shown)
    elif channel != "stderr":
        import logging

        level, _, name = channel.partition(" ")
        if (log := logging.getLogger(name)).isEnabledFor(int(level)):
            place = locate(file, module), line
            log.handle(log.makeRecord(log.name, int(level), *place, text, (), None, function))
    elif sys.stderr is not None:
        sys.stderr.write(text) if text else sys.stderr.flush()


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
