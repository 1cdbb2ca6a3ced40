"""The routines of the runtime that work on whole arrays, on NumPy's own."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Array


def sort(row: np.ndarray, _part: np.ndarray) -> None:
    row.sort()


def matmul(c: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    np.matmul(a, b, out=c)


def eliminate(system: np.ndarray) -> None:
    n, sign = len(system), 1
    for k in range(n):
        if best := int(np.argmax(abs(system[k:, k].real) + abs(system[k:, k].imag))):
            system[[k, k + best]], sign = system[[k + best, k]], -sign
        ratios = system[k + 1 :, k] / system[k, k]
        system[k + 1 :, k + 1 :] -= np.outer(ratios, system[k, k + 1 :])
    for k in reversed(range(n)):
        system[k, n:] = (system[k, n:] - system[k, k + 1 : n] @ system[k + 1 :, n:]) / system[k, k]
    system[0, 0] *= sign


def cholesky(a: np.ndarray) -> None:
    a[...] = np.linalg.cholesky(a)


def qr(factors: np.ndarray) -> None:
    packed, taus = np.linalg.qr(factors[:-1], "raw")
    factors[:-1], factors[-1, : len(taus)] = packed.T, taus


def reflect(target: np.ndarray, factors: np.ndarray) -> None:
    for k in reversed(range(min(factors[:-1].shape))):
        v = np.append(1, factors[k + 1 : -1, k])
        target[k:] -= factors[-1, k] * np.outer(v, v.conj() @ target[k:])


def svd(target: np.ndarray, a: np.ndarray) -> None:
    m, n = a.shape
    u, target[-1, :n], vh = np.linalg.svd(a, target.shape[1] == m)
    if len(target) > 1:
        target[:m], target[m:-1, :n] = u, vh.conj().T


def eigh(target: np.ndarray, a: np.ndarray) -> None:
    target[...] = np.vstack(np.linalg.eigh(a)[::-1])[-len(target) :]


def eig(target: np.ndarray, a: np.ndarray) -> None:
    target[...] = np.vstack(np.linalg.eig(a)[::-1])[-len(target) :]


def transform(
    name: str, target: np.ndarray, source: np.ndarray, points: np.ndarray, scale: np.ndarray
) -> None:
    if source.size == 0:
        target[...] = 0
        return
    unscaled = "forward" if name.startswith("i") else "backward"
    function = getattr(np.fft, "fft" if name == "rfft" else name)
    target[...] = function(source * scale, int(points), 1, unscaled)[:, : target.shape[1]]


def routine(compute: Callable[..., None]) -> Callable[..., bool]:
    """It is false if memory runs out."""

    def run(target: Array, *sources: Array) -> bool:
        written = target.ndarray(True)
        try:
            with np.errstate(all="ignore"):
                if written.size:
                    compute(written, *(source.ndarray(False) for source in sources))
        except np.linalg.LinAlgError:
            written[...] = np.nan
        except MemoryError:
            return False
        return True

    return run


NAMES: dict[str, object] = {"LinAlgError": np.linalg.LinAlgError}
NAMES |= {f"pycc_{it}": routine(partial(transform, it)) for it in ("fft", "ifft", "rfft", "irfft")}
NAMES |= {
    f"pycc_{compute.__name__}_{dtype}": routine(compute)
    for compute in (sort, matmul, eliminate, cholesky, qr, reflect, svd, eigh, eig)
    for dtype in ("i4", "i8", "f4", "f8", "c8", "c16")
}
