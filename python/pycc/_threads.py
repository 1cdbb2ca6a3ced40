"""What marks a loop as parallel."""

from typing import SupportsIndex


def prange(*bounds: SupportsIndex) -> range:
    """A `range` whose iterations compiled code may run on several threads at once."""
    return range(*bounds)
