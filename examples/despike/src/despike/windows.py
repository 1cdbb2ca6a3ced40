"""The neighbourhood of a sample. It is compiled too, because the filters call it."""

from typing import Any

from numpy.typing import NDArray


def around(signal: NDArray[Any], centre: int, reach: int) -> NDArray[Any]:
    if reach < 0:
        raise ValueError(f"the reach must not be negative, and is {reach}")
    return signal[max(centre - reach, 0) : centre + reach + 1]
