"""`python -m pycc` runs the `pycc` program."""

import os
import sys

from ._program import program

if __name__ == "__main__":
    os.execv(program(), ["pycc", *sys.argv[1:]])
