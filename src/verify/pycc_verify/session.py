"""Verifying the exports of one module, by the compiler's plan."""

import warnings
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from pycc._live.channel import Channel, Failure
from pycc_bytecode.signatures import Signatures

from .calls import Signature
from .isolation import Limits, deadline, each_within
from .judge import Candidate, Judge
from .project import FunctionPath, Project
from .verification import Verification

T = TypeVar("T")

# Each as a multiple of the time that one call of the source may take.
COMPILED_FACTOR = 2
PREPARATION_FACTOR = 30


class Session:
    def __init__(self, channel: Channel) -> None:
        self.channel, self.plan = channel, channel.receive()
        self.limits = Limits(self.plan["seconds"], self.plan["memory"])
        self.patience = self.limits.seconds * PREPARATION_FACTOR
        self.project = Project(self.plan)

    def imported(self, what: str, load: Callable[[], T]) -> T:
        try:
            with deadline(self.patience):
                return load()
        except (Exception, SystemExit) as error:
            raise Failure(f"{what} cannot be imported") from error

    def function(self, path: FunctionPath) -> Callable[..., Any]:
        return self.imported(f"`{path.function}`", partial(self.project.function, path))

    def run(self) -> None:
        module = self.imported("the compiled module", self.project.native)
        self.imported("the source", self.project.source)
        limits = self.limits.longer(COMPILED_FACTOR)
        for position, export in enumerate(self.plan["exports"]):
            function = getattr(module, export["description"]["symbol"])
            try:
                self.verify(position, Candidate(function, limits, module._pycc_live_allocations))
            except Failure as failure:
                failure.send(self.channel)

    def verify(self, position: int, native: Candidate) -> None:
        export, count = self.plan["exports"][position], self.plan["count"]
        signatures = Signatures(export["description"], native.function)
        self.function(path := FunctionPath(*export["function"]))
        make = export["inputs"] and self.function(FunctionPath(*export["inputs"]))
        for number, overload in enumerate(signatures.overloads):
            judge = Judge(
                self.project,
                path,
                signatures.declaration,
                overload,
                export["declares_result"][number],
                export["fast_math"],
                export["bounds_check"],
                self.limits,
            )
            # The inputs do not depend on what else is verified.
            own_seed = zlib.crc32(f"{signatures.symbol}{overload.text}".encode())
            random = np.random.default_rng([self.plan["seed"], own_seed])
            signature = Signature(signatures, overload)
            inputs = partial(signature.supplied, make) if make else signature.generated
            timely = each_within(self.patience, inputs(count, random))
            place = {"export": position, "overload": number}
            Verification(self.channel, place, signature, judge, native).run(timely)


def main() -> None:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    channel = Channel()
    try:
        Session(channel).run()
    except Failure as failure:
        failure.send(channel)
