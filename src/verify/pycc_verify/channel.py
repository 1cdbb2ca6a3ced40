"""Talking to the compiler, in lines of JSON on standard input and output."""

import json
import os
import traceback
from typing import Any


class Channel:
    """Takes both streams over, so that the user's code cannot use them."""

    def __init__(self) -> None:
        self.reader = os.fdopen(os.dup(0), encoding="utf-8")
        self.writer = os.fdopen(os.dup(1), "w")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)

    def receive(self) -> Any:
        return json.loads(self.reader.readline())

    def send(self, event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), file=self.writer, flush=True)


class Failure(Exception):
    """The user's code cannot be run. The cause says why."""

    def send(self, channel: Channel) -> None:
        report = traceback.TracebackException.from_exception(self.__cause__ or self)
        own = (os.path.dirname(os.path.dirname(__file__)), "<frozen")
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
        note = "".join(report.format(chain=False)).strip()
        channel.send("failure", message=str(self), note=note)
