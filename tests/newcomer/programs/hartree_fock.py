"""Restricted Hartree-Fock and MP2 for molecules of hydrogen and helium, in the STO-3G basis."""

import itertools
import warnings
from dataclasses import dataclass, field

import numpy as np
from numpy.linalg import eigh
from scipy.special import erf

BOHR_PER_ANGSTROM = 1.8897259886
ZETA = {1: 1.24, 2: 2.0925}
EXPONENTS = np.array([0.109818, 0.405771, 2.22766])
COEFFICIENTS = np.array([0.444635, 0.535328, 0.154329])


@dataclass
class Orbital:
    centre: np.ndarray
    alpha: np.ndarray
    weights: np.ndarray = field(init=False)

    def __post_init__(self):
        self.weights = COEFFICIENTS * (2 * self.alpha / np.pi) ** 0.75


def boys(t):
    t = np.asarray(t, dtype=float)
    out = np.ones_like(t)
    big = t > 1e-8
    out[big] = 0.5 * np.sqrt(np.pi / t[big]) * erf(np.sqrt(t[big]))
    out[~big] -= t[~big] / 3
    return out


def product(a, b):
    """The Gaussian product theorem, for each pair of primitives."""
    p = np.add.outer(a.alpha, b.alpha)
    mu = np.outer(a.alpha, b.alpha) / p
    r2 = np.sum((a.centre - b.centre) ** 2)
    centre = (a.alpha[:, None, None] * a.centre + b.alpha[None, :, None] * b.centre) / p[..., None]
    return p, mu, r2, centre, np.outer(a.weights, b.weights) * np.exp(-mu * r2)


def one_electron(basis, charges, coords):
    n = len(basis)
    S, T, V = (np.zeros((n, n)) for _ in range(3))
    for (i, a), (j, b) in itertools.product(enumerate(basis), repeat=2):
        p, mu, r2, centre, k = product(a, b)
        s = k * (np.pi / p) ** 1.5
        S[i, j] = s.sum()
        T[i, j] = np.sum(mu * (3 - 2 * mu * r2) * s)
        for Z, R in zip(charges, coords):
            V[i, j] -= Z * np.sum(2 * np.pi / p * k * boys(p * ((centre - R) ** 2).sum(-1)))
    return S, T + V


def two_electron(basis):
    n = len(basis)
    eri = np.zeros((n,) * 4)
    pairs = list(itertools.combinations_with_replacement(range(n), 2))
    for (i, j), (k, l) in itertools.combinations_with_replacement(pairs, 2):
        p, _, _, P, kp = product(basis[i], basis[j])
        q, _, _, Q, kq = product(basis[k], basis[l])
        p, q = p.reshape(-1, 1), q.reshape(1, -1)
        d2 = np.sum((P.reshape(-1, 1, 3) - Q.reshape(1, -1, 3)) ** 2, axis=2)
        terms = 2 * np.pi**2.5 / (p * q * np.sqrt(p + q)) * boys(p * q / (p + q) * d2)
        value = kp.ravel() @ terms @ kq.ravel()
        for a, b in {(i, j), (j, i)}:
            for c, d in [(k, l), (l, k)]:
                eri[a, b, c, d] = eri[c, d, a, b] = value
    return eri


def nuclear_repulsion(charges, coords):
    return sum(
        charges[a] * charges[b] / np.linalg.norm(coords[a] - coords[b])
        for a, b in itertools.combinations(range(len(charges)), 2)
    )


def extrapolate(focks, errors):
    """Pulay's DIIS."""
    m = len(focks)
    B = -np.ones((m + 1, m + 1))
    B[-1, -1] = 0
    B[:m, :m] = [[np.vdot(e, f) for f in errors] for e in errors]
    rhs = np.r_[np.zeros(m), -1]
    try:
        c = np.linalg.solve(B, rhs)
    except np.linalg.LinAlgError:
        return focks[-1]
    return sum(w * F for w, F in zip(c[:-1], focks))


def scf(S, H, eri, occupied, tol=1e-9, max_iter=50, verbose=False):
    s, U = eigh(S)
    X = U @ np.diag(s**-0.5) @ U.T
    D = np.zeros_like(H)
    focks, errors = [], []
    previous = None
    for it in range(1, max_iter + 1):
        J = np.einsum("pqrs,rs->pq", eri, D)
        K = np.einsum("prqs,rs->pq", eri, D, optimize=True)
        F = H + 2 * J - K
        energy = np.sum(D * (H + F))
        if verbose:
            print(f"{it:3d}  E = {energy:14.8f}")
        if previous is not None and abs(energy - previous) < tol:
            break
        previous = energy
        if it > 1:
            focks.append(F)
            errors.append(X @ (F @ D @ S - S @ D @ F) @ X)
            del focks[:-2], errors[:-2]
            F = extrapolate(focks, errors)
        eps, C = eigh(X.T @ F @ X)
        C = X.dot(C)
        D = C[:, :occupied] @ C[:, :occupied].T
    else:
        warnings.warn(f"SCF did not converge in {max_iter} iterations", RuntimeWarning)
    return energy, eps, C


def mp2(eri, eps, C, occupied):
    o, v = slice(None, occupied), slice(occupied, None)
    mo = eri
    for _ in range(4):
        mo = np.tensordot(mo, C, axes=(0, 0))
    ovov = mo[o, v, o, v]
    gaps = eps[o, None, None, None] - eps[v, None, None] + eps[o, None] - eps[v]
    return np.sum(ovov * (2 * ovov - ovov.swapaxes(1, 3)) / gaps)


def energies(charges, angstroms, max_iter=50):
    """The total Hartree-Fock energy and the MP2 correction, in hartrees."""
    if charges.sum() % 2:
        raise ValueError(f"{charges.sum()} electrons do not make a closed shell")
    coords = np.atleast_2d(angstroms) * BOHR_PER_ANGSTROM
    basis = [Orbital(R, EXPONENTS * ZETA[Z] ** 2) for Z, R in zip(charges, coords)]
    S, H = one_electron(basis, charges, coords)
    assert np.allclose(S, S.T), "the overlap must be symmetric"
    eri = two_electron(basis)
    occupied = int(charges.sum()) // 2
    electronic, eps, C = scf(S, H, eri, occupied, max_iter=max_iter)
    return electronic + nuclear_repulsion(charges, coords), mp2(eri, eps, C, occupied)
