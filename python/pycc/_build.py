"""Running the compiler on the exports of a `CC`. src/build/script.rs is the other end."""

from __future__ import annotations

import itertools
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import IO, TYPE_CHECKING, Any

from ._errors import CompileError
from ._live.channel import Channel
from ._live.loaded import Loaded, valid
from ._live.objects import Objects
from ._live.origins import Sourceless
from ._live.server import Server
from ._live.sources import package_root
from ._live.spelling import Unspellable, assignments, module_options, signature_text
from ._live.steps import Body
from ._live.texts import Texts, span_of
from ._program import program

if TYPE_CHECKING:
    from ._cc import CC, Call, Export


def build(cc: CC, name: str) -> bytes:
    """The contents of the extension. Warnings go to standard error."""
    with tempfile.TemporaryDirectory(prefix="pycc-") as folder:
        output, log = Path(folder, "module"), Path(folder, "log")
        with log.open("wb") as stream:
            status = converse(cc, name, output, stream)
        said = log.read_text("utf-8", "replace").rstrip()
        if status:
            raise CompileError(f"cannot build `{name}`\n\n{said or f'pycc ended with {status}'}")
        if said:
            print(said, file=sys.stderr)
        return output.read_bytes()


def converse(cc: CC, name: str, output: Path, log: IO[bytes]) -> int:
    command, pipe = [program(), "for-script", "--color", "never"], subprocess.PIPE
    compiler = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log)
    assert compiler.stdin and compiler.stdout
    try:
        with suppress(EOFError, BrokenPipeError), compiler.stdin, compiler.stdout:
            channel = Channel(compiler.stdout, compiler.stdin)
            loaded = Loaded(Texts(cc._strings), libraries=channel.receive())
            order = Order(loaded).of(cc, name)
            channel.send("order", output=str(output), **order, **loaded.news())
            Server(channel, Objects(loaded, loaded.libraries)).serve()
        return compiler.wait()
    finally:
        compiler.kill()
        compiler.wait()


class Order:
    """The compiler finds each export, and each name in a signature, as a global of one module."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.namespace: dict[str, Any] = {}

    def of(self, cc: CC, name: str) -> dict[str, Any]:
        listed = cc._exported_functions.values()
        self.namespace |= {it.symbol: Body(it.function) for it in listed}
        exports = [self.export(it) for it in listed]
        module = self.described(cc._call, name, module_options(cc), name)
        # A traceback finds a file by its path from the root, and so does an `import` statement.
        root = package_root(Path(valid(os.path.abspath(cc._source_path or "_"))))
        source = self.loaded.add(str(root / "<exports>"), self.namespace, "")
        return {"root": str(root), "module": module | {"source": source, "exports": exports}}

    def export(self, it: Export) -> tuple[dict[str, Any], str]:
        try:
            text = valid(signature_text(it.signature, self.name_of))
            if isinstance(it.function, FunctionType):
                self.loaded.path_of(it.function, is_chosen=True)
        except (Unspellable, Sourceless) as error:
            place, why = f"{it.call.code.co_filename}:{it.call.line}", "; ".join(error.args)
            raise CompileError(f"cannot export `{it.symbol}`, at {place}: {why}") from None
        return self.described(it.call, it.symbol, it.call.options, text), text

    def name_of(self, meant: Any) -> str:
        stem = getattr(meant, "__name__", "record")
        stem = stem if stem.isascii() and stem.isidentifier() else "type"
        names = (f"{stem}_{number}" for number in itertools.count(1))
        return next(it for it in names if self.namespace.setdefault(it, meant) is meant)

    def described(
        self, call: Call, name: str, options: dict[str, object], gist: str
    ) -> dict[str, Any]:
        """`gist` is what messages show if the text of the call cannot be had."""
        span = None
        with suppress(Sourceless):
            path, text = self.loaded.locate(call.code, call.namespace)
            span = span_of(valid(text), call.code, call.offset)
        if not span:
            path, span = self.loaded.add(f"<{name}>", {}, gist), (0, len(gist.encode()))
        place = {"path": path, "bytes": {"start": span[0], "end": span[1]}}
        return {"name": name, "options": "\n".join(assignments(options)), **place}
