"""Answering the compiler's questions about live objects: `Question` in src/live.rs."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .channel import Channel, traceback_of
from .objects import Objects, packed

ABSENT = object()


@dataclass
class Server:
    channel: Channel
    objects: Objects
    module_at: Callable[[str], ModuleType]
    """Gives the module of one of the project's files."""
    files_read: Callable[[], list[str]]
    """Gives the files that the answers depend on, each once."""

    def answer(self, question: dict[str, Any]) -> None:
        reply: dict[str, object] = {}
        memory = memoryview(b"")
        try:
            if "contents" in question:
                geometry, memory = packed(self.objects.held[question["contents"]])
                reply["contents"] = geometry, len(memory)
            elif (value := self.find(question)) is not ABSENT:
                reply["object"] = self.objects.describe(value)
        except BaseException as error:  # noqa: BLE001
            missing = error.name if isinstance(error, ModuleNotFoundError) else None
            reply["raised"] = {"traceback": traceback_of(error), "missing": missing}
        self.channel.send("reply", read=self.files_read(), **reply)
        self.channel.write(memory)

    def find(self, question: dict[str, Any]) -> object:
        match question:
            case {"global": [path, name]}:
                return vars(self.module_at(path)).get(name, ABSENT)
            case {"module": name}:
                return importlib.import_module(name)
            case {"attribute": [handle, name]}:
                return getattr(self.objects.held[handle], name, ABSENT)
            case {"item": [handle, key]}:
                return self.objects.held[handle][frozen(key)]
        raise ValueError(f"unknown question: {question}")


def frozen(key: object) -> object:
    return tuple(map(frozen, key)) if isinstance(key, list) else key
