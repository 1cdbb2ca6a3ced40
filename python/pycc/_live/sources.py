"""Importing the user's source."""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .rehearsal import Rehearsal


class SourceLoader(SourceFileLoader):
    """Reads no `.pyc` file, which an edit within a second of the last one leaves looking fresh."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Sources:
    """Finds the project's modules as the compiler does: as `.py` files, never as old builds."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.path, self.folder = Path(plan["source"]), Path(plan["folder"])
        self.roots = [Path(root) for root in plan["roots"]]
        self.rehearsal = Rehearsal(plan["script"])
        sys.path[:0] = map(str, self.roots)
        sys.meta_path.insert(0, self)
        sys.argv[:] = [str(self.path)]
        os.chdir(self.folder)

    def loader(self, name: str, path: str) -> SourceLoader:
        return SourceLoader(name, path)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for root in self.roots:
            folder = root.joinpath(*name.split(".")[:-1])
            loaders: Any = (self.loader, [".py"])
            spec = FileFinder(str(folder), loaders).find_spec(name)
            if spec and spec.loader:
                return spec
        return None

    def import_file(self, path: Path) -> ModuleType:
        root = next((root for root in self.roots if path.is_relative_to(root)), path.parent)
        if path == self.path and self.rehearsal.wanted:
            return run_as_script(path, self.loader("__main__", str(path)), self.rehearsal)
        if path.with_name("__init__.py").is_file():
            return importlib.import_module(dotted(path, root))
        # Its name may be taken, as that of signal.py is.
        name = dotted(path, self.folder if path.is_relative_to(self.folder) else root)
        spec = ModuleSpec(name, self.loader(name, str(path)), origin=str(path))
        spec.has_location = True
        return executed(spec, register=True)


def run_as_script(path: Path, loader: SourceLoader, rehearsal: Rehearsal) -> ModuleType:
    """As `python script.py` does, but with the relative imports of `python -m`."""
    script = ModuleType(import_name(path))
    script.__file__, script.__loader__ = str(path), loader
    script.__package__ = script.__name__.rpartition(".")[0]
    rehearsal.run(script, loader)
    return script


def dotted(path: Path, root: Path) -> str:
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def package_root(path: Path) -> Path:
    """The folder above the packages that a file is in."""
    return next((it for it in path.parents if not (it / "__init__.py").exists()), path.parent)


def import_name(path: Path) -> str:
    return dotted(path, package_root(path))


def executed(spec: ModuleSpec, register: bool = False) -> ModuleType:
    module = importlib.util.module_from_spec(spec)
    if register:
        sys.modules.setdefault(spec.name, module)
    assert spec.loader
    spec.loader.exec_module(module)
    return module
