"""The code that a build script has loaded, which the compiler takes in place of files on disk."""

import dataclasses
import importlib
import os
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .origins import ABSENT
from .sources import import_name
from .texts import Texts

STANDARD = os.path.join(os.path.dirname(os.__file__), "")


class Loaded:
    """The `Origins` of `pycc.CC`."""

    def __init__(self, texts: Texts, libraries: list[str]) -> None:
        self.texts, self.libraries = texts, libraries
        self.paths: dict[tuple[str, int, str], str] = {}
        self.namespaces: dict[str, dict[str, Any]] = {}
        self.homes: dict[str, str] = {}
        self.unsent: list[dict[str, str]] = []

    def add(self, file: str, namespace: dict[str, Any], text: str) -> str:
        """The path for a text. The cells of a notebook share their globals, and `exec`s a file."""
        if (key := (file, id(namespace), text)) not in self.paths:
            file = valid(file if file.startswith("<") else os.path.abspath(file))
            path = file
            if not file.endswith(".py") or file in self.namespaces:
                path = os.path.join(os.path.dirname(file), f"#{len(self.paths)}.py")
            self.paths[key], self.namespaces[path] = path, namespace
            module = valid(str(namespace.get("__name__")))
            self.unsent.append({"path": path, "file": file, "module": module, "text": valid(text)})
        return self.paths[key]

    def locate(self, code: CodeType, namespace: dict[str, Any]) -> tuple[str, str]:
        """The path and the text."""
        text, file = self.texts.of(code, namespace), code.co_filename
        # pip runs a setup.py as a string.
        if file == "<string>" and text in self.texts.files(namespace.get("__file__")):
            file = namespace["__file__"]
        return self.add(file, namespace, text), text

    def is_users(self, module: str, file: str) -> bool:
        is_standard = file.startswith((STANDARD, "<frozen")) and "-packages" not in file
        is_library = module.partition(".")[0] in self.libraries and "-packages" in file
        return not is_standard and not is_library and module.partition(".")[0] != "pycc"

    def path_of(self, function: FunctionType, is_chosen: bool) -> str | None:
        code, namespace = function.__code__, function.__globals__
        if is_chosen or self.is_users(str(namespace.get("__name__")), code.co_filename):
            return self.locate(code, namespace)[0]
        return None

    def home_of(self, cls: type) -> str | None:
        name = str(cls.__module__)
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        is_written_in_c = not cls.__flags__ & HEAP_TYPE or file.endswith(".so")
        if is_written_in_c or name in sys.builtin_module_names or not self.is_users(name, file):
            return None
        if name not in self.homes:
            self.homes[name] = self.add(f"<{name}>", {"__name__": name}, "")
        return self.homes[name]

    def source_of(self, module: ModuleType) -> None:
        return None

    def statement_of(self, cls: type) -> tuple[str, str] | None:
        """The methods of a dataclass have no source."""
        namespace = getattr(sys.modules.get(cls.__module__), "__dict__", {})
        if dataclasses.is_dataclass(cls) and namespace.get(cls.__name__) is cls:
            for text in self.texts.files(file := namespace.get("__file__", "")):
                return self.add(file, namespace, text), cls.__name__
        return None

    def global_at(self, path: str, name: str) -> object:
        if path not in self.namespaces:  # Compiled code has an `import` statement for it.
            self.namespaces[path] = vars(importlib.import_module(import_name(Path(path))))
        return self.namespaces[path].get(name, ABSENT)

    def news(self) -> dict[str, Any]:
        unsent, self.unsent = self.unsent, []
        return {"loaded": unsent}


HEAP_TYPE = 1 << 9


def valid(text: str) -> str:
    """Without the surrogates that stand for stray bytes."""
    return text.encode(errors="replace").decode()
