"""An ahead-of-time compiler and build tool for numeric Python."""

from ._threads import prange

__all__ = ["prange"]
