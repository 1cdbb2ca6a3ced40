"""The calls that go to one signature of an export."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from pycc._live.channel import Failure
from pycc_bytecode.signatures import Overload, Signatures
from pycc_bytecode.ufuncs import Operands

from . import ufuncs
from .arguments import Leaves, as_declared, flattened, leaf_types, nested
from .inputs import Kind, generated
from .instances import Catalogue, realised, stand_in

Inputs = Iterator[tuple[Kind, Leaves]]


class Signature(NamedTuple):
    export: Signatures
    overload: Overload
    # Those of a ufunc.
    operands: Operands | None

    def leaves(self, values: tuple[Any, ...]) -> Leaves | None:
        """The arguments as it declares them, unless another signature would take them."""
        params = list(self.export.declaration.parameters.values())
        if not isinstance(values, tuple) or len(values) > len(params):
            raise TypeError(f"expected a tuple of its arguments, not {values!r:.80}")
        if missing := [it.name for it in params[len(values) :] if it.default is it.empty]:
            raise TypeError(f"there is no argument for '{missing[0]}'")
        complete = [*values, *(it.default for it in params[len(values) :])]
        if self.export.choose(complete).overload is not self.overload:
            return None
        return flattened(self.overload.params, map(as_declared, self.overload.params, complete))

    def takes(self, leaves: Leaves) -> bool:
        if self.operands and not ufuncs.is_fitted(self.operands, leaves):
            return False
        try:
            values = realised(nested(self.overload.params, iter(leaves)), stand_in)
            return self.leaves(values) is not None
        except (TypeError, ValueError):
            return False

    def generated(self, catalogue: Catalogue, count: int, random: np.random.Generator) -> Inputs:
        types = leaf_types(self.overload.params)
        made = generated(types, catalogue, count if types else 1, random)
        if operands := self.operands:
            made = ((kind, ufuncs.fitted(operands, leaves)) for kind, leaves in made)
        return ((kind, leaves) for kind, leaves in made if self.takes(leaves))

    def supplied(self, make: Callable[..., Any], count: int, random: np.random.Generator) -> Inputs:
        try:
            for values in islice(calls_from(make, random), count):
                if self.operands and isinstance(values, tuple):
                    values = tuple(ufuncs.flat_call(self.operands, self.export.overloads, values))
                if (leaves := self.leaves(values)) is not None:
                    yield Kind.SUPPLIED, leaves
        except Exception as error:
            raise Failure(f"the inputs of `{self.export.symbol}` cannot be made") from error


def calls_from(make: Callable[..., Any], random: np.random.Generator) -> Iterator[Any]:
    """The user's function gives one call each time, or else all of its calls at once."""
    while not isinstance(made := make(random), list | Iterator):
        yield made
    yield from made
