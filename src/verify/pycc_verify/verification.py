"""Verifying one signature: trying its inputs, and explaining the first that differs."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

from pycc._live.channel import Channel
from pycc_bytecode import assembler, exports

from .arguments import Leaves
from .calls import Inputs, Signature
from .inputs import Kind
from .isolation import OUT_OF_TIME, Limits
from .jitting import is_jitted
from .judge import Candidate, Judge
from .shrinking import shrunk
from .spelling import spelt_call
from .verdicts import Agreement, Difference, Skip

# Bytecode may take this many times as long as the source.
BYTECODE_FACTOR = 20

# A generated input gets this many times as long as the slowest so far, within the limit.
GROWTH_FACTOR = 20
LEAST_SECONDS = 0.25

# After this many calls in a row have run out of time, no more inputs of their kind are tried.
MOST_TIMEOUTS = 3


@dataclass
class Verification:
    channel: Channel
    # That of the signature in the compiler's plan.
    position: dict[str, int]
    signature: Signature
    judge: Judge
    native: Candidate

    def send(self, event: str, **fields: object) -> None:
        self.channel.send(event, of=self.position, **fields)

    def limits_for(self, kind: Kind) -> Limits:
        limits, slowest = self.judge.limits, self.judge.slowest
        if kind is Kind.SUPPLIED or (kind is Kind.ORDINARY and not slowest):
            return limits
        return min(limits, limits._replace(seconds=max(LEAST_SECONDS, GROWTH_FACTOR * slowest)))

    def run(self, inputs: Inputs) -> None:
        agreed: list[str | None] = []
        skipped: Counter[str] = Counter()
        timeouts: Counter[Kind] = Counter()
        for number, (kind, leaves) in enumerate(inputs, start=1):
            self.send("progress", text=f"input {number}")
            if timeouts[kind] >= MOST_TIMEOUTS:
                skipped["is like others that run out of time"] += 1
                continue
            match self.judge.compare(self.native, leaves, self.limits_for(kind)):
                case Agreement(raises):
                    agreed.append(raises)
                    timeouts[kind] = 0
                case Skip(reason):
                    skipped[reason] += 1
                    timeouts[kind] += reason == OUT_OF_TIME.reason
                case Difference() as difference:
                    return self.explain(leaves, difference)
        raising = [text for text in agreed if text]
        tally = {"agreed": len(agreed), "raising": raising, "skipped": skipped.most_common()}
        self.send("tally", tally=tally)

    def explain(self, leaves: Leaves, difference: Difference) -> None:
        differences, limits = [difference], self.limits_for(Kind.EXTREME)

        def differs(smaller: Leaves) -> bool:
            is_valid = self.signature.takes(smaller)
            verdict = self.judge.compare(self.native, smaller, limits) if is_valid else None
            if isinstance(verdict, Difference):
                differences.append(verdict)
            return isinstance(verdict, Difference)

        self.send("progress", text="shrinking a difference")
        leaves = shrunk(leaves, differs)
        self.send("progress", text="looking for the pass at fault")
        export, overload, _ = self.signature
        call = spelt_call(export.symbol, export.declaration, overload.params, leaves)
        found = {"call": call, "culprit": self.culprit(leaves), **differences[-1]._asdict()}
        jitted = is_jitted(self.judge.project.function(self.judge.path))
        self.send("difference", difference={**found, "is_jitted": jitted})

    def culprit(self, leaves: Leaves) -> tuple[str, str] | None:
        """The first stage whose bytecode disagrees with the source, and what that does."""
        self.send("stages")
        limits = self.judge.limits
        for stage, program in self.channel.receive():
            bytecode = Candidate(partial(self.loaded, program), limits.longer(BYTECODE_FACTOR))
            if isinstance(verdict := self.judge.compare(bytecode, leaves, limits), Difference):
                return stage, verdict.compiled
        return None

    def loaded(self, program: dict[str, Any]) -> ModuleType:
        """The module starts within the call, since that too may be what goes wrong."""
        module = ModuleType(self.judge.project.name)
        exports.populate(vars(module), assembler.with_code(program))
        return module
