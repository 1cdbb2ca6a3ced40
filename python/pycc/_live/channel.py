"""Talking to the compiler, in lines of JSON."""

import importlib
import json
import os
import traceback
from pathlib import Path
from typing import IO, Any, Self


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    @classmethod
    def standard(cls) -> Self:
        """Takes standard input and output over, so that the user's code cannot use them."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        return channel

    def receive(self) -> Any:
        if not (line := self.reader.readline()):
            raise EOFError("the compiler has ended")
        return json.loads(line)

    def send(self, event: str, **fields: object) -> None:
        # The compiler cannot read the surrogates that stand for stray bytes in a file's name.
        line = json.dumps({"event": event, **fields}, ensure_ascii=False)
        self.write(line.encode(errors="replace") + b"\n")

    def write(self, contents: bytes | memoryview) -> None:
        self.writer.write(contents)
        self.writer.flush()


class Failure(Exception):
    """The user's code cannot be run. The cause says why."""

    def send(self, channel: Channel) -> None:
        channel.send("failure", message=str(self), note=traceback_of(self.__cause__ or self))


def traceback_of(error: BaseException) -> str:
    """The traceback, without the frames of pycc and of the import system."""
    report = traceback.TracebackException.from_exception(error)
    package = Path(__file__).parents[1]
    own = (f"{package}/", f"{package}_", os.path.dirname(importlib.__file__), "<frozen")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
    return "".join(report.format(chain=False)).strip()
