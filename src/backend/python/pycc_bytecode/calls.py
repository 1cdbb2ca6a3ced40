"""The state of one call of compiled code."""

import sys
from collections.abc import Container, Iterable
from types import ModuleType

from .arrays import Array, Memory, Scratch, Shape, fault, new_array
from .tracebacks import Inlined, with_frames

# How many frames it may take to raise an error, and to release what the call holds.
SPARE_FRAMES = 30


class Call:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.allocations: list[Memory | Scratch] = []
        self.room = 64
        # An exception from elsewhere, such as KeyboardInterrupt, leaves the counts as they are.
        self.raised: BaseException | None = None

    def note(self, allocation: Memory | Scratch) -> None:
        if len(self.allocations) >= self.room:
            self.allocations = self.held()
            self.room = 2 * len(self.allocations) + 64
        self.allocations.append(allocation)

    def held(self) -> list[Memory | Scratch]:
        return [allocation for allocation in self.allocations if allocation.references]

    def allocate(self, dtype: str, shape: Shape) -> Array | None:
        if array := new_array(dtype, shape, 1):
            self.note(array.memory)
        return array

    def scratch(self) -> Scratch:
        self.note(scratch := Scratch())
        return scratch

    def has_stack(self) -> bool:
        try:
            sys._getframe(sys.getrecursionlimit() - SPARE_FRAMES)
        except ValueError:
            return True
        return False

    def write(self, pieces: Iterable[object]) -> None:
        """An empty text flushes the stream."""
        text = "".join(map(str, pieces))
        if sys.stdout is not None:
            sys.stdout.write(text) if text else sys.stdout.flush()

    def error(self, kind: type[Exception], pieces: Iterable[object], inlined: Inlined) -> Exception:
        message = "".join(map(str, pieces))
        error = self.raised = kind(message) if message else kind()
        return error.with_traceback(with_frames(inlined, None, self.module))

    def pass_on(self, error: BaseException, inlined: Inlined) -> None:
        if (entry := error.__traceback__) is not None:
            entry.tb_next = with_frames(inlined, entry.tb_next, self.module)

    def settle(self, arguments: Iterable[Memory], kept: Container[object]) -> None:
        """Check that every reference has been given up, except to what handles keep."""
        if leaked := [it for it in self.held() if it not in kept]:
            raise fault(f"leaked {len(leaked)} of its arrays")
        if any(memory.references for memory in arguments if memory not in kept):
            raise fault("miscounted its references to an argument")
