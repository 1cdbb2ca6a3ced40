"""The part of `pycc verify` that runs in the user's CPython. It starts at `session.main`."""

import sys

try:
    import numpy
except ImportError:
    sys.exit("`pycc verify` needs NumPy 2, and this Python has no NumPy")
if numpy.__version__.startswith("1."):
    sys.exit(
        f"`pycc verify` needs NumPy 2, whose rules compiled code follows, not {numpy.__version__}"
    )
