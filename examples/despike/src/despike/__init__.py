"""Finds and removes spikes in a signal."""

from ._filters import hampel, running_median

__all__ = ["hampel", "running_median"]
