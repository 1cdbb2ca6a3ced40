import os

# Numba compiles in half the time, and gives the same results.
os.environ.setdefault("NUMBA_OPT", "0")
