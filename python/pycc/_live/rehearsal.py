"""Running a build script so that its `CC`, which may be Numba's, builds nothing."""

import importlib.util
import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

from .. import _cc
from .origins import ABSENT

PREFIX = "CC."
"""In a manifest, `CC.fast.area` is what the `CC` named `fast` exports as `area`."""


class Reached(BaseException):
    """The script has come to compile the module that is wanted."""


class Rehearsal(Loader):
    """`uses` has each `CC` that is "made", and each that gets to "compile" or is an "extension"."""

    def __init__(self, wanted: str | None = None) -> None:
        self.wanted = wanted
        self.uses: list[tuple[str, _cc.CC]] = []
        _cc.rehearsal = self.note
        sys.meta_path.insert(0, self)
        if not importlib.util.find_spec("numba"):
            self.exec_module(sys.modules.setdefault("numba.pycc", ModuleType("numba.pycc")))

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "numba.pycc" else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(CC=_cc.CC, export=_cc.export, exportmany=_cc.exportmany)

    def note(self, use: str, cc: _cc.CC) -> None:
        self.uses.append((use, cc))
        if use == "compile" and cc.name == self.wanted:
            raise Reached

    def run(self, script: ModuleType, loader: Loader) -> None:
        """Runs a module as the main one. A call of `setup` does nothing."""
        if importlib.util.find_spec("setuptools"):
            for name in "setuptools", "distutils.core":
                vars(importlib.import_module(name))["setup"] = lambda **_: None
        name, main = script.__name__, sys.modules["__main__"]
        sys.modules["__main__"], script.__name__ = script, "__main__"
        try:
            loader.exec_module(script)
        except Reached:
            pass
        except SystemExit as ending:
            if ending.code:
                raise
        except ImportError:
            # It may have gone on to import what it has not built.
            if all(use == "made" for use, _ in self.uses):
                raise
        finally:
            sys.modules["__main__"], script.__name__ = main, name

    def strings(self) -> list[str]:
        return [text for _, cc in self.uses for text in cc._strings()]

    def exported(self, path: str) -> object:
        """The function for a path that starts with `PREFIX`, or `ABSENT`."""
        _, owner, symbol = path.split(".")
        legacy = {it.symbol: it for it in _cc.export_registry}
        tables = [legacy, *(cc._exported_functions for _, cc in self.uses if cc.name == owner)]
        return next((it[symbol].function for it in reversed(tables) if symbol in it), ABSENT)


def is_exported(path: str) -> bool:
    return path.startswith(PREFIX) and path.count(".") == 2
