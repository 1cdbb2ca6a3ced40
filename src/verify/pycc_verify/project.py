"""Importing the user's source, as it is or with its operations watched."""

import ast
import importlib
import importlib.util
import sys
import warnings
from collections.abc import Callable
from functools import cache
from importlib.machinery import ModuleSpec
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, cast

import numpy as np
from pycc._live.rehearsal import is_exported
from pycc._live.sources import SourceLoader, Sources, executed
from pycc_bytecode.classes import Description

from .instrumentation import WATCHER, instrumented
from .ufuncs import Vectorized


class FunctionPath(NamedTuple):
    """A function of the module with this import name, or else of the source file."""

    module: str | None
    function: str


@cache
def watched_code(path: str) -> CodeType:
    tree = ast.parse(Path(path).read_bytes(), path)
    return compile(instrumented(tree), path, "exec", dont_inherit=True)


class Loader(SourceLoader):
    watcher: object = None
    # The description of each function of the module that is exported as a ufunc.
    ufuncs: dict[str, dict[str, Any]]

    def exec_module(self, module: ModuleType) -> None:
        # Compiling it now saves each child process the work.
        code = watched_code(self.path)
        if self.watcher is None:
            code = self.get_code(self.name)
        else:
            setattr(module, WATCHER, self.watcher)
        # Compiled code never sees a module's call of np.seterr, and issues no warnings.
        with np.errstate():
            exec(code, vars(module))  # noqa: S102
        warnings.simplefilter("ignore")
        for name, description in self.ufuncs.items():
            if isinstance(function := getattr(module, name, None), FunctionType):
                setattr(module, name, Vectorized(description, function))


class Project(Sources):
    def __init__(self, plan: dict[str, Any]) -> None:
        super().__init__(plan)
        self.name: str = plan["name"]
        self.extension: str = plan["extension"]
        self.classes = {name: FunctionPath(*path) for name, path in plan["classes"].items()}
        self.ufuncs = [it for it in plan["exports"] if it["description"]["ufunc"]]
        self.watcher: object = None
        self.module: ModuleType | None = None

    def loader(self, name: str, path: str) -> Loader:
        loader = Loader(name, path)
        homes = [name, None] if Path(path) == self.path else [name]
        own = (it for it in reversed(self.ufuncs) if it["function"][0] in homes)
        loader.ufuncs = {it["function"][1]: it["description"] for it in own}
        loader.watcher = self.watcher
        return loader

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return super().find_spec(name) or (self.native_spec() if name == self.name else None)

    def native_spec(self) -> ModuleSpec:
        spec = importlib.util.spec_from_file_location(self.name, self.extension)
        assert spec
        return spec

    def native(self) -> ModuleType:
        return executed(self.native_spec())

    def source(self) -> ModuleType:
        self.module = self.module or self.import_file(self.path)
        return self.module

    def function(self, path: FunctionPath) -> Callable[..., Any]:
        module = importlib.import_module(path.module) if path.module else self.source()
        function: Any = (
            self.rehearsal.exported(path.function)
            if is_exported(path.function)
            else attrgetter(path.function)(module)
        )
        return cast(Callable[..., Any], function)

    def class_of(self, wanted: Description) -> Any:
        if wanted.kind == "class":
            return self.function(self.classes[wanted.name])
        home = None if wanted.home == self.source().__name__ else wanted.home
        return self.function(FunctionPath(home, wanted.name))

    def watch(self, watcher: object) -> None:
        """Forget the modules, so that their tables too are made again under the watcher's eyes."""
        self.watcher, self.module = watcher, None
        for name, module in list(sys.modules.items()):
            if isinstance(getattr(module, "__dict__", {}).get("__loader__"), Loader):
                del sys.modules[name]
