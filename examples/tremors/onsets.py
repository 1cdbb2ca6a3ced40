"""Finding where a tremor starts in a seismogram."""

from typing import Any

from numpy.typing import NDArray


def onset(
    trace: NDArray[Any], short: int, long: int, time: NDArray[Any], strength: NDArray[Any]
) -> None:
    """When the recent energy most exceeds the background's, and by what factor.

    Each is a running mean, over about `short` and about `long` samples.
    """
    if not 0 < short < long <= len(trace):
        raise ValueError(f"windows of {short} and {long} do not suit {len(trace)} samples")
    recent = background = float((trace[:long] ** 2).mean())
    time[0], strength[0] = -1, 0.0
    for i in range(long, len(trace)):
        energy = float(trace[i]) ** 2
        recent += (energy - recent) / short
        background += (energy - background) / long
        if recent > strength[0] * background:
            time[0], strength[0] = i, recent / background
