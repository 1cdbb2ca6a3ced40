"""Importing the user's source, as it is or with its operations watched."""

import ast
import importlib
import importlib.util
import sys
import warnings
from collections.abc import Callable
from functools import cache
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .instrumentation import WATCHER, instrumented


class FunctionPath(NamedTuple):
    """A function of the module with this import name, or else of the source file."""

    module: str | None
    function: str


@cache
def watched_code(path: str) -> CodeType:
    tree = ast.parse(Path(path).read_bytes(), path)
    return compile(instrumented(tree), path, "exec", dont_inherit=True)


class Loader(SourceFileLoader):
    watcher: object = None

    def exec_module(self, module: ModuleType) -> None:
        # Compiling it now saves each child process the work.
        code = watched_code(self.path)
        if self.watcher is None:
            code = self.source_to_code(self.get_data(self.path), self.path)
        else:
            setattr(module, WATCHER, self.watcher)
        # Compiled code never sees a module's call of np.seterr, and issues no warnings.
        with np.errstate():
            exec(code, vars(module))  # noqa: S102
        warnings.simplefilter("ignore")


class Project:
    """Finds the project's modules as the compiler does: as `.py` files, never as old builds."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.name: str = plan["name"]
        self.extension: str = plan["extension"]
        self.path, self.folder = Path(plan["source"]), Path(plan["folder"])
        self.roots = [Path(root) for root in plan["roots"]]
        self.watcher: object = None
        self.module: ModuleType | None = None
        sys.path[:0] = map(str, self.roots)
        sys.meta_path.insert(0, self)

    def loader(self, name: str, path: str) -> Loader:
        loader = Loader(name, path)
        loader.watcher = self.watcher
        return loader

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for root in self.roots:
            folder = root.joinpath(*name.split(".")[:-1])
            loaders: Any = (self.loader, [".py"])
            spec = FileFinder(str(folder), loaders).find_spec(name)
            if spec and spec.loader:
                return spec
        return self.native_spec() if name == self.name else None

    def native_spec(self) -> ModuleSpec:
        spec = importlib.util.spec_from_file_location(self.name, self.extension)
        assert spec
        return spec

    def native(self) -> ModuleType:
        return executed(self.native_spec())

    def source(self) -> ModuleType:
        self.module = self.module or self.import_source()
        return self.module

    def import_source(self) -> ModuleType:
        if self.path.with_name("__init__.py").is_file():
            return importlib.import_module(dotted(self.path, self.roots[0]))
        # Its name may be taken, as that of signal.py is.
        root = self.folder if self.path.is_relative_to(self.folder) else self.path.parent
        name = dotted(self.path, root)
        spec = ModuleSpec(name, self.loader(name, str(self.path)), origin=str(self.path))
        spec.has_location = True
        return executed(spec, register=True)

    def function(self, path: FunctionPath) -> Callable[..., Any]:
        module = importlib.import_module(path.module) if path.module else self.source()
        function: Callable[..., Any] = getattr(module, path.function)
        return function

    def watch(self, watcher: object) -> None:
        """Forget the modules, so that their tables too are made again under the watcher's eyes."""
        self.watcher, self.module = watcher, None
        for name, module in list(sys.modules.items()):
            if isinstance(getattr(module, "__dict__", {}).get("__loader__"), Loader):
                del sys.modules[name]


def dotted(path: Path, root: Path) -> str:
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def executed(spec: ModuleSpec, register: bool = False) -> ModuleType:
    module = importlib.util.module_from_spec(spec)
    if register:
        sys.modules.setdefault(spec.name, module)
    assert spec.loader
    spec.loader.exec_module(module)
    return module
