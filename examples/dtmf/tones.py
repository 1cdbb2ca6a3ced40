"""Telephone keypad tones (DTMF). Keys are numbered from 0 to 15, row by row."""

import math

import numpy as np
from numpy.typing import NDArray

ROW_HZ = (697.0, 770.0, 852.0, 941.0)
COLUMN_HZ = (1209.0, 1336.0, 1477.0, 1633.0)
KEY_SECONDS = 0.08
BLOCK_SECONDS = 0.025
LEAST_SHARE = 0.3
NO_KEY = -1


def synthesize(keys: NDArray[np.uint8], rate: int) -> NDArray[np.int16]:
    """The sound of pressing the keys in turn, at `rate` samples a second."""
    length = int(KEY_SECONDS * rate)
    angles = 2 * math.pi / rate * np.arange(length)
    samples = np.zeros((len(keys), 2 * length), np.int16)
    for position, key in enumerate(keys):
        if key > 15:
            raise ValueError(f"there is no key at position {position}")
        row, column = divmod(int(key), 4)
        wave = np.sin(ROW_HZ[row] * angles) + np.sin(COLUMN_HZ[column] * angles)
        samples[position, :length] = np.rint(12000 * wave)
    return samples.ravel()


def energy_at(block: NDArray[np.float64], cycles_per_sample: float) -> float:
    """The block's energy at one frequency, by Goertzel's recurrence."""
    factor = 2 * math.cos(2 * math.pi * cycles_per_sample)
    last = before = 0.0
    for sample in block:
        last, before = sample + factor * last - before, last
    return 2 * (last * last + before * before - factor * last * before) / len(block)


def tone_in(block: NDArray[np.float64], frequencies: tuple[float, ...], rate: int) -> int:
    """The position of the frequency that holds a large share of the block's energy."""
    threshold = LEAST_SHARE * (block**2).sum()
    for position, hz in enumerate(frequencies):
        if energy_at(block, hz / rate) > threshold:
            return position
    return NO_KEY


def detect(samples: NDArray[np.int16], rate: int) -> NDArray[np.uint8]:
    """The keys that can be heard in a recording."""
    size = int(BLOCK_SECONDS * rate)
    keys = np.empty(len(samples) // size, np.uint8)
    count, held = 0, NO_KEY
    for start in range(0, len(samples) - size + 1, size):
        block = samples[start : start + size].astype(np.float64)
        row, column = tone_in(block, ROW_HZ, rate), tone_in(block, COLUMN_HZ, rate)
        key = NO_KEY if min(row, column) == NO_KEY else 4 * row + column
        if key != NO_KEY and key != held:
            keys[count] = key
            count += 1
        held = key
    return keys[:count]
