"""Integer expressions whose intermediate values may leave 64 bits under a mask."""

import numpy as np
from harness import Row, table

EDGES = (0, 1, -1, 12345, 2**32 - 1, 2**48 + 7, 2**63 - 1, -(2**63))
PAIRS = [(a, b) for a in EDGES for b in EDGES]

test_masks = table(
    Row("(a * 0xCC9E2D51) & 0xFFFFFFFF, 0xFF & (a + a), (a << 40 | a >> 24) & 2**48 - 1", *EDGES),
    Row("(a * 0x5DEECE66D + 11) % (1 << 48), (a * 0x9E3779B97F4A7C15 - 1) % 2**63", *EDGES),
    Row("((a ^ b * b) * ((a - b) & 0xFFFF) << 70 - 6) & 0x7FFFFFFFFFFFFFFF", *PAIRS),
    Row("(a * b) & (b & 0xFFF), (a << (b & 127)) & 0xFFFF", *PAIRS),
    Row("(a << b) & 255", (3, 2), (3, -1)),
    Row("(a * 3 + b) % 8, (a + 1) % -8, (a * 5) % 12", (7, 0.5), (-7, 2), (7, np.uint8(250))),
    Row("(a * a + b[0]) & 255", (2**40, np.arange(2))),
    Row("(a * a) & -2", 2**40, raises=OverflowError),
    Row("(a * a // 3) & 255", 2**40, raises=OverflowError),
)
