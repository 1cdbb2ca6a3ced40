"""Verifying the exports of one module, by the compiler's plan."""

import inspect
import os
import warnings
import zlib
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from pycc._live.channel import Channel, Failure
from pycc_bytecode.signatures import Signatures
from pycc_bytecode.ufuncs import Operands

from . import ufuncs
from .calls import Signature
from .instances import catalogue_of
from .isolation import Limits, deadline, each_within
from .jitting import ENVIRONMENT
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
        self.catalogue = catalogue_of([it["description"] for it in self.plan["exports"]])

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
        native = Candidate(lambda: module, limits, module._pycc_live_allocations)
        for position in (at for at, it in enumerate(self.plan["exports"]) if it["function"]):
            try:
                self.verify(position, native)
            except Failure as failure:
                failure.send(self.channel)

    def verify(self, position: int, native: Candidate) -> None:
        export, count = self.plan["exports"][position], self.plan["count"]
        description = export["description"]
        function = attrgetter(description["symbol"])(native.module())
        operands = description["ufunc"] and Operands(**description["ufunc"])
        declared = ufuncs.declaration(operands) if operands else inspect.signature(function)
        signatures = Signatures(description, declared)
        self.function(path := FunctionPath(*export["function"]))
        make = export["inputs"] and self.function(FunctionPath(*export["inputs"]))
        for number, overload in enumerate(signatures.overloads):
            judge = Judge(
                self.project,
                self.catalogue,
                signatures.symbol,
                path,
                signatures.declaration,
                overload,
                export["declares_result"][number],
                export["fast_math"],
                export["bounds_check"],
                self.limits,
                description if operands else None,
            )
            # The inputs do not depend on what else is verified.
            own_seed = zlib.crc32(f"{signatures.symbol}{overload.text}".encode())
            random = np.random.default_rng([self.plan["seed"], own_seed])
            signature = Signature(signatures, overload, operands)
            generated = partial(signature.generated, self.catalogue)
            inputs = partial(signature.supplied, make) if make else generated
            timely = each_within(self.patience, inputs(count, random))
            place = {"export": position, "overload": number}
            Verification(self.channel, place, signature, judge, native).run(timely)


def main() -> None:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    os.environ.update(ENVIRONMENT)
    channel = Channel.standard()
    try:
        Session(channel).run()
    except Failure as failure:
        failure.send(channel)
