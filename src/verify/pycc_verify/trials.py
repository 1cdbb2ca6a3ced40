"""Whether the documented deviations explain how an outcome differs from the source's.

A *trial* is a run of the source under a watcher. Each makes other choices where the deviations leave
one open, and a difference stands only if it is beyond what the trials show.
"""

from collections.abc import Callable

import numpy as np

from .agreement import Gap, gaps, misshapen
from .deviations import Deviation
from .outcomes import RESULT, Outcome, raised
from .spelling import described
from .verdicts import Difference, Skip

# Takes a watcher's number and filler.
Trial = Callable[[int | None, int], tuple[Outcome, set[Deviation]]]

ROUNDING_TRIALS = 40
# After this many, a call that is too sensitive to tell anything is given up.
FEWEST_TRIALS = 4

# As floats: NaN, and a huge number of each sign. The expected outcome is that of zeros.
FILLERS = [0xFF, 0x54, 0xD5]

# What compiled code may raise once a call has met these.
EXCEPTIONS = {Deviation.WIDE: OverflowError, Deviation.TYPE: ValueError}

# Where a rank is not the usual one, only compiled code can tell. It then says one of these.
UNUSUAL_RANKS = ("a loop makes an array of this variable", "must index every axis")

# After these, nothing is known of a call.
ARBITRARY = [
    Deviation.ENTROPY,
    Deviation.CAST,
    Deviation.OVERFLOW,
    Deviation.ORDER,
    Deviation.UNSORTED,
    Deviation.SIDES,
    Deviation.BASIS,
]


def weigh(got: Outcome, trial: Trial, jitted: Outcome | None) -> Skip | Difference | None:
    """Nothing, if the outcome is one of those that are allowed.

    Trials run without Numba. If the source uses it, its outcome is `jitted`, and they only show how far
    rounding can move that.
    """
    want, met = trial(None, 0)
    want = want if jitted is None else jitted
    if raised(got, ValueError) and any(it in got[RESULT].text for it in UNUSUAL_RANKS):
        met.add(Deviation.TYPE)
    for deviation, exception in EXCEPTIONS.items():
        if deviation in met and raised(got, exception):
            return Skip(deviation.value)
    fact = misshapen(want, got)
    found = {} if fact else gaps(want, got)

    is_steady = True

    def is_explained() -> bool:
        return not fact and not any(gap.open.any() for gap in found.values())

    def is_telling() -> bool:
        return is_steady and (bool(fact) or any(gap.telling().any() for gap in found.values()))

    if Deviation.EMPTY in met and not allow_for_garbage(want, found, trial):
        return Skip(Deviation.EMPTY.value)
    for number in range(ROUNDING_TRIALS if Deviation.ROUNDING in met else 0):
        if is_explained() or (number >= FEWEST_TRIALS and not is_telling()):
            break
        other, _ = trial(number, 0)
        is_steady &= (is_alike := not misshapen(want, other))
        for name in found if is_alike else ():
            found[name].allow_as_far_as(other[name])

    if is_explained():
        return None
    if arbitrary := [deviation for deviation in ARBITRARY if deviation in met]:
        return Skip(arbitrary[0].value)
    if not is_telling():
        return Skip(Deviation.ROUNDING.value)
    if fact:
        return Difference(fact, described(want, fact), described(got, fact))
    return next(first_place(name, gap) for name, gap in found.items() if gap.telling().any())


def allow_for_garbage(want: Outcome, found: dict[str, Gap], trial: Trial) -> bool:
    """Says whether anything is left to compare."""
    for filler in FILLERS:
        other, _ = trial(None, filler)
        if misshapen(want, other):
            return False
        for name, gap in found.items():
            gap.allow_anything_unlike(other[name])
    return not any(gap.undefined.all() for gap in found.values())


def first_place(name: str, gap: Gap) -> Difference:
    want, got = gap.want, gap.got
    if isinstance(want, np.ndarray) and want.ndim:
        index = tuple(map(int, np.argwhere(gap.telling())[0][:-1]))
        name, want, got = f"element {list(index)} of {name}", want[index].item(), got[index].item()
    return Difference(name, described({name: want}, name), described({name: got}, name))
