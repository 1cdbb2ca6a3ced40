"""An ahead-of-time compiler and build tool for numeric Python."""

from . import gpu
from ._cc import CC, export, exportmany
from ._errors import CompileError
from ._threads import prange

__all__ = ["CC", "CompileError", "export", "exportmany", "gpu", "prange"]
