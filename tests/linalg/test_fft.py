"""Fourier transforms."""

import numpy as np
from harness import Row, table
from harness.matrices import BOTH_BACK_ENDS, dense, normal

# Powers of two, small factors, and primes that each take another algorithm.
LENGTHS = (0, 1, 2, 3, 8, 30, 59, 97, 1024, 1001)
REAL, COMPLEX = ([normal(n, dtype=dtype) for n in LENGTHS] for dtype in ("f8", "c16"))
BLOCK = normal(3, 5, 10, dtype="c16")
ALONG = [(n, axis) for n in (-1, 1, 4, 13) for axis in (0, 1, -1, 3)]
BLOCKS = (BLOCK, BLOCK[:0], BLOCK[:, :0])

test_transforms = table(
    dense("np.fft.fft(a), np.fft.ifft(a), np.fft.rfft(a), np.fft.ihfft(a)", *REAL, rtol=1e-14),
    dense("np.fft.fft(a), np.fft.ifft(a)", *COMPLEX, rtol=1e-14),
    dense("np.fft.irfft(a), np.fft.hfft(a, 2 * len(a) - 1, norm='forward')", *COMPLEX, rtol=1e-14),
    dense(
        "np.fft.fft(a, b, c), np.fft.ifft(a, b, c, 'ortho')",
        *((a, *it) for a in BLOCKS for it in ALONG),
    ),
    dense(
        "np.fft.rfft(a.real, b, c, 'forward'), np.fft.irfft(a, b, c)",
        *((BLOCK, *it) for it in ALONG),
    ),
    Row("np.fft.fft2(a), np.fft.ifft2(a, (4, -1))", BLOCK.T[::-1], rtol=1e-14),
    dense("np.fft.fftn(a, norm='ortho'), np.fft.ifftn(a, (2, 7), (2, 0))", BLOCK),
    dense("np.fft.rfft2(a), np.fft.irfft2(a)", normal(2, 6, 5, dtype="f4"), rtol=1e-6),
    dense(
        "np.fft.irfftn(np.fft.rfftn(a), a.shape, (0, 1)), np.fft.rfftn(a, axes=(1, 0))",
        np.eye(4, 5, dtype="u1"),
    ),
    dense("np.fft.fft(a, out=a)", normal(12, dtype="c8"), rtol=1e-6),
    dense("np.fft.fft(a, b)", (REAL[4], 1 << 55), (REAL[4], 1 << 62)),
    dense("np.isfinite(np.fft.fft(a)).any()", np.array([1, np.nan, 2]), np.array([np.inf] * 8)),
    # More lengths than there is room for plans.
    dense(
        "t = 0j\nfor k in range(100): t += np.fft.fft(a, 1 + k * k % 83)[-1]\nreturn t", COMPLEX[5]
    ),
    Row("np.fft.fftfreq(a, 0.1), np.fft.rfftfreq(a)", -2, 0, 1, 6, 7),
    dense("np.fft.fftshift(a), np.fft.ifftshift(a), np.fft.fftshift(a, 1)", *BLOCKS),
    Row("np.fft.rfft(a)", BLOCK, refused="takes real numbers"),
    Row("np.fft.fft(a, norm='unit')", BLOCK, refused="`norm` must be"),
    Row("np.fft.fftn(a, (2, 2), (0,))", BLOCK, refused="a length for each"),
    emit=BOTH_BACK_ENDS,
)
