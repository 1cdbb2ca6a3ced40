"""The `pycc` program that was installed with this package."""

import os
import shutil
from contextlib import suppress
from importlib import metadata

from ._errors import CompileError


def program() -> str:
    """A package that is used from a checkout takes the one on `PATH`."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("pycc-aot") or []:
            if file.name == "pycc" and os.path.isfile(path := str(file.locate())):
                return path
    if not (found := shutil.which("pycc")):
        raise CompileError("pycc-aot is installed without its `pycc` program; install it again")
    return found
