"""Tracebacks that show the user's source, and nothing else."""

import sys
from collections.abc import Iterable
from types import CodeType, ModuleType, TracebackType

from . import support

# The file, function and line of each call that was inlined, innermost first.
Inlined = Iterable[tuple[str, str, int]]

# How the assembler's names for pycc's own files start.
INTERNAL = "<pycc "


def relocated(code: CodeType, file: str) -> CodeType:
    constants = [relocated(it, file) if isinstance(it, CodeType) else it for it in code.co_consts]
    return code.replace(co_filename=file, co_consts=tuple(constants))


def with_frames(
    inlined: Inlined, inner: TracebackType | None, module: ModuleType
) -> TracebackType | None:
    for file, function, line in inlined:
        inner = support.add_frame(file, function, line, module, inner)
    return inner


def tidy_traceback() -> None:
    """Take pycc's frames from the exception being handled, and that of the export's front."""
    error = sys.exception()
    if error is None or error.__traceback__ is None:
        return
    kept = error.__traceback__
    while (entry := kept.tb_next) is not None:
        if entry.tb_frame.f_code.co_filename.startswith(INTERNAL):
            kept.tb_next = entry.tb_next
        else:
            kept = entry
    error.__traceback__ = error.__traceback__.tb_next
