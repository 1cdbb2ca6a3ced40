"""`python -m pycc` runs the `pycc` program."""

import os
import sys

from ._errors import CompileError
from ._program import program

if __name__ == "__main__":
    try:
        os.execv(program(), ["pycc", *sys.argv[1:]])
    except CompileError as error:
        sys.exit(f"error: {error}")
