"""Pin-jointed trusses: statics, natural frequencies, response to a shock, and sizing."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
import numpy.typing as npt


class Material(NamedTuple):
    modulus: float
    density: float
    strength: float


STEEL = Material(modulus=210e9, density=7850, strength=235e6)


class Mechanism(Exception):
    """The structure can move without straining."""


class Truss:
    def __init__(self, nodes, bars, fixed, areas=1e-3, material=STEEL):
        self.nodes = np.asarray(nodes, dtype=np.float64)
        self.bars = np.asarray(bars)
        self.material = material
        if np.isscalar(areas):
            areas = np.full(len(bars), areas)
        self.areas = areas
        self.n_nodes, self.dim = self.nodes.shape
        self.free = np.setdiff1d(np.arange(self.nodes.size), fixed)

    @cached_property
    def spans(self):
        return np.diff(self.nodes[self.bars], axis=1).squeeze(axis=1)

    @property
    def lengths(self):
        return np.linalg.norm(self.spans, axis=1)

    @property
    def directions(self):
        return self.spans / self.lengths[:, np.newaxis]

    def dofs(self, bar):
        return np.concatenate([self.dim * node + np.arange(self.dim) for node in self.bars[bar]])

    def stiffness(self):
        K = np.zeros([self.nodes.size] * 2)
        for e, (A, L, c) in enumerate(zip(self.areas, self.lengths, self.directions)):
            k = self.material.modulus * A / L * np.outer(c, c)
            index = self.dofs(e)
            K[np.ix_(index, index)] += np.block([[k, -k], [-k, k]])
        return K

    def masses(self):
        lumped = np.zeros(self.n_nodes)
        half = 0.5 * self.material.density * self.areas * self.lengths
        np.add.at(lumped, self.bars.ravel(), half.repeat(2))
        return np.repeat(lumped, self.dim)

    def solve(self, loads):
        K = self.stiffness()[self.free][:, self.free]
        if np.linalg.matrix_rank(K) < K.shape[0]:
            raise Mechanism("the truss is a mechanism: add a bar or a support")
        u = np.zeros(self.nodes.size)
        u[self.free] = np.linalg.solve(K, loads.flatten()[self.free])
        u.shape = self.nodes.shape
        return u

    def stresses(self, u):
        first, second = self.bars.T
        stretch = np.einsum("ij,ij->i", u[second] - u[first], self.directions)
        return self.material.modulus * stretch / self.lengths


def analyse(nodes: npt.NDArray[np.float64], bars, fixed, loads) -> tuple:
    """The displacement of each node and the stress in each bar."""
    truss = Truss(nodes, bars, fixed)
    u = truss.solve(loads)
    return u, truss.stresses(u)


def frequencies(nodes, bars, fixed, count=3):
    """The lowest natural frequencies, in hertz."""
    truss = Truss(nodes, bars, fixed)
    scale = 1 / np.sqrt(truss.masses()[truss.free])
    K = truss.stiffness()[np.ix_(truss.free, truss.free)]
    return np.sqrt(np.linalg.eigvalsh(scale[:, None] * K * scale)[:count]) / (2 * np.pi)


def shock(nodes, bars, fixed, loads, duration, damping=5.0):
    """The largest displacement at each step after the loads are suddenly applied."""
    truss = Truss(nodes, bars, fixed)
    free = truss.free
    K, m, f = truss.stiffness()[np.ix_(free, free)], truss.masses()[free], loads.ravel()[free]
    dt = 1.8 / np.sqrt(np.max(np.abs(K).sum(axis=1) / m))
    u = np.zeros_like(f)
    velocity = 0
    history = []
    t = 0
    while t < duration:
        velocity += dt * ((f - K @ u) / m - damping * velocity)
        u += dt * velocity
        t += dt
        history.append((t, abs(u).max()))
    return np.array(history)


def size_bars(nodes, bars, fixed, loads, safety=1.5, smallest=1e-5):
    """A fully stressed design: the areas and the mass. Bars in compression must not buckle."""
    truss = Truss(nodes, bars, fixed)
    E, rho, strength = truss.material
    for _ in range(30):
        force = truss.stresses(truss.solve(loads)) * truss.areas * safety
        buckling = truss.lengths * np.sqrt(4 * np.maximum(-force, 0) / (np.pi * E))
        needed = np.maximum.reduce([abs(force) / strength, buckling, np.full_like(force, smallest)])
        converged = np.allclose(needed, truss.areas, rtol=1e-4, atol=0)
        truss.areas = needed
        if converged:
            break
    return truss.areas, float(rho * truss.areas @ truss.lengths)
