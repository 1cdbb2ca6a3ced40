"""What comparing one call can give."""

from typing import NamedTuple


class Agreement(NamedTuple):
    # The exception that both raise, if they do.
    raises: str | None


class Skip(NamedTuple):
    # Completes "the call ...".
    reason: str


class Difference(NamedTuple):
    fact: str
    # Each completes "the code ...".
    source: str
    compiled: str


Verdict = Agreement | Skip | Difference
