"""Answering the compiler's questions about live objects: `Question` in src/live.rs."""

import importlib
from dataclasses import dataclass
from typing import Any

from .channel import Channel, traceback_of
from .objects import Objects, packed
from .origins import ABSENT


@dataclass
class Server:
    channel: Channel
    objects: Objects

    def serve(self) -> None:
        """Until the compiler ends, which raises `EOFError`."""
        while True:
            self.answer(self.channel.receive())

    def answer(self, question: dict[str, Any]) -> None:
        reply: dict[str, object] = {}
        memory = memoryview(b"")
        try:
            if "contents" in question:
                geometry, memory = packed(self.objects.held[question["contents"]])
                reply["contents"] = geometry, len(memory)
            elif (value := self.find(question)) is not ABSENT:
                reply["object"] = self.objects.describe(value)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001
            missing = error.name if isinstance(error, ModuleNotFoundError) else None
            reply["raised"] = {"traceback": traceback_of(error), "missing": missing}
        self.channel.send("reply", **self.objects.origins.news(), **reply)
        self.channel.write(memory)

    def find(self, question: dict[str, Any]) -> object:
        match question:
            case {"global": [path, name]}:
                return self.objects.origins.global_at(path, name)
            case {"module": name}:
                return importlib.import_module(name)
            case {"attribute": [handle, name]}:
                return getattr(self.objects.held[handle], name, ABSENT)
            case {"item": [handle, key]}:
                return self.objects.held[handle][frozen(key)]
            case {"recipe": handle}:
                return self.objects.recipes.get(handle, ABSENT)
        raise ValueError(f"unknown question: {question}")


def frozen(key: object) -> object:
    return tuple(map(frozen, key)) if isinstance(key, list) else key
