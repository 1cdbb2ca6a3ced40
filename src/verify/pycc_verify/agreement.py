"""Whether an outcome is the expected one, or lies among those that the deviations allow."""

import re
from itertools import zip_longest
from typing import Any

import numpy as np

from .outcomes import RESULT, Outcome, Raised

# A number may be this many times as far from the expected one as the furthest trial's is.
MARGIN = 2

# A number that rounding alone moves by this share of itself says nothing.
UNSTABLE = 0.01

NUMBER = re.compile(r"([\d.]+)")


def is_numeric(fact: object) -> bool:
    return isinstance(fact, int | float | complex | np.ndarray)


def form(fact: Any) -> object:
    return (fact.dtype, fact.shape) if isinstance(fact, np.ndarray) else type(fact)


def reals(fact: Any) -> np.ndarray:
    """The real numbers of a fact, with the parts of each element on a last axis."""
    array = np.asarray(fact)
    return np.stack([array.real, array.imag] if array.dtype.kind == "c" else [array], axis=-1)


def identical(want: Any, got: Any) -> np.ndarray:
    """For each real number of two facts of one form, or else for the whole."""
    if isinstance(want, Raised):
        return np.asarray(got.kind[0] in want.kind)
    if isinstance(want, str):
        # An int that meets a float where paths join is printed as a float.
        pairs = zip_longest(NUMBER.split(want), NUMBER.split(got))
        return np.asarray(all(b in (a, f"{a}.0") for a, b in pairs))
    if not is_numeric(want):
        return np.asarray(want == got)
    a, b = reals(want), reals(got)
    if a.dtype.kind != "f" or b.dtype.kind != "f":
        return np.asarray(a == b)
    return np.asarray((a == b) & (np.signbit(a) == np.signbit(b)) | np.isnan(a) & np.isnan(b))


def misshapen(want: Outcome, got: Outcome) -> str | None:
    """The first fact that one lacks, or that has another type or shape there."""
    names, absent = [RESULT, *want, *got], object()
    unlike = (it for it in names if form(want.get(it, absent)) != form(got.get(it, absent)))
    return next(unlike, None)


class Gap:
    """Where one fact of an outcome differs from the expected one, and how far trials stray there."""

    def __init__(self, want: Any, got: Any) -> None:
        self.want, self.got = want, got
        self.open = ~identical(want, got)
        self.is_float = is_numeric(want) and reals(want).dtype.kind == "f"
        self.varies = np.zeros(self.open.shape, bool)
        self.undefined = np.zeros(self.open.shape, bool)
        self.spread = np.zeros(self.open.shape)

    def distance(self, other: Any) -> np.ndarray:
        return np.asarray(np.abs(reals(self.want).astype(float) - reals(other)))

    def allow_anything_unlike(self, trial: Any) -> None:
        self.undefined |= ~identical(self.want, trial)
        self.open &= ~self.undefined

    def allow_as_far_as(self, trial: Any) -> None:
        self.varies |= ~identical(self.want, trial)
        self.open &= ~identical(trial, self.got)
        if self.is_float:
            distance = self.distance(trial)
            self.spread = np.fmax(self.spread, np.where(np.isfinite(distance), distance, 0))
            self.open &= ~(self.varies & (self.distance(self.got) <= MARGIN * self.spread))

    def telling(self) -> np.ndarray:
        """The differences at places that the trials leave steady."""
        if not self.is_float:
            return np.asarray(self.open & ~self.varies.any())
        is_steady = (self.spread > 0) & (self.spread < UNSTABLE * np.abs(reals(self.want)))
        return np.asarray(self.open & (is_steady | ~self.varies))


def gaps(want: Outcome, got: Outcome) -> dict[str, Gap]:
    """Those of two outcomes with the same facts and forms."""
    found = {name: Gap(want[name], got[name]) for name in want}
    return {name: gap for name, gap in found.items() if gap.open.any()}
