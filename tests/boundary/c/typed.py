from collections.abc import Iterator
from typing import assert_type

import numpy as np
import stats

first = stats.Stats(3)
first.count = len(first)
assert_type(first.history, list[float])
assert_type(first.label("n", digits=None), str)
assert_type(stats.larger(first.reset(), stats.Stats.of(np.ones(2))), stats.Stats)
assert_type(stats.pairs(np.ones(2), 1), Iterator[tuple[int, float]])
first.is_full = True  # type: ignore[misc]
first.push("1")  # type: ignore[arg-type]
