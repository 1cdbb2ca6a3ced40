"""Reductions and running totals, with NumPy's dtypes and its order of operations.

`axes` turns the `axis`, `keepdims` and `out` arguments into a problem in memory order, `walks` and
`summation` hold the loops, and `ufuncs` picks among them. The other modules are the functions.
"""

from .missing import (
    nanargmax,
    nanargmin,
    nancumprod,
    nancumsum,
    nanmax,
    nanmean,
    nanmin,
    nanprod,
    nanstd,
    nansum,
    nanvar,
)
from .positions import argmax, argmin
from .running import cumprod, cumsum, cumulative_prod, cumulative_sum, diff, ediff1d
from .statistics import average, mean, std, var
from .totals import all, amax, amin, any, count_nonzero, max, min, prod, ptp, sum, trace
from .ufuncs import accumulate as accumulate
from .ufuncs import reduce as reduce

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "average",
    "count_nonzero",
    "cumprod",
    "cumsum",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "ediff1d",
    "max",
    "mean",
    "min",
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
    "prod",
    "ptp",
    "std",
    "sum",
    "trace",
    "var",
]
