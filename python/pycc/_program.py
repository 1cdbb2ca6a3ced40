"""The `pycc` program that was installed with this package."""

import sys
from importlib import metadata


def program() -> str:
    for file in metadata.files("pycc-aot") or []:
        if file.name == "pycc":
            return str(file.locate())
    sys.exit("error: pycc-aot is installed without its `pycc` program; install it again")
