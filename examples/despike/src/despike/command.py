"""Copies numbers from standard input to standard output, without their spikes."""

import sys

import numpy as np

from . import hampel


def main() -> None:
    signal = np.array(sys.stdin.read().split(), float)
    print(*(f"{sample:g}" for sample in hampel(signal)))
