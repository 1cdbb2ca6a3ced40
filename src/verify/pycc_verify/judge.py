"""Comparing one call of an export with the same call of its source."""

import contextlib
import inspect
import io
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from pycc_bytecode.classes import Description
from pycc_bytecode.signatures import Overload

from . import ufuncs
from .agreement import gaps, misshapen
from .arguments import Leaves, cloned, nested
from .deviations import Deviation, Watcher
from .instances import Catalogue, ClassOf, realised, stand_in
from .isolation import (
    OUT_OF_MEMORY,
    OUT_OF_TIME,
    Limits,
    Stopped,
    deadline,
    isolated,
    restart_clock,
)
from .jitting import is_jitted, plainly, precompile, runs_numba, stop_jitting
from .outcomes import RESULT, Observer, Outcome, Raised, invalid_casts, raised, returned, same
from .project import FunctionPath, Project
from .spelling import described
from .substitutes import Function
from .trials import weigh
from .verdicts import Agreement, Difference, Skip, Verdict

# A watched run may take this many times as long as a plain one.
WATCHING_FACTOR = 30


class Candidate(NamedTuple):
    """Compiled code."""

    module: Callable[[], Any]
    limits: Limits
    live_allocations: Callable[[], int] = int


@dataclass
class Judge:
    """For one signature of one export. Every call that it makes is in a child process."""

    project: Project
    catalogue: Catalogue
    symbol: str
    path: FunctionPath
    declaration: inspect.Signature
    overload: Overload
    is_result_declared: bool
    fast_math: bool
    bounds_check: bool
    limits: Limits
    # The description of the export, if it is a ufunc.
    ufunc: dict[str, Any] | None
    # The most processor time that the source has needed.
    slowest: float = 0

    def outcome(
        self, function: Function, leaves: Leaves, class_of: ClassOf, convert: Function
    ) -> Outcome:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                values = realised(nested(self.overload.params, iter(leaves)), class_of)
        except Exception as error:  # noqa: BLE001
            return {RESULT: Raised.of(error)}
        arguments = dict(zip(self.declaration.parameters, values, strict=False))
        bound = inspect.BoundArguments(self.declaration, arguments)
        function = partial(ufuncs.filling, function) if self.ufunc else function
        call = partial(function, *bound.args, **bound.kwargs)
        return Observer(self.catalogue, convert).observe(call, self.overload, arguments)

    def arguments(self, leaves: Leaves) -> list[Any]:
        """With no instances of the user's classes, whose code only a child process may run."""
        return list(nested(self.overload.params, iter(leaves)))

    def source_outcome(self, leaves: Leaves, widened: Function = float) -> Outcome:
        """With its result converted as the boundary would."""
        convert = partial(returned, is_declared=self.is_result_declared, widened=widened)
        function = self.project.function(self.path)
        if is_jitted(function):
            function, convert = plainly(function), partial(convert, wraps=True)
        function = ufuncs.interpreted(self.ufunc, function) if self.ufunc else function
        return self.outcome(function, leaves, self.project.class_of, convert)

    def expected(self, leaves: Leaves) -> tuple[Outcome, float]:
        start = time.process_time()
        return self.source_outcome(leaves), time.process_time() - start

    def actual(self, candidate: Candidate, leaves: Leaves) -> tuple[Outcome, int]:
        """Also counts the arrays that it leaks."""
        before, module = candidate.live_allocations(), cache(candidate.module)

        def function(*args: object, **keywords: object) -> object:
            return attrgetter(self.symbol)(module())(*args, **keywords)

        def class_of(wanted: Description) -> Any:
            return getattr(module(), wanted.name) if wanted.kind == "class" else stand_in(wanted)

        outcome = self.outcome(function, leaves, class_of, same)
        return outcome, candidate.live_allocations() - before

    def trial(
        self, leaves: Leaves, has_numba: bool, number: int | None, filler: int
    ) -> tuple[Outcome, set[Deviation]]:
        restart_clock(self.limits.seconds * WATCHING_FACTOR)
        stop_jitting()
        # Numba adds up in an order of its own.
        self.project.watch(watcher := Watcher(number, filler, self.fast_math or has_numba))
        self.project.function(self.path)
        with invalid_casts() as casts:
            outcome = self.source_outcome(cloned(leaves), watcher.widened)
        return outcome, watcher.met | ({Deviation.CAST} if casts else set())

    def objection(self, want: Outcome) -> Skip | None:
        """Why compiled code need not do what the source has done."""
        if raised(want, MemoryError):
            return Skip(OUT_OF_MEMORY.reason)
        if raised(want, RecursionError):
            return Skip("recurses too deeply")
        if raised(want, Exception) and want[RESULT].text.startswith("TypingError"):
            return Skip("is refused by Numba")
        if raised(want, IndexError) and not self.bounds_check:
            return Skip("has an index out of bounds, which is not checked")
        return None

    def compare(self, candidate: Candidate, leaves: Leaves, limits: Limits) -> Verdict:
        """`limits` are for the source."""
        function = self.project.function(self.path)
        with deadline(self.limits.seconds * WATCHING_FACTOR):
            precompile(function, partial(self.arguments, leaves))
        expected = isolated(partial(self.expected, leaves), limits)
        if isinstance(expected, Stopped):
            return Skip(expected.reason)
        want, seconds = expected
        self.slowest = max(self.slowest, seconds)
        if objection := self.objection(want):
            return objection

        actual = isolated(partial(self.actual, candidate, leaves), candidate.limits)
        got, leaked = ({RESULT: actual}, 0) if isinstance(actual, Stopped) else actual
        if actual == OUT_OF_MEMORY or raised(got, MemoryError):
            return Skip(OUT_OF_MEMORY.reason)
        if isinstance(actual, Stopped) and actual != OUT_OF_TIME:
            return Difference(RESULT, described(want, RESULT), actual.reason)
        if leaked:
            return Difference(
                "the memory that it frees", "leaks nothing", f"leaks {leaked} of its arrays"
            )
        if misshapen(want, got) or gaps(want, got):
            has_numba = runs_numba(function)
            trial = partial(self.trial, leaves, has_numba)
            verdict = isolated(partial(weigh, got, trial, want if has_numba else None), self.limits)
            if isinstance(verdict, Stopped):
                return Skip(f"{verdict.reason} when it is watched")
            if verdict:
                return verdict
        return Agreement(want[RESULT].text if raised(want, Exception) else None)
