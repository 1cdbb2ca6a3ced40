"""The constants of `sys` that describe numbers."""

from .arithmetic import floats, integers
from .intrinsics import record

__all__ = ["float_info", "maxsize"]

maxsize = integers.GREATEST

float_info = record(
    max=floats.LARGEST,
    max_exp=1024,
    max_10_exp=308,
    min=floats.SMALLEST_NORMAL,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=floats.EPSILON,
    radix=2,
    rounds=1,
)
