"""Running the user's modules for `globals = "import"`."""

import importlib
import os
import sys
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .channel import Channel
from .loaded import Loaded
from .objects import Objects
from .origins import ABSENT
from .rehearsal import is_exported
from .server import Server
from .sources import SourceLoader, Sources
from .steps import Body
from .texts import Texts


class Importer(Sources, Loader):
    """A package often imports what is being built, so the source stands in for that."""

    def __init__(self, plan: dict[str, Any]) -> None:
        super().__init__(plan)
        self.unbuilt: dict[str, Any] = plan["modules"]
        self.paths: set[str] = set()
        self.modules: dict[str, ModuleType | BaseException] = {}

    def loader(self, name: str, path: str) -> SourceLoader:
        self.paths.add(path)
        return super().loader(name, path)

    def module_at(self, path: str) -> ModuleType:
        """A file runs once, even if it fails."""
        if path not in self.modules:
            loaded = list(sys.modules.values())
            same = (it for it in loaded if getattr(it, "__dict__", {}).get("__file__") == path)
            try:
                self.modules[path] = next(same, None) or self.import_file(Path(path))
            except BaseException as error:  # noqa: BLE001
                self.modules[path] = error
        if isinstance(module := self.modules[path], BaseException):
            raise module
        return module

    def global_of(self, module: ModuleType, name: str) -> object:
        if is_exported(name):
            return self.rehearsal.exported(name)
        return vars(module).get(name, ABSENT)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec = super().find_spec(name)
        return ModuleSpec(name, self) if spec is None and name in self.unbuilt else spec

    def exec_module(self, module: ModuleType) -> None:
        unbuilt = self.unbuilt[module.__name__]
        for symbol, (owner, name) in unbuilt["exports"].items():
            setattr(module, symbol, self.stand_in(unbuilt["source"], owner, name))

    def stand_in(self, source: str, owner: str | None, name: str) -> Callable[..., object]:
        def call(*args: object, **keywords: object) -> object:
            module = importlib.import_module(owner) if owner else self.module_at(source)
            function: Any = self.global_of(module, name)
            return function(*args, **keywords)

        return call


class Inputs:
    """The files of the project that Python has opened only to read them."""

    def __init__(self, roots: list[Path]) -> None:
        self.roots = tuple(os.path.join(os.path.abspath(root), "") for root in roots)
        # The environment may be in the project's folder, and the project in that of Python.
        self.environment = os.path.join(sys.prefix, "lib", "")
        self.read: set[str] = set()
        self.written: set[str] = set()
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path, flags = os.path.abspath(os.fsdecode(arguments[0])), arguments[2]
            if path.startswith(self.roots) and not path.startswith(self.environment):
                (self.written if flags & (os.O_WRONLY | os.O_CREAT) else self.read).add(path)

    def take(self) -> list[str]:
        paths, self.read = self.read - self.written, set()
        return sorted(path for path in paths if path.isprintable() and not path.endswith(".pyc"))


class Imported:
    """The `Origins` of `globals = "import"`: the files of the project, which the compiler reads."""

    def __init__(self, importer: Importer) -> None:
        self.importer, self.inputs = importer, Inputs(importer.roots)

    def own(self, path: str | None) -> str | None:
        return path if path in self.importer.paths else None

    def path_of(self, function: FunctionType, is_chosen: bool) -> str | None:
        return self.own(function.__code__.co_filename)

    def home_of(self, cls: type) -> str | None:
        return self.own(getattr(sys.modules.get(cls.__module__), "__file__", None))

    def source_of(self, module: ModuleType) -> str | None:
        return self.own(vars(module).get("__file__"))

    def statement_of(self, cls: type) -> tuple[str, str] | None:
        path = self.home_of(cls)
        return (path, cls.__name__) if path and self.global_at(path, cls.__name__) is cls else None

    def global_at(self, path: str, name: str) -> object:
        return self.importer.global_of(self.importer.module_at(path), name)

    def news(self) -> dict[str, Any]:
        return {"read": self.inputs.take()}


class Scripted(Loaded):
    """The `Origins` of a source that is run as a build script. They are as for its `CC`."""

    def __init__(self, importer: Importer, libraries: list[str]) -> None:
        super().__init__(Texts(importer.rehearsal.strings), libraries)
        self.files = Imported(importer)

    def global_at(self, path: str, name: str) -> object:
        if path in self.namespaces and not is_exported(name):
            return super().global_at(path, name)
        found = self.files.global_at(path, name)
        return Body(found) if is_exported(name) and found is not ABSENT else found

    def news(self) -> dict[str, Any]:
        return super().news() | self.files.news()


def main() -> None:
    channel = Channel.standard()
    plan = channel.receive()
    importer, libraries = Importer(plan), plan["libraries"]
    origins = Scripted(importer, libraries) if plan["script"] else Imported(importer)
    Server(channel, Objects(origins, libraries)).serve()
