"""The API of numba.pycc. Programs import it whether or not they build, so it imports little."""

from __future__ import annotations

import os
import sys
import warnings
from importlib.machinery import EXTENSION_SUFFIXES

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import FrameType, ModuleType
    from typing import Any, TypeVar

    from setuptools import Extension

    F = TypeVar("F", bound=Callable[..., Any])

export_registry: list[Export] = []
"""What `export` and `exportmany` have marked."""

rehearsal: Callable[[str, CC], None] | None = None
"""Set while pycc itself runs a script, which must then build nothing. It gets each use of a CC."""


class Call:
    """Where a script asks for something, and the options that it gives."""

    def __init__(self, frame: FrameType, options: dict[str, object]) -> None:
        self.code, self.offset, self.line = frame.f_code, frame.f_lasti, frame.f_lineno
        self.namespace = frame.f_globals
        self.options = {name.replace("_", "-"): value for name, value in options.items()}


class Export:
    def __init__(self, symbol: str, signature: object, function: Any, call: Call) -> None:
        if not callable(function):
            raise TypeError(f"`{symbol}` must be a function, not {type(function).__name__}")
        self.symbol, self.signature, self.call = symbol, signature, call
        # numba.pycc drops the options of a decorator under `export`. One changes no result.
        self.function = unwrapped(function)
        if getattr(function, "targetoptions", {}).get("nogil"):
            call.options.setdefault("nogil", True)
        code = getattr(self.function, "__code__", call.code)
        self.strings = strings_in_reach() if code.co_filename.startswith("<") else []


def unwrapped(value: Any) -> Any:
    """The function under `njit`, or any other value as it is."""
    return getattr(value, getattr(type(value), "__numba__", ""), value)


def strings_in_reach() -> list[str]:
    """One of them may be the text of a function that `exec` has just made."""
    found: list[str] = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        for value in list(frame.f_locals.values()):
            items = value if type(value) in (list, tuple) else [value]
            found += [it for it in items if isinstance(it, str)]
        found += [it for it in frame.f_code.co_consts if isinstance(it, str)]
        frame = frame.f_back
    return found


class CC:
    """An extension module, with the functions that `export` marks.

    It is written beside `source_module`, which is by default the caller. `options` are those of a
    manifest's module, as in `parallel=True` or `arithmetic="python"`.
    """

    __module__ = "pycc"

    output_dir: str | os.PathLike[str]
    """The folder that `compile` writes to."""
    output_file: str | os.PathLike[str]
    """The file that it writes there."""
    target_cpu: str
    """Empty for any CPU of this architecture, "host" for this one, or LLVM's name for one."""
    verbose: bool
    """Whether to say what has been built."""
    use_nrt: bool
    """It has no effect."""

    def __init__(
        self, extension_name: str, source_module: str | ModuleType | None = None, **options: object
    ) -> None:
        if "." in extension_name:
            raise ValueError(
                f"{extension_name!r} is a qualified name: give its last part, since the package "
                "is that of the source module"
            )
        if not extension_name.isidentifier():
            raise ValueError(f"{extension_name!r} is not the name of a module")
        self._call = Call(sys._getframe(1), {"arithmetic": "numba", **options})
        module = sys.modules[source_module] if isinstance(source_module, str) else source_module
        namespace = self._call.namespace if module is None else vars(module)
        # These are numba.pycc's names. Scripts assign to `_source_module` to choose the package.
        self._basename = extension_name
        self._source_module: str = namespace.get("__name__", "")
        self._source_path: str = namespace.get("__file__") or ""
        self._exported_functions: dict[str, Export] = {}
        self.output_dir = os.path.dirname(self._source_path)
        self.output_file = extension_name + EXTENSION_SUFFIXES[0]
        self.target_cpu, self.verbose, self.use_nrt = "", False, True
        if rehearsal:
            rehearsal("made", self)

    def __setattr__(self, name: str, value: object) -> None:
        """Some scripts assign to what numba.pycc keeps behind its properties."""
        is_hidden = name in ("_output_dir", "_output_file", "_target_cpu", "_verbose")
        super().__setattr__(name[is_hidden:], value)

    @property
    def name(self) -> str:
        return self._basename

    def export(self, exported_name: str, sig: object, **options: object) -> Callable[[F], F]:
        """Give a decorator that exports a function, and returns it as it is.

        `sig` is a string, a tuple of Numba's types, or a signature of Numba's. `options` are those
        of a manifest's export, as in `nogil=True`.
        """
        check(exported_name, sig)
        if exported_name in self._exported_functions:
            raise KeyError(f"duplicated export symbol {exported_name}")
        call = Call(sys._getframe(1), options)

        def decorator(function: F) -> F:
            self._exported_functions[exported_name] = Export(exported_name, sig, function, call)
            return function

        return decorator

    def _strings(self) -> list[str]:
        return [text for it in self._exported_functions.values() for text in it.strings]

    def compile(self) -> None:
        """Build the module, or raise `CompileError`."""
        if rehearsal:
            rehearsal("compile", self)
            return
        from ._build import build
        from ._outputs import replace, require_replaceable

        path = os.path.join(self.output_dir, self.output_file)
        require_replaceable(path)
        replace(path, build(self, self.name))
        if self.verbose:
            print(f"Built {path}: {', '.join(self._exported_functions)}")

    def distutils_extension(self, **kwargs: Any) -> Extension:
        """The module, for the `ext_modules` of a setup.py. It is in the source module's package."""
        from ._extension import ScriptExtension

        if rehearsal:
            rehearsal("extension", self)
        package, dot, _ = self._source_module.rpartition(".")
        return ScriptExtension(package + dot + self.name, self, **kwargs)


def check(symbol: object, signature: object) -> None:
    if not isinstance(symbol, str):
        raise TypeError(f"the name of an export is a str, not {type(symbol).__name__}")
    if not symbol or not symbol.isprintable() or symbol.startswith("_pycc_"):
        raise ValueError(f"{symbol!r} cannot be the name of an export")
    types = signature if isinstance(signature, tuple) else getattr(signature, "args", None)
    base = getattr(sys.modules.get("numba.core.types"), "Type", ())
    if not isinstance(signature, str) and (
        types is None or not all(isinstance(it, base) for it in types)
    ):
        raise TypeError(
            f"invalid signature {signature!r}: expected a string such as 'f8(f8[:], i8)', "
            "a tuple of Numba's types, or a signature of Numba's"
        )


def export(prototype: str) -> Callable[[F], F]:
    """Mark a function for `pycc init --from`. A prototype is a name and a signature: "f f8(f8)"."""
    return registering("export", [prototype])


def exportmany(prototypes: Iterable[str]) -> Callable[[F], F]:
    """Like `export`, for several prototypes."""
    return registering("exportmany", prototypes)


def registering(name: str, prototypes: Iterable[str]) -> Callable[[F], F]:
    message = f"{name}() is deprecated: use pycc.CC, or `pycc init --from` to write a manifest"
    warnings.warn(message, DeprecationWarning, stacklevel=3)
    call, pairs = Call(sys._getframe(2), {}), []
    for prototype in prototypes:
        symbol, _, signature = prototype.partition(" ")
        if not (symbol.isidentifier() and signature):
            raise ValueError(f"{prototype!r} is not a name and a signature, as 'area f8(f8)' is")
        pairs.append((symbol, signature))

    def decorator(function: F) -> F:
        export_registry.extend(Export(*pair, function, call) for pair in pairs)
        return function

    return decorator
