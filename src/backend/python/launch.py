"""Runs `main` of the module that the first argument names. Any version of Python can read this."""

import importlib
import sys

OLDEST = (3, 11)

if sys.implementation.name != "cpython" or sys.version_info < OLDEST:
    sys.exit("pycc needs CPython 3.11 or later, and this is " + sys.version.split()[0])
importlib.import_module(sys.argv[1]).main(*sys.argv[2:])
