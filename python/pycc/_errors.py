"""The exceptions of the package."""


class CompileError(Exception):
    """A module could not be built. The message has the compiler's diagnostics."""

    __module__ = "pycc"
