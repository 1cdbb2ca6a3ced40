"""`python -m pycc` runs the `pycc` program that was installed with this package."""

import os
import sys
from importlib import metadata
from typing import NoReturn


def main() -> NoReturn:
    for file in metadata.files("pycc-aot") or []:
        if file.name == "pycc":
            os.execv(file.locate(), ["pycc", *sys.argv[1:]])
    sys.exit("error: pycc-aot is installed without its `pycc` program; install it again")


if __name__ == "__main__":
    main()
